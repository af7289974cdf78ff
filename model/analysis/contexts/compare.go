package contexts

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// Comparison is what changed between two bills, as averages per trace.
type Comparison struct {
	// Sources are the groups that account for much of the change in input, the largest first.
	Sources []SourceChange
	// Loss is the costliest cause of the later side's cache losses, if they cost far more than before.
	Loss *Advice
}

// SourceChange is a group of sources on both sides.
type SourceChange struct {
	// Group is that of the later side, or else of the earlier.
	Group *Group
	// These are per trace.
	InputBefore, InputAfter float64
	CostBefore, CostAfter   float64
}

func (c SourceChange) change() float64 { return c.InputAfter - c.InputBefore }

// Compare compares the bills of two sets of traces, neither of them empty. It does I/O, and with
// an error compares what could be read.
func Compare(ctx context.Context, before, after []model.Trace) (*Comparison, error) {
	billBefore, beforeErr := Read(ctx, before)
	billAfter, afterErr := Read(ctx, after)
	return compareBills(billBefore, billAfter, len(before), len(after)), cmp.Or(beforeErr, afterErr)
}

func compareBills(before, after *Bill, tracesBefore, tracesAfter int) *Comparison {
	const (
		mostSources   = 2
		notableChange = 0.05 // of the input of the larger side
	)
	perBefore, perAfter := 1/float64(tracesBefore), 1/float64(tracesAfter)
	var changes []SourceChange
	places := map[groupKey]int{}
	for _, g := range after.Groups() {
		places[groupKey{g.Kind, g.Name}] = len(changes)
		changes = append(changes, SourceChange{Group: &g, InputAfter: float64(g.Input) * perAfter, CostAfter: g.Cost * perAfter})
	}
	for _, g := range before.Groups() {
		i, isKnown := places[groupKey{g.Kind, g.Name}]
		if !isKnown {
			i = len(changes)
			changes = append(changes, SourceChange{Group: &g})
		}
		changes[i].InputBefore = float64(g.Input) * perBefore
		changes[i].CostBefore = g.Cost * perBefore
	}

	inputBefore, inputAfter := float64(before.Input)*perBefore, float64(after.Input)*perAfter
	least := notableChange * max(inputBefore, inputAfter)
	whole := inputAfter - inputBefore
	changes = slices.DeleteFunc(changes, func(c SourceChange) bool {
		goesWithWhole := c.change()*whole > 0 && math.Abs(whole) >= least
		return c.Group.Kind == Other || !goesWithWhole || math.Abs(c.change()) < max(least, math.Abs(whole)/4)
	})
	slices.SortStableFunc(changes, func(x, y SourceChange) int { return cmp.Compare(math.Abs(y.change()), math.Abs(x.change())) })
	comparison := &Comparison{Sources: changes[:min(len(changes), mostSources)]}

	lostBefore, lostAfter := before.lostTokens()*perBefore, after.lostTokens()*perAfter
	if lostAfter > 2*lostBefore && lostAfter >= least {
		comparison.Loss = &after.Advice[slices.IndexFunc(after.Advice, func(a Advice) bool { return a.Loss != nil })]
	}
	return comparison
}

func (b *Bill) lostTokens() (tokens float64) {
	for _, a := range b.Advice {
		if a.Loss != nil {
			tokens += float64(a.Input)
		}
	}
	return tokens
}
