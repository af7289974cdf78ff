package analysis

import (
	"math"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/record"
)

// Diff is what changed between two sets of traces, step by step.
type Diff struct {
	// Whole sums each side. Its time is that of whole traces.
	Whole Step
	// Steps are depth first. Each sums its own spans without those below them, so
	// that their costs and tokens add up to Whole.
	Steps []*Step
	// BeforeDoubts and AfterDoubts bear on the figures of each side.
	BeforeDoubts, AfterDoubts record.Doubts
	// Scores has each score of either side, by key.
	Scores []ScoreChange

	// These two are set by CompareContent. Messages needs each side to be one trace that records
	// messages, and Contexts needs each side to have every call of its traces. Otherwise they are nil.
	Messages *MessageDiff
	Contexts *contexts.Comparison

	before, after Side
}

// Step is the spans that share a path of names, on both sides.
type Step struct {
	Name          string
	Parent        *Step
	Depth         int
	Before, After StepSide
	// Positions split a step that repeats within a trace: its first run, its second,
	// and so on. The last of MaxPositions takes all later ones too.
	Positions []*Step
	// Position is the place of one of those, from 1. It is 0 for any other step.
	Position int

	children []*Step
	whole    *Step // the step that a position is part of
}

// StepSide is one side of a Step. Its sums are over all of that side's traces.
type StepSide struct {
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
func (m StepSide) PerTrace(sum float64) float64 { return sum / float64(max(m.Totals.Traces, 1)) }

// roundingError is the relative difference below which two sums count as equal.
const roundingError = 1e-9

// change is how far an average per trace moved, without the noise of rounding.
func (s *Step) change(sum func(StepSide) float64) float64 {
	before := s.Before.PerTrace(sum(s.Before))
	after := s.After.PerTrace(sum(s.After))
	if math.Abs(after-before) <= roundingError*max(before, after) {
		return 0
	}
	return after - before
}

// CostChange is the change in dollars per trace.
func (s *Step) CostChange() float64 {
	return s.change(func(m StepSide) float64 { return m.Totals.Cost })
}

// TokenChange is the change in tokens per trace.
func (s *Step) TokenChange() float64 {
	return s.change(func(m StepSide) float64 { return float64(m.Totals.Tokens()) })
}

// CallChange is the change in model calls per trace.
func (s *Step) CallChange() float64 {
	return s.change(func(m StepSide) float64 { return float64(m.Totals.Calls) })
}

// TimeChange is the change in time per trace.
func (s *Step) TimeChange() time.Duration {
	return time.Duration(s.change(func(m StepSide) float64 { return float64(m.Time) }))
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
