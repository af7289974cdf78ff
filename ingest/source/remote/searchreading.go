package remote

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/record"
)

// A search goes by when spans start, but spans arrive when they end. So every poll looks
// back over shortLookback, and one over longLookback as often as the server can afford.
const (
	shortLookback = time.Minute
	longLookback  = time.Hour
)

// searchReading is the reading of a search. It hands on each item that is new or has grown.
type searchReading struct {
	*reading
	*search
	stream *pipeline.Stream

	sizes    map[record.Key]int64 // of each item when it was last handed on, by its id
	answered bool                 // the server has shown that it has the API
	fullest  int                  // the most items in one answer
	oldest   time.Time            // the start of the oldest item handed on
	cutoff   time.Time            // traces that began before it were cut by the user's limit, and stay out
}

// read fetches what the search matches and, when following, polls for more.
func (s *search) read(ctx context.Context, r *reading) error {
	p := &searchReading{reading: r, search: s, sizes: map[record.Key]int64{}}
	p.stream = r.sink.Open(pipeline.Input{Name: r.name, Stray: true})
	defer p.stream.Close()
	r.setStatus("connecting")
	err := p.readMatches(ctx)
	// The address may only look like a backend's, and belong to another kind of server.
	if !p.answered && lacksAPI(err) && readDocument(ctx, r) == nil {
		return nil
	}
	return err
}

func (p *searchReading) readMatches(ctx context.Context) error {
	if len(p.traceIDs) > 0 {
		return p.readTraces(ctx, p.traceIDs)
	}
	// Such an id may yet be a session's or a run's, which only the whole search can find.
	if id := strings.TrimPrefix(p.options.Trace, mlflowIDPrefix); isWholeTraceID(id) {
		if err := p.readTraces(ctx, []string{id}); !errors.Is(err, errNotFound) {
			return err
		}
	}
	if err := p.fetchFirstMatches(ctx); err != nil {
		return err
	}
	if err := p.fetchScores(ctx, request{from: p.start}); err != nil {
		return err
	}
	p.sink.ReportEmpty(fmt.Errorf("%s: %s", p.name, p.describeNoMatch()))
	if p.openEnded || time.Since(p.end) < longLookback {
		p.follow(ctx)
	}
	return nil
}

func (p *searchReading) describeNoMatch() string {
	const layout = "2006-01-02 15:04 MST"
	if p.start.IsZero() || p.end.IsZero() {
		return "no traces match; check the address, and any --since and --until"
	}
	return fmt.Sprintf("no traces match between %s and %s; check the address, or add --since 2d",
		p.start.Format(layout), p.end.Format(layout))
}

// readTraces fetches traces by their ids and, when following, polls for their late spans.
func (p *searchReading) readTraces(ctx context.Context, ids []string) error {
	fetch := func() (time.Duration, error) {
		began := time.Now()
		for _, id := range ids {
			found, err := p.fetchAll(ctx, &p.backend, request{traceID: id}, false)
			if err == nil && found == 0 {
				err = errNoSuchTrace
			}
			if err == nil {
				err = p.fetchScores(ctx, request{traceID: id})
			}
			if err != nil {
				return 0, err
			}
		}
		return polling.Rest(time.Since(began)), nil
	}
	if _, err := fetch(); err != nil {
		return err
	}
	p.poll(ctx, fetch)
	return nil
}

// fetchFirstMatches fetches every match or, if the address has a limit, that many.
func (p *searchReading) fetchFirstMatches(ctx context.Context) error {
	whole := request{from: p.start, to: p.end, limit: p.limit}
	if p.start.After(p.end) && !p.end.IsZero() {
		return nil // --since or --until lies outside the range of the address
	}
	if p.limit == 0 {
		_, err := p.fetchAll(ctx, &p.backend, whole, true)
		return err
	}
	answer, err := p.fetchPage(ctx, &p.backend, whole)
	if err != nil {
		return err
	}
	if found := len(answer.items); found >= p.limit || p.looksCapped(found) {
		p.cutoff = p.oldest
		p.doubt(fmt.Sprintf("%s gave its limit of %d traces; take limit= out of the address to get every match", p.backend.name, found))
	}
	return nil
}

// fetchScores fetches the scores that a backend keeps apart from its spans. A server that
// has no such API has no scores.
func (p *searchReading) fetchScores(ctx context.Context, wanted request) error {
	if p.scores.find == nil {
		return nil
	}
	if _, err := p.fetchAll(ctx, &p.scores, wanted, false); !lacksAPI(err) {
		return err
	}
	return nil
}

// follow polls a search for items that are new or have grown.
func (p *searchReading) follow(ctx context.Context) {
	searchedTo := time.Now()
	if !p.end.IsZero() {
		searchedTo = earlier(p.end, searchedTo)
	}
	nextLongLookback := time.Now()
	p.poll(ctx, func() (time.Duration, error) {
		began := time.Now()
		end := p.end
		if p.openEnded {
			end = began.Add(shortLookback) // the sender's clock may be ahead
		}
		lookback := shortLookback
		if began.After(nextLongLookback) {
			lookback = longLookback
		}
		start := later(searchedTo.Add(-lookback), later(p.start, p.cutoff))
		if _, err := p.fetchAll(ctx, &p.backend, request{from: start, to: end}, false); err != nil {
			return 0, err
		}
		if err := p.fetchScores(ctx, request{from: start}); err != nil {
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
