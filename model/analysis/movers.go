package analysis

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"time"
)

// Movers lists the steps whose cost or tokens rose and fell, largest change first.
// So that a rise is never hidden by a fall, it also lists the positions of a repeated
// step that went against the rest.
func (d *Diff) Movers() (rose, fell []*Step) {
	for _, step := range d.Steps {
		for _, part := range step.movers() {
			if change := part.Change(); change > 0 {
				rose = append(rose, part)
			} else if change < 0 {
				fell = append(fell, part)
			}
		}
	}
	return d.ranked(rose), d.ranked(fell)
}

// movers is the step with the positions that went against it, or only its positions
// if they largely cancel out.
func (s *Step) movers() []*Step {
	parts := []*Step{s}
	against := 0.0
	for _, part := range s.Positions {
		if change := part.Change(); change != 0 && change*s.Change() <= 0 {
			parts = append(parts, part)
			against += math.Abs(change)
		}
	}
	if against > math.Abs(s.Change())/2 {
		return s.Positions
	}
	return parts
}

// Changed reports whether the step's cost or tokens moved, in total or at any position.
func (s *Step) Changed() bool {
	return s.CostChange() != 0 || len(s.Causes()) > 0 || slices.ContainsFunc(s.Positions, (*Step).Changed)
}

// AddedAndGone lists the steps that only one side has, without those below them.
func (d *Diff) AddedAndGone() (added, gone []*Step) {
	for _, step := range d.Steps {
		switch {
		case step.Added() && (step.Parent == nil || !step.Parent.Added()):
			added = append(added, step)
		case step.Gone() && (step.Parent == nil || !step.Parent.Gone()):
			gone = append(gone, step)
		}
	}
	return added, gone
}

// weight is the size of a step's change beside the whole, in cost or else in tokens.
func (d *Diff) weight(s *Step) float64 {
	size := func(m StepSide) float64 {
		if s.ByTokens() {
			return m.PerTrace(float64(m.Totals.Tokens()))
		}
		return m.PerTrace(m.Totals.Cost)
	}
	if s.Change() == 0 {
		return 0
	}
	return math.Abs(s.Change()) / max(size(d.Whole.Before), size(d.Whole.After))
}

// ranked returns steps by weight. Among equals, whole steps come before positions, and
// then those whose time changed more.
func (d *Diff) ranked(steps []*Step) []*Step {
	type rank struct {
		weight     float64
		time       time.Duration
		isPosition int // 0 or 1
		index      int
	}
	ranks := make([]rank, len(steps))
	for i, s := range steps {
		ranks[i] = rank{d.weight(s), s.TimeChange().Abs(), min(s.Position, 1), i}
	}
	slices.SortFunc(ranks, func(x, y rank) int {
		if x.weight != y.weight {
			return cmp.Compare(y.weight, x.weight)
		}
		return cmp.Or(x.isPosition-y.isPosition, cmp.Compare(y.time, x.time), x.index-y.index)
	})
	sorted := make([]*Step, len(steps))
	for i, r := range ranks {
		sorted[i] = steps[r.index]
	}
	return sorted
}

// All yields each step, followed by its positions.
func (d *Diff) All() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		for _, step := range d.Steps {
			if !yield(step) {
				return
			}
			for _, part := range step.Positions {
				if !yield(part) {
					return
				}
			}
		}
	}
}

// Notable lists up to limit steps and positions in the order of Steps: those that
// changed most, with the steps above them. It also counts those left out.
func (d *Diff) Notable(limit int) (steps []*Step, omitted int) {
	steps = slices.DeleteFunc(slices.Collect(d.All()), func(s *Step) bool {
		return s.whole != nil && (s.whole.Added() || s.whole.Gone()) // no position has a counterpart
	})
	if len(steps) <= limit {
		return steps, 0
	}
	ranked := d.ranked(steps)
	kept := map[*Step]bool{}
	for i := 0; len(kept) < limit; i++ {
		for step := ranked[i]; step != nil; step = cmp.Or(step.whole, step.Parent) {
			kept[step] = true
		}
	}
	return slices.DeleteFunc(steps, func(s *Step) bool { return !kept[s] }), len(ranked) - len(kept)
}
