package analysis

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// Set is some traces of one snapshot. Each is analysed when it is asked for, so that
// no analysis need be kept. It is safe for concurrent use.
type Set struct {
	Traces []model.Trace
	loops  map[int][]loop // by index in Traces
}

// NewSet finds the loops in traces, for which it reads the inputs of tools that are
// called often, in one pass over the input. With an error, the set has what could be read.
func NewSet(ctx context.Context, traces []model.Trace) (Set, error) {
	s := Set{Traces: traces, loops: map[int][]loop{}}
	if len(traces) == 0 || !traces[0].Snapshot().MayHoldInputs() {
		return s, nil
	}
	suspects := make([][]toolCall, len(traces))
	parallel.Each(len(traces), func(i int) { suspects[i] = loopSuspects(traces[i]) })
	err := readInputs(ctx, traces, suspects)
	found := make([][]loop, len(traces))
	parallel.Each(len(traces), func(i int) { found[i] = loopsAmong(traces[i], suspects[i]) })
	for i, loops := range found {
		if loops != nil {
			s.loops[i] = loops
		}
	}
	return s, err
}

// Analyse analyses the ith trace, loops included.
func (s Set) Analyse(i int) *Analysis { return Analyse(s.Traces[i]).withLoops(s.loops[i]) }

// HasLoop reports whether the ith trace has one, without analysing it.
func (s Set) HasLoop(i int) bool { return s.loops[i] != nil }

// findings returns what is wrong with the ith trace, most important first.
func (s Set) findings(i int) []Finding {
	c := newClock(s.Traces[i])
	found := slices.Concat(c.failures(), c.flagged(), c.failedScores(), c.loopFindings(s.loops[i]))
	c.rank(found)
	return found
}

// AnalyseAll analyses traces on every core, loops included. Its error is that of NewSet.
func AnalyseAll(ctx context.Context, traces []model.Trace) ([]*Analysis, error) {
	set, err := NewSet(ctx, traces)
	all := make([]*Analysis, len(traces))
	parallel.Each(len(all), func(i int) { all[i] = set.Analyse(i) })
	return all, err
}

// FirstTroubled returns the index of the first of traces that has a finding, or -1.
// It looks at little more than it has to, and gives up when ctx ends.
func FirstTroubled(ctx context.Context, traces []model.Trace) int {
	const largestBatch = 1024
	from := 0
	for batch := 1; from < len(traces) && ctx.Err() == nil; batch = min(2*batch, largestBatch) {
		// An input that cannot be read again only hides loops, so the error is not needed.
		set, _ := NewSet(ctx, traces[from:min(from+batch, len(traces))])
		troubled := make([]bool, len(set.Traces))
		parallel.Each(len(troubled), func(i int) { troubled[i] = len(set.findings(i)) > 0 })
		if i := slices.Index(troubled, true); i >= 0 {
			return from + i
		}
		from += batch
	}
	return -1
}

// SetOf is NewSet for the traces of a conversation. It reads nothing unless the
// conversation has one tool call often enough for a loop.
func SetOf(ctx context.Context, c *conversation.Conversation) (Set, error) {
	times := map[record.Key]int{}
	for i := range c.Entries {
		if e := &c.Entries[i]; e.Role == conversation.ToolCall {
			times[e.Hash]++
			if times[e.Hash] == loopRepeats {
				return NewSet(ctx, c.Traces)
			}
		}
	}
	return Set{Traces: c.Traces}, nil
}
