package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// jaeger searches through API v3, or through the older API where a server lacks that.
// Jaeger 2.21 removed the older search, and some compatible servers have nothing else.
type jaeger struct {
	api   endpoint   // the base path of the UI
	terms url.Values // of the search, under the older API's keys
}

// v3Keys are the keys of API v3 for the terms of a search.
var v3Keys = map[string]string{
	"service": "query.service_name", "operation": "query.operation_name", "tags": "query.attributes",
	"minDuration": "query.duration_min", "maxDuration": "query.duration_max",
}

var (
	searchTerms = []string{"service", "operation", "tags", "tag", "minDuration", "maxDuration"}
	pageTerms   = []string{"start", "end", "lookback", "limit", "traceID", "span", "cohort"}
)

// withoutJaegerTerms returns the part of a query that is not Jaeger's, such as a proxy's key.
func withoutJaegerTerms(query url.Values) url.Values {
	query = maps.Clone(query)
	maps.DeleteFunc(query, func(key string, _ []string) bool {
		hasOwnPrefix := strings.HasPrefix(key, "ui") || strings.HasPrefix(key, "query.")
		return hasOwnPrefix || slices.Contains(searchTerms, key) || slices.Contains(pageTerms, key)
	})
	return query
}

// parseJaeger reads an address of Jaeger's UI, or of either of its searches.
func parseJaeger(address *url.URL, now time.Time) (*search, error) {
	path := strings.TrimSuffix(address.Path, "/")
	query := address.Query()
	j := &jaeger{api: endpoint{server: address, terms: withoutJaegerTerms(query)}, terms: url.Values{}}
	s := &search{backend: backend{name: "Jaeger", find: j.find, narrowest: time.Millisecond}, lookback: defaultLookback}

	if base, ok := strings.CutSuffix(path, "/api/v3/traces"); ok && query.Has(v3Keys["service"]) {
		j.api.path = base
		return s, j.parseV3Search(s, query)
	}
	if base, ok := strings.CutSuffix(path, "/api/traces"); ok && query.Has("service") {
		j.api.path = base
		return s, j.parseSearch(s, query, now)
	}
	base, isSearch := strings.CutSuffix(path, "/search")
	if isSearch {
		s.traceIDs = query["traceID"]
	} else if at := strings.LastIndex(path, "/trace/"); at >= 0 {
		base = path[:at]
		s.traceIDs = strings.Split(path[at+len("/trace/"):], "...") // the UI compares two as A...B
	}
	j.api.path = base
	isOtherWord := func(id string) bool { return !isTraceID(id) }
	switch {
	case strings.Contains(base+"/", "/api/"), slices.ContainsFunc(s.traceIDs, isOtherWord):
		return nil, nil
	case len(s.traceIDs) > 0:
		return s, nil
	case !isSearch:
		return nil, nil
	case query.Get("service") != "":
		return s, j.parseSearch(s, query, now)
	case len(query) == 0:
		return nil, errors.New("the search names no service; choose one in Jaeger, press Find Traces and copy that address")
	}
	return nil, nil
}

// parseSearch takes a search's terms, range of time and limit from a query of the UI or the older API.
func (j *jaeger) parseSearch(s *search, query url.Values, now time.Time) error {
	for _, key := range searchTerms {
		// The UI writes every field, and "all" for any operation.
		value := query.Get(key)
		matchesAll := value == "" || key == "operation" && value == "all"
		if !matchesAll {
			j.terms[key] = query[key]
		}
	}
	limitErr := s.setLimit(query, "limit")
	start, startErr := wholeNumber(query, "start")
	end, endErr := wholeNumber(query, "end")
	lookback, relative, lookbackErr := parseLookback(query.Get("lookback"))
	if err := cmp.Or(limitErr, startErr, endErr, lookbackErr); err != nil {
		return err
	}
	s.end = now
	s.openEnded = true
	if end != 0 {
		// The UI also writes an end for "last hour": the moment of the search.
		s.end = time.UnixMicro(end)
		s.openEnded = relative && now.Sub(s.end) < longLookback
	}
	if query.Get("start") != "" {
		s.start = time.UnixMicro(start)
	} else if relative {
		s.start = s.end.Add(-lookback)
	}
	if s.start.After(s.end) {
		return errors.New("the search starts after it ends")
	}
	return nil
}

func (j *jaeger) parseV3Search(s *search, query url.Values) error {
	for key, v3Key := range v3Keys {
		if query.Get(v3Key) != "" {
			j.terms[key] = query[v3Key]
		}
	}
	limitKey := "query.search_depth"
	if !query.Has(limitKey) {
		limitKey = "query.num_traces"
	}
	return cmp.Or(s.setLimit(query, limitKey), s.setRange(query, "query.start_time_min", "query.start_time_max"))
}

func (j *jaeger) find(ctx context.Context, r *reading, wanted request) (page, error) {
	if wanted.traceID != "" {
		return j.fetchOlder(ctx, r, j.api.below("/api/traces/"+wanted.traceID).with())
	}
	v3 := func() (page, error) { return j.searchV3(ctx, r, wanted) }
	older := func() (page, error) { return j.searchOlder(ctx, r, wanted) }
	if j.terms.Has("tag") {
		return older() // only that API has the form tag=KEY:VALUE
	}
	if j.terms.Has("tags") {
		// On servers that have both, API v3 may refuse or ignore a search by tags.
		return withFallback(r, "older search", older, v3)
	}
	return withFallback(r, "v3 search", v3, older)
}

func (j *jaeger) searchOlder(ctx context.Context, r *reading, wanted request) (page, error) {
	return j.fetchOlder(ctx, r, j.api.below("/api/traces").plus(j.terms).with(
		"start", strconv.FormatInt(max(wanted.from.UnixMicro(), 1), 10), // Jaeger takes 0 for none
		"end", strconv.FormatInt(wanted.to.UnixMicro(), 10),
		"limit", strconv.Itoa(wanted.limit)))
}

// fetchOlder reads an answer of the older API, which lists traces in Jaeger's own JSON.
func (j *jaeger) fetchOlder(ctx context.Context, r *reading, address *url.URL) (found page, err error) {
	parsed, err := r.getData(ctx, address)
	if err != nil {
		return found, err
	}
	traces := parsed.GetArray("data")
	if complaint := r.errorMessage(parsed); complaint != "" {
		if len(traces) == 0 {
			return found, fmt.Errorf("the server answered: %s", complaint)
		}
		r.sink.Report(r.name, fmt.Errorf("the server left something out: %s", complaint))
	}
	for _, trace := range traces {
		it := newItem(jsontree.String(trace, "traceID"), trace)
		for _, span := range trace.GetArray("spans") {
			it.noteStart(time.UnixMicro(span.GetInt64("startTime")))
		}
		found.items = append(found.items, it)
	}
	return found, nil
}

func (j *jaeger) searchV3(ctx context.Context, r *reading, wanted request) (page, error) {
	limit := strconv.Itoa(wanted.limit)
	pairs := []string{
		"query.start_time_min", isoTime(wanted.from), "query.start_time_max", isoTime(wanted.to),
		"query.search_depth", limit, "query.num_traces", limit, // the second is for older servers
	}
	for key, v3Key := range v3Keys {
		pairs = append(pairs, v3Key, j.terms.Get(key))
	}
	address := j.api.below("/api/v3/traces").with(pairs...)
	body, err := r.download(ctx, address, nil)
	if errors.Is(err, errNoMatches) {
		return page{}, nil
	}
	if err != nil {
		return page{}, err
	}

	// A newer server answers with one result for all traces, an older with one for each.
	var traces otlpTraces
	var results fastjson.Scanner
	results.InitBytes(body)
	for results.Next() {
		answer := results.Value()
		if complaint := r.errorMessage(answer); complaint != "" {
			return page{}, fmt.Errorf("the server answered: %s", complaint)
		}
		if !answer.Exists("result") {
			return page{}, notAPI(address)
		}
		for _, resource := range answer.GetArray("result", "resourceSpans") {
			traces.add(resource)
		}
	}
	if results.Error() != nil {
		return page{}, notAPI(address)
	}
	return page{items: traces.items}, nil
}

// otlpTraces sorts the resources of OTLP answers into an item for each trace.
type otlpTraces struct {
	items   []item
	indexes map[string]int // in items, by trace id
}

// add gives a resource to each trace that has a span in it, which is mostly just one.
func (t *otlpTraces) add(resource *fastjson.Value) {
	line := jsontree.Append([]byte(`{"resourceSpans":[`), resource)
	line = append(line, "]}\n"...)
	given := map[string]bool{}
	for _, scope := range jsontree.First(resource, "scopeSpans", "instrumentationLibrarySpans").GetArray() {
		for _, span := range scope.GetArray("spans") {
			trace := t.traceWithID(jsontree.String(span, "traceId"))
			nanos, _ := strconv.ParseInt(jsontree.String(span, "startTimeUnixNano"), 10, 64)
			trace.noteStart(time.Unix(0, nanos))
			trace.size++
			if !given[trace.id] {
				given[trace.id] = true
				trace.json = append(trace.json, line...)
			}
		}
	}
}

func (t *otlpTraces) traceWithID(id string) *item {
	index, known := t.indexes[id]
	if !known {
		if t.indexes == nil {
			t.indexes = map[string]int{}
		}
		index = len(t.items)
		t.indexes[strings.Clone(id)] = index
		t.items = append(t.items, item{id: strings.Clone(id)})
	}
	return &t.items[index]
}
