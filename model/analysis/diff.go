package analysis

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/model"
)

// Side is one half of a comparison: traces of one snapshot.
type Side struct {
	Traces []model.Trace
	// Selects says which of their spans count. Nil counts all of them.
	Selects func(model.Span) bool
}

// Diff is what changed between two sets of traces, step by step.
type Diff struct {
	// Whole sums each side. Its time is that of whole traces.
	Whole Step
	// Steps are depth first. Each sums its own spans without those below them, so
	// that their costs and tokens add up to Whole.
	Steps []*Step
}

// Step is the spans that share a path of names, on both sides.
type Step struct {
	Name          string
	Parent        *Step
	Depth         int
	Before, After Measure
	// Positions split a step that repeats within a trace: its first run, its second,
	// and so on. The last of MaxPositions takes all later ones too.
	Positions []*Step
	// Position is the place of one of those, from 1. It is 0 for any other step.
	Position int

	children []*Step
	whole    *Step // the step that a position is part of
}

// Measure is one side of a Step. Its sums are over all of that side's traces.
type Measure struct {
	Totals model.Totals // with Traces for the whole side
	Runs   int          // spans
	Time   time.Duration
	Models []string

	outputCost float64
}

const (
	// MaxPositions bounds the Positions of a step.
	MaxPositions = 100
	// maxDepth bounds paths. Anything deeper hangs side by side under one step.
	maxDepth  = 32
	maxModels = 8
)

// PerTrace averages one of the measure's sums over its side's traces.
func (m Measure) PerTrace(sum float64) float64 { return sum / float64(max(m.Totals.Traces, 1)) }

// change is how far an average per trace moved, without the noise of rounding.
func (s *Step) change(sum func(Measure) float64) float64 {
	before, after := s.Before.PerTrace(sum(s.Before)), s.After.PerTrace(sum(s.After))
	if math.Abs(after-before) <= 1e-9*max(before, after) {
		return 0
	}
	return after - before
}

// CostChange is the change in dollars per trace.
func (s *Step) CostChange() float64 {
	return s.change(func(m Measure) float64 { return m.Totals.Cost })
}

// TokenChange is the change in tokens per trace.
func (s *Step) TokenChange() float64 {
	return s.change(func(m Measure) float64 { return float64(m.Totals.Tokens()) })
}

// CallChange is the change in model calls per trace.
func (s *Step) CallChange() float64 {
	return s.change(func(m Measure) float64 { return float64(m.Totals.Calls) })
}

// TimeChange is the change in time per trace.
func (s *Step) TimeChange() time.Duration {
	return time.Duration(s.change(func(m Measure) float64 { return float64(m.Time) }))
}

// Added reports whether the step is only in the later traces.
func (s *Step) Added() bool { return s.Before.Runs == 0 && s.After.Runs > 0 }

// Gone reports whether the step is only in the earlier traces.
func (s *Step) Gone() bool { return s.After.Runs == 0 && s.Before.Runs > 0 }

// Label is the step's name, with its position if it has one: "chat #2".
func (s *Step) Label() string {
	switch s.Position {
	case 0:
		return s.Name
	case MaxPositions:
		return s.Name + " #" + strconv.Itoa(s.Position) + "+"
	}
	return s.Name + " #" + strconv.Itoa(s.Position)
}

// Path lists the labels from the root down to the step.
func (s *Step) Path() []string {
	path := make([]string, s.Depth+1)
	for step := s; step != nil; step = step.Parent {
		path[step.Depth] = step.Label()
	}
	return path
}

// CompareTraces is Compare for two single traces.
func CompareTraces(before, after model.Trace) *Diff {
	return Compare(Side{Traces: []model.Trace{before}}, Side{Traces: []model.Trace{after}})
}

// Compare aligns the steps of two sides by their path of names, with the names of
// models left out. It takes linear time.
func Compare(before, after Side) *Diff {
	d := new(Diff)
	a := aligner{whole: &d.Whole, steps: map[stepKey]*alignedStep{}}
	a.add(before, func(s *Step) *Measure { return &s.Before })
	a.add(after, func(s *Step) *Measure { return &s.After })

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
			part.Before.Totals.Traces, part.After.Totals.Traces = d.Whole.Before.Totals.Traces, d.Whole.After.Totals.Traces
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
	trace, runs int
}

type aligner struct {
	whole  *Step
	steps  map[stepKey]*alignedStep
	traces int
}

func (a *aligner) add(side Side, measureOf func(*Step) *Measure) {
	namer, whole := stepNamer{}, measureOf(a.whole)
	for _, trace := range side.Traces {
		a.traces++
		whole.Totals.Traces++
		whole.Time += trace.Duration()
		shown := WithAncestors(trace, side.Selects)
		var above [maxDepth + 1]*Step // the step of each open span, below a nil
		for span := range trace.Spans() {
			if !shown.Has(span) {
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
			if side.Selects != nil && !side.Selects(span) {
				continue
			}
			one := measure(span)
			if position := a.nextPosition(step); position != nil {
				measureOf(position).add(&one, span.Model())
			}
			measureOf(&step.Step).add(&one, span.Model())
			one.Time = 0
			whole.add(&one, span.Model())
		}
	}
}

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
		step.trace, step.runs = a.traces, 0
	}
	step.runs = min(step.runs+1, MaxPositions)
	if step.runs == 1 && step.Positions == nil {
		return nil
	}
	for len(step.Positions) < step.runs {
		part := &Step{Name: step.Name, Parent: step.Parent, Depth: step.Depth, Position: len(step.Positions) + 1, whole: &step.Step}
		if part.Position == 1 { // until now, every run was a first
			part.Before, part.After = step.Before, step.After
			part.Before.Models, part.After.Models = slices.Clone(part.Before.Models), slices.Clone(part.After.Models)
		}
		step.Positions = append(step.Positions, part)
	}
	return step.Positions[step.runs-1]
}

func measure(span model.Span) Measure {
	m := Measure{Runs: 1, Time: span.Duration(), outputCost: outputCost(span)}
	m.Totals.AddSpan(span)
	return m
}

func (m *Measure) add(one *Measure, name string) {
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
