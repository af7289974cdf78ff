package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

const (
	// pageSize is how many traces one request of a search asks for.
	pageSize = 500
	// narrowestWindow is the finest that some of Jaeger's stores tell times apart.
	narrowestWindow = time.Millisecond
	// A search goes by when spans start, but spans arrive when they end. So every poll looks
	// back over shortLookback, and one over longLookback as often as the server can afford.
	shortLookback = time.Minute
	longLookback  = time.Hour
)

// jaegerReading is the reading of a jaegerPage. It hands on each trace that is new or has grown.
type jaegerReading struct {
	*reading
	page   *jaegerPage
	stream *pipeline.Stream
	parser fastjson.Parser
	lines  []byte

	spanCounts map[string]int // how many spans each trace had when it was last handed on, by its id
	fullest    int            // the most traces in one answer
	oldest     time.Time      // the start of the oldest trace handed on
	floor      time.Time      // traces that began before it were cut by the user's limit, and stay out
}

// read fetches what the page shows and, when following, polls for more.
func (p *jaegerPage) read(ctx context.Context, r *reading) error {
	j := &jaegerReading{reading: r, page: p, spanCounts: map[string]int{}}
	j.stream = r.sink.Open(pipeline.Input{Name: r.name, Stray: true})
	defer j.stream.Close()
	r.setStatus("connecting")
	if p.terms != nil {
		return j.search(ctx)
	}
	fetchTraces := func() (time.Duration, error) {
		began := time.Now()
		for _, id := range p.traceIDs {
			if _, err := j.fetch(ctx, p.traceAddress(id)); err != nil {
				return 0, err
			}
		}
		return polling.Rest(time.Since(began)), nil
	}
	_, err := fetchTraces()
	if err == nil {
		r.poll(ctx, fetchTraces)
		return nil
	}
	// The address may only look like Jaeger's, and belong to another kind of server.
	hasNoAPI := len(j.spanCounts) == 0 && (errors.Is(err, errNotFound) || errors.Is(err, errWebPage))
	if hasNoAPI && readDocument(ctx, r) == nil {
		return nil
	}
	return err
}

// search fetches the matches of a search, and polls for more unless its range is long past.
func (j *jaegerReading) search(ctx context.Context) error {
	p := j.page
	if err := j.fetchFirstMatches(ctx); err != nil {
		return err
	}
	const layout = "2006-01-02 15:04 MST"
	j.sink.ReportEmpty(fmt.Errorf("%s: no traces match between %s and %s; check the service's name, or add lookback=2d",
		j.name, p.start.Format(layout), p.end.Format(layout)))
	if p.openEnded || time.Since(p.end) < longLookback {
		j.follow(ctx)
	}
	return nil
}

// fetchFirstMatches fetches every match or, if the address has a limit, that many.
func (j *jaegerReading) fetchFirstMatches(ctx context.Context) error {
	p := j.page
	if p.limit == 0 {
		return j.sweep(ctx, p.start, p.end, true)
	}
	found, err := j.fetch(ctx, p.searchAddress(p.start, p.end, p.limit))
	if err != nil {
		return err
	}
	if found >= p.limit {
		j.floor = j.oldest
		j.sink.Report(j.name, fmt.Errorf("only the %d traces of limit=%d were read; take that out of the address to get every match", found, p.limit))
	}
	return nil
}

// follow polls a search for traces that are new or have grown.
func (j *jaegerReading) follow(ctx context.Context) {
	p := j.page
	searchedTo := earlier(p.end, time.Now())
	nextLongLookback := time.Now()
	j.poll(ctx, func() (time.Duration, error) {
		began := time.Now()
		end := p.end
		if p.openEnded {
			end = began.Add(shortLookback) // the sender's clock may be ahead
		}
		lookback := shortLookback
		if began.After(nextLongLookback) {
			lookback = longLookback
		}
		start := later(searchedTo.Add(-lookback), later(p.start, j.floor))
		if err := j.sweep(ctx, start, end, false); err != nil {
			return 0, err
		}
		searchedTo = earlier(end, began)
		rest := polling.Rest(time.Since(began))
		if lookback == longLookback {
			// Only the next long lookback waits for this one's cost. Short ones go on.
			nextLongLookback = time.Now().Add(2 * rest)
			return 0, nil
		}
		return rest, nil
	})
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// sweep fetches every match in a range of time. Jaeger cannot page, so it asks for one
// window of time after another. A window that comes back full is halved and asked for
// again, or if it is too narrow for that, asked for with a higher limit.
func (j *jaegerReading) sweep(ctx context.Context, start, end time.Time, withProgress bool) error {
	from := start
	width := end.Sub(start)
	limit := pageSize
	for {
		to := earlier(from.Add(width), end)
		found, err := j.fetch(ctx, j.page.searchAddress(from, to, limit))
		if err != nil {
			return err
		}
		full := found >= limit
		perhapsCut := full || j.looksCapped(found)
		j.fullest = max(j.fullest, found)
		switch {
		case perhapsCut && to.Sub(from) > narrowestWindow:
			width = to.Sub(from) / 2
		case full:
			limit *= 4
		case !to.Before(end):
			return nil
		default:
			from = to
			limit = pageSize
			if sparse := found < j.fullest/3; sparse {
				width *= 2
			}
		}
		if withProgress {
			percent := 100 * from.Sub(start).Seconds() / max(end.Sub(start), 1).Seconds()
			j.setStatus(fmt.Sprintf("%d traces, %.0f%% of the time range", len(j.spanCounts), percent))
		}
	}
}

// looksCapped reports whether an answer may have hit a limit of the server's own, which it
// does not announce. Such a limit is a round number, and no answer has more traces.
func (j *jaegerReading) looksCapped(found int) bool {
	const lowestCap = 20
	return found >= lowestCap && found%10 == 0 && found >= j.fullest
}

// fetch asks Jaeger's API, hands on what is new in the answer, and returns how many traces it answered with.
func (j *jaegerReading) fetch(ctx context.Context, address *url.URL) (int, error) {
	a, err := j.get(ctx, address, nil)
	if err != nil {
		return 0, err
	}
	defer a.Body.Close()
	body, err := readWhole(a)
	if err != nil {
		return 0, err
	}
	parsed, err := j.parser.ParseBytes(body)
	if err != nil || !parsed.Exists("data") {
		return 0, fmt.Errorf("the answer of %s is not Jaeger's JSON", displayName(address))
	}
	traces := parsed.GetArray("data")
	if complaint := j.errorMessage(parsed); complaint != "" {
		if len(traces) == 0 {
			return 0, fmt.Errorf("the server answered: %s", complaint)
		}
		j.sink.Report(j.name, fmt.Errorf("the server left something out: %s", complaint))
	}
	j.lines = j.lines[:0]
	for _, trace := range traces {
		if j.noteIfChanged(trace) {
			j.lines = append(jsontree.Append(j.lines, trace), '\n')
		}
	}
	if len(j.lines) > 0 {
		_, err = j.stream.ReadFile(bytes.NewReader(j.lines))
	}
	return len(traces), err
}

// noteIfChanged reports whether a trace is new or has grown, and if so remembers its size.
func (j *jaegerReading) noteIfChanged(trace *fastjson.Value) bool {
	id := string(trace.GetStringBytes("traceID"))
	spans := trace.GetArray("spans")
	known := j.spanCounts[id]
	if len(spans) <= known {
		return false
	}
	began := time.UnixMicro(spans[0].GetInt64("startTime"))
	for _, span := range spans {
		began = earlier(began, time.UnixMicro(span.GetInt64("startTime")))
	}
	if known == 0 && began.Before(j.floor) {
		return false
	}
	if len(j.spanCounts) == 0 || began.Before(j.oldest) {
		j.oldest = began
	}
	j.spanCounts[id] = len(spans)
	return true
}
