package tree

import (
	"context"
	"fmt"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/report/wording"
)

// costs is what the input of one version of a trace was spent on.
type costs struct {
	trace     model.Trace
	additions map[model.Handle]contexts.Addition
	losses    map[model.Handle]*contexts.Loss
	expenses  []analysis.Expense
}

func readCosts(ctx context.Context, a *analysis.Analysis) costs {
	bill, _ := contexts.Read(ctx, []model.Trace{a.Trace()}) // the detail pane reports what cannot be read
	return costs{trace: a.Trace(), additions: bill.Additions(), losses: bill.Losses(), expenses: a.Expenses(bill)}
}

// visibleCosts is empty until some version of the shown trace has been explained.
func (v *View) visibleCosts() costs {
	if v.costsOf != v.shown.key() {
		return costs{}
	}
	return v.costs
}

// explainCosts brings the costs up to date with the shown trace, once that has been loaded.
func (v *View) explainCosts() {
	shown := v.shown
	start := v.explaining.Repeat
	if v.costsOf != shown.key() {
		v.explaining.Cancel()
		v.costs = costs{}
		v.costsOf = shown.key()
		v.awaitsCosts = false
		start = v.explaining.Start
	}
	isWanted := v.awaitsCosts || !shown.partial && shown.trace.Totals().Calls > 0
	if !isWanted || v.explaining.Busy() || v.costs.trace.Same(shown.trace) {
		return
	}
	analysed := shown.analysis
	start(v.env, func(ctx context.Context) costs { return readCosts(ctx, analysed) }, func(read costs) {
		v.costs = read
		if v.awaitsCosts {
			v.awaitsCosts = false
			v.jumpToCostliest()
		}
		v.sync()
	})
}

// jumpToCostliest goes to the greatest expense or, from the one that it last went to, to the
// next. If the trace has not been explained yet, it goes there once it has, unless the user moves on.
func (v *View) jumpToCostliest() {
	known := v.visibleCosts()
	switch {
	case v.shown.analysis.CostRanks() == 0:
		v.env.Say("No call in this trace spent any tokens.")
		return
	case len(known.expenses) == 0:
		v.awaitsCosts = true
		return
	}
	spanAt := func(rank int) model.Span { return known.trace.Span(int(known.expenses[rank].Position)) }
	if v.costRank < len(known.expenses) && spanAt(v.costRank).Handle() == v.shown.currentSpan().Handle() {
		v.costRank = (v.costRank + 1) % len(known.expenses)
	} else {
		v.costRank = 0
	}
	v.jump(spanAt(v.costRank))

	expense := known.expenses[v.costRank]
	what := "this call"
	if expense.Sent > 0 {
		what = "this result, sent " + wording.Count(expense.Sent) + " times,"
	}
	v.env.Say(fmt.Sprintf("Costliest, %s of %s: %s is %s of the trace.",
		wording.Count(v.costRank+1), wording.Count(len(known.expenses)), what, wording.Percent(expense.Share)))
}
