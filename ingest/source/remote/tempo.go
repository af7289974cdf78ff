package remote

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// tempo is the API of Grafana Tempo, whose search gives only the ids of traces.
type tempo struct {
	api   endpoint   // the path that comes before /api
	terms url.Values // of the search
}

// tempoWidestSearch is a day short of the week that Tempo allows by default.
const tempoWidestSearch = 6 * 24 * time.Hour

var tempoSearchTerms = []string{"q", "tags", "minDuration", "maxDuration"}

// parseTempo reads the address of Tempo's search, or of Grafana's Explore page.
func parseTempo(address *url.URL, now time.Time) (*search, error) {
	path := strings.TrimSuffix(address.Path, "/")
	query := address.Query()
	t := &tempo{terms: url.Values{}}
	s := &search{lookback: defaultLookback, backend: backend{
		name: "Tempo", find: t.find, fetch: t.fetch, narrowest: time.Second, widest: tempoWidestSearch,
	}}
	if base, ok := strings.CutSuffix(path, "/explore"); ok && query.Has("panes") {
		t.api = endpoint{server: address, path: base}
		return s, t.parseExplore(s, query.Get("panes"), now)
	}
	base, ok := strings.CutSuffix(path, "/api/search")
	if !ok {
		return nil, nil
	}
	t.api = newEndpoint(address, base, append([]string{"start", "end", "limit"}, tempoSearchTerms...)...)
	for _, key := range tempoSearchTerms {
		if query.Get(key) != "" {
			t.terms[key] = query[key]
		}
	}
	return s, cmp.Or(s.setLimit(query, "limit"), s.setRange(query, "start", "end"))
}

// parseExplore reads the first query of an Explore page. Grafana passes requests on to the
// data source that it names.
func (t *tempo) parseExplore(s *search, panes string, now time.Time) error {
	parsed, _ := fastjson.Parse(panes)
	var pane *fastjson.Value
	parsed.GetObject().Visit(func(_ []byte, v *fastjson.Value) { pane = cmp.Or(pane, v) })
	first := pane.Get("queries", "0")
	source := cmp.Or(jsontree.String(first, "datasource", "uid"), jsontree.String(pane, "datasource"))
	traceQL := strings.TrimSpace(jsontree.String(first, "query"))
	if source == "" || traceQL == "" || jsontree.String(first, "queryType") == "traceqlSearch" {
		return errors.New("the page has no TraceQL query or trace id; choose Tempo and TraceQL in Grafana, run the query and copy that address")
	}
	t.api.path += "/api/datasources/proxy/uid/" + source
	if isTraceID(traceQL) {
		s.traceIDs = []string{traceQL}
		return nil
	}
	t.terms.Set("q", traceQL)
	end := jsontree.String(pane, "range", "to")
	var startErr, endErr error
	s.start, startErr = grafanaTime(jsontree.String(pane, "range", "from"), now)
	s.end, endErr = grafanaTime(end, now)
	s.openEnded = end == "now" || end == ""
	return cmp.Or(startErr, endErr)
}

// grafanaTime reads "now", "now-6h" or a fixed time.
func grafanaTime(text string, now time.Time) (time.Time, error) {
	if text == "now" {
		return now, nil
	}
	if ago, ok := strings.CutPrefix(text, "now-"); ok {
		lookback, _, err := parseLookback(ago)
		return now.Add(-lookback), err
	}
	return parseTime("range", text)
}

func (t *tempo) find(ctx context.Context, r *reading, wanted request) (found page, err error) {
	if wanted.traceID != "" {
		trace, err := t.getTrace(ctx, r, wanted.traceID)
		if err != nil {
			return found, err
		}
		return page{items: []item{newItem(wanted.traceID, trace)}}, nil
	}
	address := t.api.below("/api/search").plus(t.terms).with(
		// Tempo counts whole seconds, so the window is rounded outwards.
		"start", strconv.FormatInt(wanted.from.Unix(), 10),
		"end", strconv.FormatInt(wanted.to.Unix()+1, 10),
		"limit", strconv.Itoa(wanted.limit))
	parsed, err := r.getJSON(ctx, address, nil)
	if err != nil {
		return found, err
	}
	if !parsed.Exists("traces") && !parsed.Exists("metrics") {
		return found, notAPI(address)
	}
	for _, trace := range parsed.GetArray("traces") {
		start, _ := strconv.ParseInt(jsontree.String(trace, "startTimeUnixNano"), 10, 64)
		it := item{id: jsontree.String(trace, "traceID"), began: time.Unix(0, start), size: trace.GetInt64("durationMs")}
		trace.GetObject("serviceStats").Visit(func(_ []byte, service *fastjson.Value) { it.size += service.GetInt64("spanCount") })
		found.items = append(found.items, it)
	}
	return found, nil
}

func (t *tempo) fetch(ctx context.Context, r *reading, ids []string) (lines []byte, err error) {
	for _, id := range ids {
		trace, err := t.getTrace(ctx, r, id)
		if errors.Is(err, errNotFound) {
			r.doubt("Tempo listed traces that it could not give")
			continue
		}
		if err != nil {
			return nil, err
		}
		lines = append(jsontree.Append(lines, trace), '\n')
	}
	return lines, nil
}

func (t *tempo) getTrace(ctx context.Context, r *reading, id string) (*fastjson.Value, error) {
	if !isTraceID(id) {
		return nil, errors.New("the server gave a trace id that is not hex")
	}
	get := func(path string) func() (*fastjson.Value, error) {
		return func() (*fastjson.Value, error) { return r.getJSON(ctx, t.api.below(path+id).with(), nil) }
	}
	return withFallback(r, "v2 traces", get("/api/v2/traces/"), get("/api/traces/"))
}
