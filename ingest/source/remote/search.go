package remote

import (
	"context"
	"net/url"
	"time"
)

// search is what an address asks a backend for: some traces, or whatever matches in a
// range of time.
type search struct {
	backend  backend
	traceIDs []string // if there are any, the rest is not used

	start, end time.Time     // a zero one leaves that side open
	lookback   time.Duration // how far back a search with no start goes; 0 is without end
	limit      int           // of the traces; 0 means every match
	openEnded  bool          // the range moves on with the clock

	// scores, if it has a find function, gives the scores of what the backend found.
	scores backend
}

// backend is the API of one kind of server.
type backend struct {
	name string
	// find makes one request.
	find func(context.Context, *reading, request) (page, error)
	// fetch is set if find gives only the ids of traces. It returns them as JSON lines.
	fetch func(ctx context.Context, r *reading, ids []string) ([]byte, error)

	// hasCursor says that a page names the next one. A backend without a cursor is asked
	// for one window of time after another, none narrower than it can tell apart, and
	// none wider than it allows, if it has such a limit.
	hasCursor         bool
	narrowest, widest time.Duration
}

// request asks for one trace, or for the matches in a window of time.
type request struct {
	traceID  string
	from, to time.Time // a zero one leaves that side open
	limit    int
	cursor   string
}

// page is the answer to a request.
type page struct {
	items []item
	next  string // the cursor of the next page, if there is one
}

// item is a trace or a span, whichever its backend lists.
type item struct {
	id    string
	began time.Time // zero if unknown
	json  []byte    // nil if the backend fetches it apart
	// size grows when the item does, such as by a late span.
	size int64
}

// noteStart takes the start of one of a trace's spans.
func (it *item) noteStart(start time.Time) {
	if it.began.IsZero() || start.Before(it.began) {
		it.began = start
	}
}

// addressParsers each recognise the addresses of one backend, both of its API and of its
// web pages. They return nil, and no error, for any other address.
var addressParsers = []func(*url.URL, time.Time) (*search, error){
	parseLangfuse, parsePhoenix, parseMLflow, parseTempo, parseZipkin, parseJaeger,
}

// parseSearch returns the search that an address stands for, or nil if it is a plain document.
func parseSearch(address *url.URL, now time.Time) (*search, error) {
	for _, parse := range addressParsers {
		if s, err := parse(address, now); s != nil || err != nil {
			return s, err
		}
	}
	return nil, nil
}

// narrow limits the search to the period that the user asked for. It asks for somewhat more,
// so that traces at the edges come whole: a span without its calls would be counted as one.
func (s *search) narrow(since, until, now time.Time) {
	if !since.IsZero() {
		s.start = later(s.start, since.Add(-longLookback))
	}
	if !until.IsZero() && (s.end.IsZero() || until.Add(longLookback).Before(s.end)) {
		s.end = until.Add(longLookback)
		s.openEnded = false
	}
	if s.backend.hasCursor {
		return
	}
	if s.end.IsZero() {
		s.end = now
	}
	if s.start.IsZero() {
		last := s.end
		if !until.IsZero() {
			last = earlier(last, until)
		}
		s.start = last.Add(-s.lookback)
	}
}

// isWholeTraceID reports whether the value of --trace can be handed to a server, which
// knows nothing of the start of an id, or of the ids of spans and runs.
func isWholeTraceID(id string) bool {
	return len(id) == maxTraceIDDigits && isTraceID(id)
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
