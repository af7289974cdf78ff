package report

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/wording"
)

// listedCauses is the most causes of cost that why gives. The context command has them all.
const listedCauses = 3

// readBill explains the input of some traces.
func (w whyReport) readBill(traces ...model.Trace) *contexts.Bill {
	bill, _ := contexts.Read(w.ctx, traces) // content that cannot be read again only leaves some causes out
	return bill
}

// addSessionCost says what the money of some turns went on, if there is anything to say.
func (w whyReport) addSessionCost(p *document.Page, turns []model.Trace) {
	bill := w.readBill(turns...)
	causes := w.causesOfCost(p, bill)
	if len(causes) == 0 {
		return
	}
	title := "Where the session's tokens and money went"
	if len(turns) < len(w.Traces) {
		id := turns[0].Snapshot().Text(turns[0].Scope().Session)
		title = "Where the tokens and money went in the costliest session, " + wording.ShortID(id)
	}
	addSection(p, title, append(causes, fact("in all", wording.Spending(model.TotalsOf(turns)))))
	w.addChart(p, bill)
}

// addTraceCost says what a trace's money went on: the causes first, and then its totals.
func (w whyReport) addTraceCost(p *document.Page, facts factFinder, bill *contexts.Bill) {
	if cost := slices.Concat(w.causesOfCost(p, bill), facts.ofCost()); len(cost) > 0 {
		addSection(p, "Where the tokens and money went", cost)
		w.addChart(p, bill)
	}
}

// hasLongContext reports whether a bill has a context long enough for what it carries to matter.
func hasLongContext(bill *contexts.Bill) bool {
	const fewestCalls = 5
	return len(bill.Contexts) > 0 && (bill.Contexts[0].Calls >= fewestCalls || len(bill.Advice) > 0)
}

// causesOfCost lists what could be avoided, and then the largest sources of the input.
func (w whyReport) causesOfCost(p *document.Page, bill *contexts.Bill) (facts document.Facts) {
	words := contextWords(p, w.policy)
	for _, a := range first(bill.Advice, listedCauses) {
		facts = append(facts, fact("cause", words.Advice(a).Text))
		facts = append(facts, changedLines(words, a.Loss)...)
	}
	if hasLongContext(bill) {
		var shares []string
		for _, g := range first(bill.Groups(), listedCauses) {
			shares = append(shares, words.GroupNoun(&g)+" "+wording.Percent(bill.Share(g.Input, g.Cost)))
		}
		facts = append(facts, fact("input", dotted(shares...)+". tracewalk context has the rest."))
	}
	return facts
}

// addChart draws the costliest context, in a form whose reader cannot run the context command.
func (w whyReport) addChart(p *document.Page, bill *contexts.Bill) {
	if p.Medium().Folds && hasLongContext(bill) {
		c := bill.Contexts[0]
		addStack(p, contextWords(p, w.policy), c, c.Groups())
	}
}

// isOnlyRecovered reports whether every finding is a failure that the run got over.
func isOnlyRecovered(findings []analysis.Finding) bool {
	return !slices.ContainsFunc(findings, func(f analysis.Finding) bool { return !f.Recovered })
}
