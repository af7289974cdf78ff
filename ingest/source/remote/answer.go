package remote

import (
	"context"
	"fmt"
	"net/url"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// download returns the whole answer to a request, which is a POST if it has a body.
func (r *reading) download(ctx context.Context, address *url.URL, body []byte) ([]byte, error) {
	a, err := r.ask(ctx, address, nil, body)
	if err != nil {
		return nil, err
	}
	defer a.Body.Close()
	return readWhole(a)
}

// getJSON returns the parsed answer to a request, which is a POST if it has a body.
func (r *reading) getJSON(ctx context.Context, address *url.URL, body []byte) (*fastjson.Value, error) {
	text, err := r.download(ctx, address, body)
	if err != nil {
		return nil, err
	}
	var parser fastjson.Parser
	parsed, err := parser.Parse(bytestring.View(text))
	if err != nil {
		return nil, notAPI(address)
	}
	return parsed, nil
}

// getData is getJSON for an API that answers with its items under "data".
func (r *reading) getData(ctx context.Context, address *url.URL) (*fastjson.Value, error) {
	parsed, err := r.getJSON(ctx, address, nil)
	if err == nil && !parsed.Exists("data") {
		return nil, notAPI(address)
	}
	return parsed, err
}

func notAPI(address *url.URL) error { return fmt.Errorf("%s: %w", displayName(address), errNotAPI) }

// newItem makes an item that is handed on as it is. Its size is that of its JSON.
func newItem(id string, v *fastjson.Value) item {
	text := jsontree.Append(nil, v)
	return item{id: id, json: text, size: int64(len(text))}
}

// withFallback returns the answer of a backend's preferred API or, if the server cannot
// give that, of its other one. Whichever answers first is then used alone, under this name.
func withFallback[T any](r *reading, name string, preferred, other func() (T, error)) (T, error) {
	if usesOther, decided := r.usesFallback[name]; decided {
		if usesOther {
			return other()
		}
		return preferred()
	}
	result, err := preferred()
	if err == nil {
		r.usesFallback[name] = false
		return result, nil
	}
	result, otherErr := other()
	if otherErr == nil {
		r.usesFallback[name] = true
		return result, nil
	}
	if lacksAPI(err) {
		return result, otherErr
	}
	return result, err
}
