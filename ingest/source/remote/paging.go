package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/record"
)

const (
	// pageSize is how many items one request asks for.
	pageSize = 500
	// A search goes by when spans start, but spans arrive when they end. So every poll looks
	// back over shortLookback, and one over longLookback as often as the server can afford.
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
	floor    time.Time            // traces that began before it were cut by the user's limit, and stay out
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
			found, err := p.sweep(ctx, &p.backend, request{traceID: id}, false)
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
		_, err := p.sweep(ctx, &p.backend, whole, true)
		return err
	}
	answer, err := p.fetchPage(ctx, &p.backend, whole)
	if err != nil {
		return err
	}
	if found := len(answer.items); found >= p.limit || p.looksCapped(found) {
		p.floor = p.oldest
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
	if _, err := p.sweep(ctx, &p.scores, wanted, false); !lacksAPI(err) {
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
		start := later(searchedTo.Add(-lookback), later(p.start, p.floor))
		if _, err := p.sweep(ctx, &p.backend, request{from: start, to: end}, false); err != nil {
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

// sweep fetches all that a request matches, and returns how many items the answers held. It
// is the one loop of paging: it follows a backend's cursor or, where there is none, asks for
// one window of time after another.
func (p *searchReading) sweep(ctx context.Context, b *backend, whole request, withProgress bool) (found int, err error) {
	next := whole
	next.limit = pageSize
	usesWindows := !b.hasCursor && whole.traceID == ""
	if usesWindows {
		next.to = b.windowEnd(whole.from, whole.to.Sub(whole.from), whole.to)
	}
	cursors := map[string]bool{}
	for more := true; more; {
		answer, err := p.fetchPage(ctx, b, next)
		if err != nil {
			return found, err
		}
		found += len(answer.items)
		switch {
		case usesWindows:
			next, more = p.nextWindow(b, next, len(answer.items), whole.to)
		case cursors[answer.next]:
			return found, errors.New("the server's pages go round in a circle")
		default:
			cursors[answer.next] = true
			next.cursor = answer.next
			more = answer.next != ""
		}
		if withProgress {
			p.showProgress(whole, next, usesWindows)
		}
	}
	return found, nil
}

// nextWindow returns the request that follows one with this many matches, unless the range is
// done at end. A window that comes back full is halved and asked for again or, if it is too
// narrow for that, asked for with a higher limit.
func (p *searchReading) nextWindow(b *backend, last request, found int, end time.Time) (next request, more bool) {
	width := last.to.Sub(last.from)
	isFull := found >= last.limit
	perhapsCut := isFull || p.looksCapped(found)
	p.fullest = max(p.fullest, found)
	next = last
	switch {
	case perhapsCut && width > b.narrowest:
		next.to = b.windowEnd(last.from, width/2, end)
	case isFull:
		next.limit *= 4
	case !last.to.Before(end):
		return next, false
	default:
		if isSparse := found < p.fullest/3; isSparse {
			width *= 2
		}
		next = request{from: last.to, to: b.windowEnd(last.to, width, end), limit: pageSize}
	}
	return next, true
}

// windowEnd returns the end of a window, of a width that the backend allows, in a range with this end.
func (b *backend) windowEnd(from time.Time, width time.Duration, end time.Time) time.Time {
	if b.widest != 0 {
		width = min(width, b.widest)
	}
	return earlier(from.Add(max(width, b.narrowest)), end)
}

// looksCapped reports whether an answer may have hit a limit of the server's own, which it
// does not announce. Such a limit is a round number, and no answer has more traces.
func (p *searchReading) looksCapped(found int) bool {
	const lowestCap = 20
	return found >= lowestCap && found%10 == 0 && found >= p.fullest
}

func (p *searchReading) showProgress(whole, next request, usesWindows bool) {
	if !usesWindows {
		p.setStatus(fmt.Sprintf("%d records", len(p.sizes)))
		return
	}
	percent := 100 * next.from.Sub(whole.from).Seconds() / max(whole.to.Sub(whole.from), 1).Seconds()
	p.setStatus(fmt.Sprintf("%d traces, %.0f%% of the time range", len(p.sizes), percent))
}

// fetchPage makes one request, and hands on what is new in its answer.
func (p *searchReading) fetchPage(ctx context.Context, b *backend, wanted request) (page, error) {
	answer, err := b.find(ctx, p.reading, wanted)
	if err != nil {
		return page{}, err
	}
	p.answered = true
	var changed []item
	var lines []byte
	var idsToFetch []string
	for _, it := range answer.items {
		if !p.hasChanged(it) {
			continue
		}
		changed = append(changed, it)
		if it.json == nil {
			idsToFetch = append(idsToFetch, it.id)
		} else {
			lines = append(lines, it.json...)
			lines = append(lines, '\n')
		}
	}
	if len(idsToFetch) > 0 {
		fetched, err := b.fetch(ctx, p.reading, idsToFetch)
		if err != nil {
			return page{}, err
		}
		lines = append(lines, fetched...)
	}
	// Only now are they remembered, so that a poll asks again for what it failed to fetch.
	for _, it := range changed {
		p.remember(it)
	}
	if len(lines) > 0 {
		_, err = p.stream.ReadFile(bytes.NewReader(lines))
	}
	return answer, err
}

// hasChanged reports whether an item is new or has grown.
func (p *searchReading) hasChanged(it item) bool {
	size, known := p.sizes[record.KeyOf(it.id)]
	if known {
		return it.size > size
	}
	return it.began.IsZero() || !it.began.Before(p.floor)
}

func (p *searchReading) remember(it item) {
	if !it.began.IsZero() && (p.oldest.IsZero() || it.began.Before(p.oldest)) {
		p.oldest = it.began
	}
	p.sizes[record.KeyOf(it.id)] = it.size
}
