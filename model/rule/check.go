package rule

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// Outcome is what became of a rule, in rising order of concern.
type Outcome uint8

// The outcomes.
const (
	Holds   Outcome = iota
	Doubted         // it seems to hold, but a doubt bears on its figure
	Broken
	Unmeasured // the data cannot say, which is never a pass
)

func (o Outcome) String() string { return [...]string{"holds", "doubted", "broken", "unmeasured"}[o] }

// WorstOutcome returns the outcome of some rules together.
func WorstOutcome(results []Result) Outcome {
	worst := Holds
	for _, result := range results {
		worst = max(worst, result.Outcome)
	}
	return worst
}

// Result is a rule applied to some spans.
type Result struct {
	Rule    *Rule
	Outcome Outcome
	// Value is what was measured, over Count samples: see Rule.Measures. For a rule with
	// a window, both are those of the worst window, which ended at WindowEnd.
	Value     float64
	Count     int
	WindowEnd int64
	// Worst are the traces that did most to break the rule, worst first.
	Worst []Culprit

	// Doubts are those that bear on Value.
	Doubts record.Doubts

	// Reason says why the outcome is Unmeasured.
	Reason string
	// UnpricedModels names the models without a price, when those are the reason.
	UnpricedModels []string
	// Warning and Unread are those of the selection that the rule's filter made.
	Warning *query.SyntaxError
	Unread  error
}

// Check applies the rule to a selection. It fails only when ctx ends.
func (r *Rule) Check(ctx context.Context, within *query.Selection) (Result, error) {
	selection, err := within.Where(ctx, r.where, nil)
	if err != nil {
		return Result{}, err
	}
	applied, reading := r.read(ctx, selection)
	result := applied.judgeSelection(selection)
	if reading.Missing != nil {
		result.Reason = reading.Missing.Message()
	}
	result.Warning = selection.Warning()
	result.Unread = cmp.Or(selection.Unread(), reading.Unread)
	result.Doubts = selection.Doubts().Bearing(r.figures(selection))
	result.Doubts.AddAll(reading.Doubts)
	if result.Outcome == Holds && len(result.Doubts) > 0 {
		result.Outcome = Doubted
	}
	if result.Unread != nil {
		result.Outcome = Unmeasured
		result.Reason = "the attributes of some spans could not be read"
	}
	return result, ctx.Err()
}

func (r *Rule) judgeSelection(selection *query.Selection) Result {
	totals := selection.Totals()
	samples := make([]sample, 0, r.expectedSamples(totals))
	for matches := range selection.Matches() {
		samples = r.appendSamples(samples, matches)
	}
	if reason := r.whyUnmeasured(totals, len(samples)); reason != "" {
		result := r.unmeasured(reason)
		if r.Unit() == query.Dollars {
			result.UnpricedModels = selection.UnpricedModels()
		}
		return result
	}
	if r.window == 0 {
		return r.judge(selection.Snapshot(), samples, 0)
	}
	return r.judgeWorstWindow(selection.Snapshot(), inTimeOrder(samples))
}

func (r *Rule) unmeasured(reason string) Result {
	return Result{Rule: r, Outcome: Unmeasured, Reason: reason}
}

// whyUnmeasured says why the selected spans cannot be judged, or returns "" if they can.
func (r *Rule) whyUnmeasured(totals model.Totals, samples int) string {
	needsUsage := r.metric != nil && r.metric.OnlyCalls
	needsCalls := needsUsage || r.SampleKind() == perCall && samples == 0
	switch {
	case totals == model.Totals{}:
		return "no span is selected"
	case r.Unit() == query.Dollars && totals.Unpriced > 0:
		return fmt.Sprintf("no price for %d of %d calls", totals.Unpriced, totals.Calls)
	case needsCalls && totals.Calls == 0:
		return "there is no model call"
	case needsUsage && totals.Tokens() == 0 && totals.Cost == 0:
		return "no call recorded its tokens"
	case samples == 0 && r.SampleKind() == perScore:
		return "nothing that is selected has a value for " + r.metric.Name
	case samples == 0:
		return fmt.Sprintf("no %s recorded what %s needs", r.SampleKind(), r.subject)
	}
	return ""
}

// judge applies the rule to samples, of which there must be some.
func (r *Rule) judge(snapshot *model.Snapshot, samples []sample, windowEnd int64) Result {
	result := Result{Rule: r, Value: r.combine(samples), Count: countOf(samples), WindowEnd: windowEnd}
	if !r.allows(result.Value) {
		result.Outcome = Broken
		result.Worst = r.culprits(snapshot, samples)
	}
	return result
}

func (r *Rule) judgeWorstWindow(snapshot *model.Snapshot, samples []sample) Result {
	if len(samples) == 0 {
		return r.unmeasured(fmt.Sprintf("no %s has a time to place it in a window", r.SampleKind()))
	}
	worst := r.worstWindow(samples)
	if worst.count == 0 {
		return r.unmeasured(fmt.Sprintf("no window has %d %ss", fewestForRate, r.SampleKind()))
	}
	return r.judge(snapshot, worst.samples, worst.end)
}
