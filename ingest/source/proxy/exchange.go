package proxy

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// exchange is the copy of one call. Its request's goroutine adds to it while the tracer reads it.
type exchange struct {
	kind      record.Kind
	address   string // the server's host and port
	pathModel string // the model, if the path names it
	isOllama  bool
	began     time.Time
	// secrets are the request's keys. They are held only to take them out of an error that quotes them.
	secrets []string

	request, response capture

	mu      sync.Mutex
	outcome outcome
}

// outcome is what is known of a response apart from its body.
type outcome struct {
	status   int // of HTTP; 0 until the response has begun
	streamed bool
	complete bool  // the body came to its proper end
	failure  error // why the server did not answer, or broke off
}

func newExchange(r *http.Request, kind record.Kind, upstream *url.URL) *exchange {
	e := &exchange{
		kind:      kind,
		address:   upstream.Host,
		pathModel: modelInPath(r.URL.Path),
		isOllama:  isOllamaPath(r.URL.Path),
		began:     time.Now(),
		secrets:   secretsOf(r),
	}
	e.request.begin(r.Header)
	return e
}

var secretHeader = regexp.MustCompile(`Auth|Key|Token|Secret|Cookie`)

// secretsOf returns a request's query and the values that may be keys, the longest first.
func secretsOf(r *http.Request) []string {
	secrets := []string{r.URL.RawQuery}
	for _, values := range r.URL.Query() {
		secrets = append(secrets, values...)
	}
	for name, values := range r.Header {
		if secretHeader.MatchString(name) {
			for _, value := range values {
				secrets = append(secrets, value[strings.LastIndexByte(value, ' ')+1:]) // without "Bearer"
			}
		}
	}
	const shortestSecret = 8 // a shorter text, such as "sse", would also match ordinary words
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortestSecret })
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return secrets
}

// withoutSecrets masks the request's keys in a text.
func (e *exchange) withoutSecrets(text string) string {
	for _, secret := range e.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}

// watch has a response copied as it is passed on. The context is that of the request.
func (e *exchange) watch(ctx context.Context, response *http.Response) {
	contentType := response.Header.Get("Content-Type")
	e.mu.Lock()
	defer e.mu.Unlock()
	e.outcome.status = response.StatusCode
	e.outcome.streamed = strings.Contains(contentType, "event-stream") || strings.Contains(contentType, "ndjson")
	e.response.begin(response.Header)
	response.Body = &responseBody{ReadCloser: response.Body, ctx: ctx, exchange: e}
}

// endResponse notes the error that ended the response. If the request's context has ended,
// it was the program that gave up, and not the server.
func (e *exchange) endResponse(ctx context.Context, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case err == io.EOF && e.outcome.status != 0: //nolint:errorlint // a wrapped EOF is no proper end
		e.outcome.complete = true
	case ctx.Err() == nil:
		e.outcome.failure = withoutURL(err)
	}
}

func (e *exchange) currentOutcome() outcome {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.outcome
}

// responseBody copies each piece before the program can see it.
type responseBody struct {
	io.ReadCloser
	ctx      context.Context
	exchange *exchange
}

func (b *responseBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.exchange.response.add(p[:n])
	if err != nil {
		b.exchange.endResponse(b.ctx, err)
	}
	return n, err
}
