package remote

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// phoenix is the endpoint that lists the spans of a project in Arize Phoenix.
type phoenix struct {
	endpoint
	// unasked are the searches for the annotations of what has been found. Phoenix lists
	// annotations only by the ids of their spans, traces or sessions.
	unasked []endpoint
}

// phoenixBatch is how many ids one search for annotations has, which must fit in an address.
const phoenixBatch = 100

// parsePhoenix reads the address of a project's spans in the API, or of a project or a
// trace in the UI.
func parsePhoenix(address *url.URL, _ time.Time) (*search, error) {
	p := new(phoenix)
	s := &search{
		backend:   backend{name: "Phoenix", find: p.findSpans, hasCursor: true},
		scores:    backend{name: "Phoenix", find: p.findAnnotations, hasCursor: true},
		openEnded: true,
	}
	if api := regexp.MustCompile(`^(.*/v1/projects/[^/]+/spans)(?:/otlpv1)?/?$`).FindStringSubmatch(address.Path); api != nil {
		query := address.Query()
		p.endpoint = newEndpoint(address, api[1], "cursor", "limit", "start_time", "end_time", "trace_id")
		s.traceIDs = query["trace_id"]
		return s, s.setRange(query, "start_time", "end_time")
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

func (p *phoenix) findSpans(ctx context.Context, r *reading, wanted request) (found page, err error) {
	parsed, err := r.getData(ctx, p.with("trace_id", wanted.traceID, "start_time", isoTime(wanted.from), "end_time", isoTime(wanted.to),
		"limit", strconv.Itoa(wanted.limit), "cursor", wanted.cursor))
	if err != nil {
		return found, err
	}
	var spans, traces, sessions []string
	for _, span := range parsed.GetArray("data") {
		// An older server ignores trace_id, and lists every trace.
		trace := jsontree.String(span, "context", "trace_id")
		if wanted.traceID != "" && trace != wanted.traceID {
			continue
		}
		id := jsontree.String(span, "context", "span_id")
		found.items = append(found.items, newItem(trace+id, span))
		spans = append(spans, id)
		traces = append(traces, trace)
		if session := jsontree.String(span, "attributes", "session.id"); session != "" {
			sessions = append(sessions, session)
		}
	}
	p.planAnnotations("span", spans)
	p.planAnnotations("trace", traces)
	p.planAnnotations("session", sessions)
	found.next = jsontree.String(parsed, "next_cursor")
	return found, nil
}

// planAnnotations adds the searches for the annotations of some spans, traces or sessions.
func (p *phoenix) planAnnotations(kind string, ids []string) {
	slices.Sort(ids)
	path := strings.TrimSuffix(p.path, "spans") + kind + "_annotations"
	for batch := range slices.Chunk(slices.Compact(ids), phoenixBatch) {
		p.unasked = append(p.unasked, endpoint{server: p.server, path: path, terms: url.Values{kind + "_ids": batch}})
	}
}

// findAnnotations gives one page of the first search in unasked. Its cursor is the number of
// searches that are left, a space, and the server's own cursor in the first of them.
func (p *phoenix) findAnnotations(ctx context.Context, r *reading, wanted request) (found page, err error) {
	if len(p.unasked) == 0 {
		return found, nil
	}
	_, cursor, _ := strings.Cut(wanted.cursor, " ")
	parsed, err := r.getData(ctx, p.unasked[0].with("limit", strconv.Itoa(wanted.limit), "cursor", cursor))
	// An older server has annotations of spans, and of nothing else.
	if err != nil && !lacksAPI(err) {
		return found, err
	}
	for _, annotation := range parsed.GetArray("data") {
		version := jsontree.String(annotation, "id") + jsontree.String(annotation, "updated_at")
		found.items = append(found.items, newItem(version, annotation))
	}
	next := jsontree.String(parsed, "next_cursor")
	if next == "" {
		p.unasked = p.unasked[1:]
	}
	if len(p.unasked) > 0 {
		found.next = strconv.Itoa(len(p.unasked)) + " " + next
	}
	return found, nil
}
