package turns

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// pendingSpans are the spans of a thread that have begun, and whose end the log has not given.
type pendingSpans struct {
	spans []pendingSpan // oldest first
}

type pendingSpan struct {
	id      record.ID
	name    record.Symbol
	turn    count.Turn
	running bool // false once endAll has ended it
}

// maxPending is how many spans a thread waits for. Older ones are forgotten.
const maxPending = 1024

func (p *pendingSpans) add(r *record.Record, turn count.Turn) {
	if excess := len(p.spans) - maxPending; excess > 0 {
		p.spans = p.spans[excess:]
	}
	p.spans = append(p.spans, pendingSpan{id: r.ID, name: r.Name, turn: turn, running: true})
}

// index returns the position of the newest span with an id, or -1.
func (p *pendingSpans) index(id record.ID) int {
	for i := len(p.spans) - 1; i >= 0; i-- {
		if p.spans[i].id == id {
			return i
		}
	}
	return -1
}

func (p *pendingSpans) turnOf(id record.ID) (turn count.Turn, found bool) {
	i := p.index(id)
	if i < 0 {
		return count.Turn{}, false
	}
	return p.spans[i].turn, true
}

// nameOf returns the name of a pending span, or 0.
func (p *pendingSpans) nameOf(id record.ID) record.Symbol {
	i := p.index(id)
	if i < 0 {
		return 0
	}
	return p.spans[i].name
}

// update starts or stops waiting for a span of a turn, as its record says.
func (p *pendingSpans) update(r *record.Record, turn count.Turn) {
	i := p.index(r.ID)
	ended := r.End != 0 || r.Flags.Has(record.Ended)
	switch {
	case i < 0:
		if !ended && r.Flags.Has(record.Running) {
			p.add(r, turn)
		}
	case ended:
		p.spans = slices.Delete(p.spans, i, i+1)
	case p.spans[i].turn != turn:
		// Some servers number the tools of each turn afresh, so this is another span.
		p.spans = slices.Delete(p.spans, i, i+1)
		p.add(r, turn)
	}
}

// endAll ends whatever is still running, at a time that is 0 if unknown. The spans stay
// in the list, so that a late result still finds its turn.
func (p *pendingSpans) endAll(at int64, emit Emit) {
	for i := range p.spans {
		span := &p.spans[i]
		if span.running {
			span.running = false
			emit(&record.Record{Trace: span.turn.Trace, ID: span.id, End: at, Labels: record.Labels{Flags: record.Ended}})
		}
	}
}

// keepOnly forgets the spans of all turns but one.
func (p *pendingSpans) keepOnly(turn count.Turn) {
	p.spans = slices.DeleteFunc(p.spans, func(span pendingSpan) bool { return span.turn != turn })
}
