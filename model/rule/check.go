package rule

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"sync"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Outcome is what became of a rule, in rising order of concern.
type Outcome uint8

// The outcomes.
const (
	Holds Outcome = iota
	Broken
	Unmeasured // the data cannot say, which is never a pass
)

func (o Outcome) String() string { return [...]string{"holds", "broken", "unmeasured"}[o] }

// WorstOutcome is the outcome of some rules together.
func WorstOutcome(results []Result) (worst Outcome) {
	for _, result := range results {
		worst = max(worst, result.Outcome)
	}
	return worst
}

// Result is a rule applied to some spans.
type Result struct {
	Rule    *Rule
	Outcome Outcome
	// Value is what was measured, over Count items: see Rule.Measures. With a window,
	// they are those of the worst one, which ended at WindowEnd.
	Value     float64
	Count     int
	WindowEnd int64
	// Worst are the traces that did most to break the rule, worst first.
	Worst []Culprit

	// Reason says why the outcome is Unmeasured.
	Reason string
	// UnpricedModels names the models without a price, when those are the reason.
	UnpricedModels []string
	// Doubt and Unread are those of the Selection that the rule's filter made.
	Doubt  *query.SyntaxError
	Unread error
}

// Culprit is a trace that helped to break a rule.
type Culprit struct {
	// Span is the worst of the trace's measured spans, or its root if the trace was measured whole.
	Span model.Span
	// Value is the trace's part in a sum, its count of items in a rate, or else its worst value.
	Value float64
}

const mostCulprits = 5

// spareItems lets one rule after another use the same memory.
var spareItems = sync.Pool{New: func() any { return new([]item) }}

// Check applies the rule to a selection. It fails only when ctx ends.
func (r *Rule) Check(ctx context.Context, within *query.Selection) (Result, error) {
	selection, err := within.Where(ctx, r.where, nil)
	if err != nil {
		return Result{}, err
	}
	totals := selection.Totals()
	room, _ := spareItems.Get().(*[]item)
	defer spareItems.Put(room)
	*room = slices.Grow((*room)[:0], int(r.mostItems(totals)))
	items := *room
	for matches := range selection.Matches() {
		items = r.appendItems(items, matches)
	}
	result := Result{Rule: r, Outcome: Unmeasured, Reason: r.whyUnmeasured(totals, len(items))}
	switch {
	case result.Reason == "" && r.window == 0:
		result = r.judge(selection.Snapshot(), items, 0)
	case result.Reason == "":
		result = r.judgeWindows(selection.Snapshot(), timed(items))
	case r.Unit() == query.Dollars:
		result.UnpricedModels = selection.UnpricedModels()
	}
	result.Doubt, result.Unread = selection.Doubt(), selection.Unread()
	if result.Unread != nil {
		result.Outcome, result.Reason = Unmeasured, "the attributes of some spans could not be read"
	}
	return result, ctx.Err()
}

func (r *Rule) whyUnmeasured(totals model.Totals, items int) string {
	spent := r.metric != nil && r.metric.OnlyCalls
	switch {
	case totals == model.Totals{}:
		return "no span is selected"
	case r.Unit() == query.Dollars && totals.Unpriced > 0:
		return fmt.Sprintf("no price for %d of %d calls", totals.Unpriced, totals.Calls)
	case totals.Calls == 0 && (spent || r.Measures() == "call" && items == 0):
		return "there is no model call"
	case spent && totals.Tokens() == 0 && totals.Cost == 0:
		return "no call recorded its tokens"
	case items == 0:
		return fmt.Sprintf("no %s recorded what %s needs", r.Measures(), r.subject)
	}
	return ""
}

// judge applies the rule to items, of which there are some.
func (r *Rule) judge(snapshot *model.Snapshot, items []item, windowEnd int64) Result {
	result := Result{Rule: r, Value: r.valueOf(items), Count: len(items), WindowEnd: windowEnd}
	if !r.allows(result.Value) {
		result.Outcome, result.Worst = Broken, r.culprits(snapshot, items)
	}
	return result
}

func (r *Rule) judgeWindows(snapshot *model.Snapshot, items []item) Result {
	find := r.worstBySum
	if r.form == ranked {
		find = r.worstByRank
	}
	switch worst := find(items); {
	case len(items) == 0:
		return Result{Rule: r, Outcome: Unmeasured, Reason: fmt.Sprintf("no %s has a time to place it in a window", r.Measures())}
	case worst.count == 0:
		return Result{Rule: r, Outcome: Unmeasured, Reason: fmt.Sprintf("no window has %d %ss", fewestForRate, r.Measures())}
	default:
		return r.judge(snapshot, worst.items, worst.end)
	}
}

// worse reports whether a is further than b to the side that breaks the rule.
func (r *Rule) worse(a, b float64) bool { return a != b && a > b == r.isCeiling() }

func (r *Rule) worstBySum(items []item) (worst window) {
	r.slide(items, func(w *window) bool {
		if worst.count == 0 || r.worse(w.value(r), worst.value(r)) {
			worst = *w
		}
		return true
	})
	return worst
}

// worstByRank searches for the furthest limit that some window still reaches.
func (r *Rule) worstByRank(items []item) (worst window) {
	limits := slices.Compact(sortedValues(items))
	if !r.isCeiling() {
		slices.Reverse(limits)
	}
	trial := *r
	trial.operator = r.operator[:1]
	sort.Search(len(limits), func(i int) bool {
		holds := true
		trial.limit = limits[i]
		trial.slide(items, func(w *window) bool {
			if holds = w.holds(&trial); !holds {
				worst = *w
			}
			return holds
		})
		return holds
	})
	return worst
}

func (r *Rule) culprits(snapshot *model.Snapshot, items []item) []Culprit {
	type suspect struct {
		worst item
		value float64
	}
	adds := r.form == summing || r.rate != nil
	var suspects []suspect
	places := map[model.TraceKey]int{}
	for _, it := range items {
		if adds && (it.value == 0 || !r.isCeiling()) || !adds && r.allows(it.value) {
			continue
		}
		place, ok := places[it.trace]
		if !ok {
			place = len(suspects)
			places[it.trace], suspects = place, append(suspects, suspect{worst: it})
		}
		s := &suspects[place]
		if r.worse(it.value, s.worst.value) {
			s.worst = it
		}
		if s.value += it.value; !adds {
			s.value = s.worst.value
		}
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int {
		return cmp.Compare(one(r.worse(b.value, a.value)), one(r.worse(a.value, b.value)))
	})
	var culprits []Culprit
	for _, s := range suspects[:min(len(suspects), mostCulprits)] {
		if trace, ok := snapshot.TraceByKey(s.worst.trace); ok {
			culprits = append(culprits, Culprit{spanOf(trace, s.worst.span), s.value})
		}
	}
	return culprits
}

func spanOf(trace model.Trace, handle model.Handle) model.Span {
	if handle == 0 {
		return trace.Root()
	}
	return trace.Span(max(trace.Locate(handle)[0], 0))
}
