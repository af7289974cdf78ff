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
	"github.com/tracewalk/tracewalk/ingest/reader"
)

const (
	// pageSize is how many traces one request of a search asks for.
	pageSize = 500
	// narrowest is the finest that some of Jaeger's stores tell times apart.
	narrowest = time.Millisecond
	// A search goes by the start of spans, which arrive when they end. So every poll
	// looks back over recent, and as often as the server can afford over lateness.
	recent   = time.Minute
	lateness = time.Hour
)

// jaeger is the reading of a jaegerPage. It hands on each trace that is new or has grown.
type jaeger struct {
	*reading
	page   *jaegerPage
	stream *pipeline.Stream
	parser fastjson.Parser
	lines  []byte

	spans   map[string]int // how many each trace had
	fullest int            // the most traces in one answer
	oldest  time.Time      // of the traces handed on
	floor   time.Time      // traces that began before it lost out to a limit
}

func (p *jaegerPage) read(ctx context.Context, r *reading) error {
	j := &jaeger{reading: r, page: p, spans: map[string]int{}}
	j.stream = r.sink.Open(pipeline.Input{Name: r.name, Stray: true})
	defer j.stream.Close()
	r.status("connecting")
	if p.terms != nil {
		return j.search(ctx)
	}
	look := func() (time.Duration, error) {
		began := time.Now()
		for _, id := range p.traceIDs {
			if _, err := j.fetch(ctx, p.traceAddress(id)); err != nil {
				return 0, err
			}
		}
		return restFactor * time.Since(began), nil
	}
	_, err := look()
	switch {
	case err == nil:
		r.poll(ctx, look)
	case len(j.spans) == 0 && (errors.Is(err, errNotFound) || errors.Is(err, errWebPage)) && readDocument(ctx, r) == nil:
		return nil // another kind of server, whose address only looks like Jaeger's
	}
	return err
}

func (j *jaeger) search(ctx context.Context) error {
	p := j.page
	if p.limit == 0 {
		if err := j.sweep(ctx, p.start, p.end, true); err != nil {
			return err
		}
	} else if found, err := j.fetch(ctx, p.searchAddress(p.start, p.end, p.limit)); err != nil {
		return err
	} else if found >= p.limit {
		j.floor = j.oldest
		j.sink.Report(j.name, fmt.Errorf("only the %d traces of limit=%d were read; take that out of the address to get every match", found, p.limit))
	}
	const layout = "2006-01-02 15:04 MST"
	j.sink.ReportEmpty(fmt.Errorf("%s: no traces match between %s and %s; check the service's name, or add lookback=2d",
		j.name, p.start.Format(layout), p.end.Format(layout)))
	if p.open || time.Since(p.end) < lateness {
		j.follow(ctx)
	}
	return nil
}

func (j *jaeger) follow(ctx context.Context) {
	p := j.page
	covered, nextDeep := earlier(p.end, time.Now()), time.Now()
	j.poll(ctx, func() (time.Duration, error) {
		began, end, back := time.Now(), p.end, recent
		if p.open {
			end = began.Add(recent) // the sender's clock may be ahead
		}
		if began.After(nextDeep) {
			back = lateness
		}
		if err := j.sweep(ctx, later(covered.Add(-back), later(p.start, j.floor)), end, false); err != nil {
			return 0, err
		}
		covered = earlier(end, began)
		rest := restFactor * time.Since(began)
		if back == lateness {
			nextDeep = time.Now().Add(2 * rest)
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

// sweep fetches every match in a range, in windows. It halves one that comes back
// full, since Jaeger cannot page, and doubles the one after a sparse one.
func (j *jaeger) sweep(ctx context.Context, start, end time.Time, withProgress bool) error {
	from, width, limit := start, end.Sub(start), pageSize
	for {
		to := earlier(from.Add(width), end)
		found, err := j.fetch(ctx, j.page.searchAddress(from, to, limit))
		if err != nil {
			return err
		}
		// A server may lower the limit without a word, and then to a round number.
		capped := found >= 20 && found%10 == 0 && found >= j.fullest
		j.fullest = max(j.fullest, found)
		switch {
		case (found >= limit || capped) && to.Sub(from) > narrowest:
			width = to.Sub(from) / 2
		case found >= limit:
			limit *= 4
		case !to.Before(end):
			return nil
		default:
			if from, limit = to, pageSize; found < j.fullest/3 {
				width *= 2
			}
		}
		if withProgress {
			j.status(fmt.Sprintf("%d traces, %.0f%% of the time range", len(j.spans), 100*from.Sub(start).Seconds()/max(end.Sub(start), 1).Seconds()))
		}
	}
}

// fetch asks Jaeger's API, and returns how many traces it answered with.
func (j *jaeger) fetch(ctx context.Context, address *url.URL) (int, error) {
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
		return 0, fmt.Errorf("the answer of %s is not Jaeger's JSON", shown(address))
	}
	traces := parsed.GetArray("data")
	if complaint := j.complaint(parsed); complaint != "" {
		if len(traces) == 0 {
			return 0, fmt.Errorf("the server answered: %s", complaint)
		}
		j.sink.Report(j.name, fmt.Errorf("the server left something out: %s", complaint))
	}
	j.lines = j.lines[:0]
	for _, trace := range traces {
		if j.isNews(trace) {
			j.lines = append(reader.AppendJSON(j.lines, trace), '\n')
		}
	}
	if len(j.lines) > 0 {
		_, err = j.stream.ReadFile(bytes.NewReader(j.lines))
	}
	return len(traces), err
}

func (j *jaeger) isNews(trace *fastjson.Value) bool {
	id, spans := string(trace.GetStringBytes("traceID")), trace.GetArray("spans")
	known := j.spans[id]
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
	if len(j.spans) == 0 || began.Before(j.oldest) {
		j.oldest = began
	}
	j.spans[id] = len(spans)
	return true
}
