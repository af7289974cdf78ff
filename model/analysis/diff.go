package analysis

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// Compare aligns the steps of two sides by their path of names, with the names of
// models left out. It takes linear time.
func Compare(before, after Side) *Diff {
	d := &Diff{
		BeforeDoubts: before.doubts(), AfterDoubts: after.doubts(),
		Scores: compareScores(before, after),
		before: before, after: after,
	}
	a := aligner{whole: &d.Whole, steps: map[stepKey]*alignedStep{}}
	a.add(before, func(s *Step) *StepSide { return &s.Before })
	a.add(after, func(s *Step) *StepSide { return &s.After })

	// List the steps depth first.
	pending := slices.Clone(d.Whole.children)
	slices.Reverse(pending)
	for len(pending) > 0 {
		step := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		d.Steps = append(d.Steps, step)
		for _, child := range slices.Backward(step.children) {
			pending = append(pending, child)
		}
		for _, part := range append([]*Step{step}, step.Positions...) {
			part.Before.Totals.Traces = d.Whole.Before.Totals.Traces
			part.After.Totals.Traces = d.Whole.After.Totals.Traces
		}
	}
	return d
}

type stepKey struct {
	parent *Step
	name   string
}

// alignedStep is a step with how often it has run in the trace being read.
type alignedStep struct {
	Step
	trace int // the number of that trace, from 1
	runs  int
}

// aligner sums the spans of both sides into steps.
type aligner struct {
	whole  *Step
	steps  map[stepKey]*alignedStep
	traces int // how many have been read, on both sides
}

// add reads the traces of one side. measureOf picks that side of a step.
func (a *aligner) add(side Side, measureOf func(*Step) *StepSide) {
	namer := stepNamer{}
	whole := measureOf(a.whole)
	for _, matches := range side.traces {
		trace := matches.Trace()
		a.traces++
		whole.Totals.Traces++
		whole.Time += trace.Duration()
		within := side.within.In(trace)
		var above [maxDepth + 1]*Step // by depth, the step of a span's parent
		for span := range trace.Spans() {
			if !matches.Shows(span.Position()) || !within.Shows(span.Position()) {
				continue
			}
			parent := above[min(span.Depth(), maxDepth)]
			if span.Depth() >= maxDepth {
				parent = &a.step(parent, "…").Step
			}
			step := a.step(parent, namer.name(span))
			if span.Depth() < maxDepth {
				above[span.Depth()+1] = &step.Step
			}
			if !matches.Has(span.Position()) || !within.Has(span.Position()) {
				continue
			}
			one := measure(span)
			if position := a.nextPosition(step); position != nil {
				measureOf(position).add(&one, span.Model())
			}
			measureOf(&step.Step).add(&one, span.Model())
			one.Time = 0 // the whole has the time of its traces, not that of their spans
			whole.add(&one, span.Model())
		}
	}
}

// step returns the step of a name under a parent, which it adds if it is new.
func (a *aligner) step(parent *Step, name string) *alignedStep {
	step := a.steps[stepKey{parent, name}]
	if step == nil {
		step = &alignedStep{Step: Step{Name: name, Parent: parent}}
		if parent != nil {
			step.Depth = parent.Depth + 1
		}
		a.steps[stepKey{parent, name}] = step
		holder := cmp.Or(parent, a.whole)
		holder.children = append(holder.children, &step.Step)
	}
	return step
}

// nextPosition counts one more run of a step in this trace. It returns the position
// to add it to, or nil while the step has never repeated.
func (a *aligner) nextPosition(step *alignedStep) *Step {
	if step.trace != a.traces {
		step.trace = a.traces
		step.runs = 0
	}
	step.runs = min(step.runs+1, MaxPositions)
	if step.runs == 1 && step.Positions == nil {
		return nil
	}
	for len(step.Positions) < step.runs {
		part := &Step{Name: step.Name, Parent: step.Parent, Depth: step.Depth, Position: len(step.Positions) + 1, whole: &step.Step}
		if part.Position == 1 { // until now, every run was a first
			part.Before = step.Before.clone()
			part.After = step.After.clone()
		}
		step.Positions = append(step.Positions, part)
	}
	return step.Positions[step.runs-1]
}

func measure(span model.Span) StepSide {
	return StepSide{Totals: span.Own(), Runs: 1, Time: span.Duration(), outputCost: outputCost(span)}
}

func (m StepSide) clone() StepSide {
	m.Models = slices.Clone(m.Models)
	return m
}

// add adds the measure of one span, which names this model.
func (m *StepSide) add(one *StepSide, name string) {
	m.Totals.Add(&one.Totals)
	m.Runs += one.Runs
	m.Time += one.Time
	m.outputCost += one.outputCost
	if one.Totals.Calls > 0 && name != "" && len(m.Models) < maxModels {
		if i, known := slices.BinarySearch(m.Models, name); !known {
			m.Models = slices.Insert(m.Models, i, name)
		}
	}
}
