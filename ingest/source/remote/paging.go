package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// pageSize is how many items one request asks for.
const pageSize = 500

// fetchAll fetches all that a request matches, and returns how many items the answers held. It
// is the one loop of paging: it follows a backend's cursor or, where there is none, asks for
// one window of time after another.
func (p *searchReading) fetchAll(ctx context.Context, b *backend, whole request, withProgress bool) (found int, err error) {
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
	return it.began.IsZero() || !it.began.Before(p.cutoff)
}

func (p *searchReading) remember(it item) {
	if !it.began.IsZero() && (p.oldest.IsZero() || it.began.Before(p.oldest)) {
		p.oldest = it.began
	}
	p.sizes[record.KeyOf(it.id)] = it.size
}
