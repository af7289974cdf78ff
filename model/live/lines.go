package live

import (
	"hash/maphash"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// line is what the feed last said about a span. The zero line has not landed.
type line struct {
	countsHash, labelsHash uint32
	trace                  record.Symbol // the trace id that it landed under

	landed    bool
	shown     bool // it has landed, and is not withdrawn
	counted   bool // it is shown, as a model call
	hadTokens bool // at any time so far
}

// lineFor returns the line that shows span as it is now, given the line that it had.
func lineFor(span model.Span, was line) line {
	now := line{
		countsHash: hashCounts(span),
		labelsHash: hashLabels(span),
		trace:      was.trace,
		landed:     true,
		shown:      true,
		counted:    span.IsCall(),
		hadTokens:  was.hadTokens || span.Usage().Tokens() > 0,
	}
	if !was.landed {
		now.trace = span.Trace().IDSymbol()
	}
	return now
}

// newsSince says how a line differs from what it was. They must differ.
func (l line) newsSince(was line) News {
	if !was.landed {
		return Landed
	}
	was.labelsHash = l.labelsHash
	if was == l {
		return Relabelled
	}
	return Changed
}

var seed = maphash.MakeSeed()

// hashCounts covers what makes a line Changed.
func hashCounts(span model.Span) uint32 {
	labels := span.Labels()
	usage := span.Usage()
	picodollars := uint64(span.Cost() * 1e12)
	return uint32(maphash.Comparable(seed, [...]uint32{
		usage.Input, usage.Output, usage.CacheRead, usage.CacheWrite, usage.Reasoning,
		uint32(picodollars), uint32(picodollars >> 32),
		uint32(span.Finish()), uint32(labels.Flags & record.Failed), uint32(labels.ErrorType),
	}))
}

// hashLabels covers what makes a line Relabelled.
func hashLabels(span model.Span) uint32 {
	labels := span.Labels()
	return uint32(maphash.Comparable(seed, [...]uint32{
		uint32(span.Handle()), uint32(span.Trace().Key()), uint32(labels.Name), uint32(labels.Model),
		uint32(span.Scope().Agent), uint32(span.Duration().Microseconds()),
	}))
}

const linesPerPage = 1 << 12

// lineTable holds a line for each span, by its handle. The zero value is empty.
type lineTable struct {
	pages []*[linesPerPage]line // made when first used
	// swappedIDs has the lines that go by the id of another span.
	swappedIDs map[model.Handle]model.Handle

	// While discarding is set, every line is found empty and nothing is stored.
	discarding bool
	scratch    line
}

// at returns the line of a span, to read or to change.
func (t *lineTable) at(handle model.Handle) *line {
	if t.discarding {
		t.scratch = line{}
		return &t.scratch
	}
	page := int(handle / linesPerPage)
	for page >= len(t.pages) {
		t.pages = append(t.pages, nil)
	}
	if t.pages[page] == nil {
		t.pages[page] = new([linesPerPage]line)
	}
	return &t.pages[page][handle%linesPerPage]
}

// idOf returns the span whose id a span's line goes by.
func (t *lineTable) idOf(handle model.Handle) model.Handle {
	if other, ok := t.swappedIDs[handle]; ok {
		return other
	}
	return handle
}

// swap exchanges the lines of two spans, and the ids that those go by.
func (t *lineTable) swap(a, b model.Handle) {
	if t.swappedIDs == nil {
		t.swappedIDs = map[model.Handle]model.Handle{}
	}
	t.swappedIDs[a], t.swappedIDs[b] = t.idOf(b), t.idOf(a)
	*t.at(a), *t.at(b) = *t.at(b), *t.at(a)
}
