package remote

import (
	"context"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// phoenix is the endpoint that lists the spans of a project in Arize Phoenix.
type phoenix struct{ endpoint }

// parsePhoenix reads the address of a project's spans in the API, or of a project or a
// trace in the UI.
func parsePhoenix(address *url.URL, _ time.Time) (*search, error) {
	p := new(phoenix)
	s := &search{backend: backend{name: "Phoenix", find: p.find, hasCursor: true}, openEnded: true}
	if api := regexp.MustCompile(`^(.*/v1/projects/[^/]+/spans)(?:/otlpv1)?/?$`).FindStringSubmatch(address.Path); api != nil {
		query := address.Query()
		p.endpoint = newEndpoint(address, api[1], "cursor", "limit", "start_time", "end_time", "trace_id")
		s.traceIDs = query["trace_id"]
		return s, s.setISORange(query, "start_time", "end_time")
	}
	// The UI names a project by "Project:" and its number, in base64.
	const webPage = `^(.*)/projects/(UHJvamVjdDo[\w=]+)(?:/(?:traces|spans)(?:/([[:xdigit:]]+))?)?/?$`
	parts := regexp.MustCompile(webPage).FindStringSubmatch(address.Path)
	if parts == nil {
		return nil, nil
	}
	p.endpoint = endpoint{server: address, path: parts[1] + "/v1/projects/" + parts[2] + "/spans"}
	if trace := parts[3]; trace != "" {
		s.traceIDs = []string{trace}
	}
	return s, nil
}

func (p *phoenix) find(ctx context.Context, r *reading, wanted request) (found page, err error) {
	parsed, err := r.getData(ctx, p.with("trace_id", wanted.traceID, "start_time", isoTime(wanted.from), "end_time", isoTime(wanted.to),
		"limit", strconv.Itoa(wanted.limit), "cursor", wanted.cursor))
	if err != nil {
		return found, err
	}
	for _, span := range parsed.GetArray("data") {
		// An older server ignores trace_id, and lists every trace.
		trace := jsontree.String(span, "context", "trace_id")
		if wanted.traceID == "" || trace == wanted.traceID {
			found.items = append(found.items, newItem(trace+jsontree.String(span, "context", "span_id"), span))
		}
	}
	found.next = jsontree.String(parsed, "next_cursor")
	return found, nil
}
