package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// The most rows in the tables of why.
const (
	listedPatterns = 12
	listedSinks    = 4
)

// Inquiry is what the why command is asked about.
type Inquiry struct {
	analysis.Set
	Doubts record.Doubts
	// Limit is how many of the worst traces the forms for people explain, and how many
	// findings of each; 0 is no limit.
	Limit int
	// Selection is what chose the traces. It may be nil.
	Selection *query.Selection
	// Origins is nil unless the origin of a phrase was asked for.
	Origins *conversation.Origins
}

// Why writes what went wrong in some traces.
func Why(ctx context.Context, out Output, inquiry Inquiry) error {
	return out.write(whyReport{
		Inquiry:  inquiry,
		policy:   out.Privacy,
		search:   newSearch(inquiry.Selection, out.Privacy),
		maxChars: out.MaxChars,
		watch:    model.Watch{Now: time.Now()},
		ctx:      ctx,
	})
}

type whyReport struct {
	Inquiry
	policy   privacy.Policy
	search   search
	maxChars MaxChars
	watch    model.Watch
	ctx      context.Context
}

func (w whyReport) Compose(p *document.Page) {
	switch {
	case w.Origins != nil:
		w.composeOrigins(p)
	case len(w.Traces) == 1:
		w.explainOnly(p)
	case len(w.Traces) > 1:
		w.explainWorst(p)
	default:
		addDoubts(p, w.Doubts)
	}
}

// explainOnly explains the one trace. That may be huge, so its findings and its bill are worked out together.
func (w whyReport) explainOnly(p *document.Page) {
	var a *analysis.Analysis
	var bill *contexts.Bill
	tasks := []func(){
		func() { a = w.Analyse(0) },
		func() { bill = w.readBill(w.Traces...) },
	}
	parallel.Each(len(tasks), func(i int) { tasks[i]() })
	w.explain(p, a, bill)
}

func (w whyReport) explainWorst(p *document.Page) {
	overview := analysis.Survey(w.Set)
	addOverview(p, overview, w.Doubts)
	hasUnrecovered := slices.ContainsFunc(overview.Patterns, func(each analysis.Pattern) bool { return !each.Example.Recovered })
	if hasUnrecovered {
		addPatterns(p, overview)
	}
	w.addSessionCost(p, analysis.CostliestSession(w.Traces))
	if !hasUnrecovered {
		addPatterns(p, overview)
	}
	worst := first(overview.Worst, w.Limit)
	if overview.Troubled > 0 && w.Limit > 0 {
		worst = first(worst, overview.Troubled)
	}
	traces := make([]model.Trace, len(worst))
	for rank, i := range worst {
		traces[rank] = w.Traces[i]
	}
	bills := w.readBill(conversation.WithSessions(traces)...).ByTrace()
	p.EachTrace(traces, func(p *document.Page, rank int) {
		p.Add(document.Divider{})
		w.explain(p, w.Analyse(worst[rank]), cmp.Or(bills[traces[rank].Key()], new(contexts.Bill)))
	})
	if rest := len(w.Traces) - len(worst); rest > 0 {
		troubled := "none"
		if overview.Troubled > len(worst) {
			troubled = wording.Count(overview.Troubled - len(worst))
		}
		sentence := wording.Plural(rest, "more trace") + ", " + troubled + " with findings. Pick one with --trace ID, or show them with -n all."
		p.Add(document.Gap{}, paragraph(termtext.Muted, sentence))
	}
}

func addOverview(p *document.Page, o analysis.Overview, doubts record.Doubts) {
	traces := wording.Plural(len(o.Worst), "trace")
	switch {
	case o.Troubled == 0 && len(doubts) > 0:
		p.Add(heading(1, termtext.Warning, wording.SignDoubt+" No finding in "+traces+", but the figures are in doubt. The costliest come first."))
	case o.Troubled == 0:
		p.Add(heading(1, termtext.Strong, wording.SignNeutral+" Nothing is marked wrong in "+traces+". The costliest come first."))
	default:
		share := wording.Percent(float64(o.Troubled) / float64(len(o.Worst)))
		p.Add(heading(1, termtext.Strong, "Something is marked wrong in "+wording.Count(o.Troubled)+" of "+traces+" ("+share+")."))
	}
	p.Add(paragraph(termtext.Muted, wording.GrandTotal(o.Totals)))
	addDoubts(p, doubts)
}

func addPatterns(p *document.Page, o analysis.Overview) {
	if len(o.Patterns) == 0 {
		return
	}
	table := document.Table{Columns: []document.Column{
		{Title: "Finding", Shrinks: true},
		{Title: "Times", Right: true},
		{Title: "Traces", Right: true},
		{Title: "For example", Shrinks: true},
	}}
	for _, pattern := range first(o.Patterns, listedPatterns) {
		table.Rows = append(table.Rows, []document.Cell{
			badgeCell(wording.Headline(pattern.Example)),
			{Text: wording.Count(pattern.Findings)},
			{Text: wording.Count(pattern.Traces)},
			{Text: pattern.Example.Span.Trace().ID(), Tone: termtext.Muted},
		})
	}
	if rest := len(o.Patterns) - listedPatterns; rest > 0 {
		table.Add(termtext.Muted, "and "+wording.Count(rest)+" more")
	}
	p.Add(document.Gap{}, table)
}

// explain adds all that is said of one trace.
func (w whyReport) explain(p *document.Page, a *analysis.Analysis, bill *contexts.Bill) {
	facts := factFinder{page: p, analysis: a, policy: w.policy}.withMessagesCut(w.maxChars)
	p.Add(document.Heading{Level: 2, Title: wording.Verdict(a, w.watch)}, paragraph(termtext.Muted, wording.TraceLine(a.Trace())))
	if len(w.Traces) == 1 { // or else they are in the overview
		addDoubts(p, w.Doubts)
	}
	isCostFirst := len(bill.Advice) > 0 && isOnlyRecovered(a.Findings())
	if isCostFirst {
		w.addTraceCost(p, facts, bill)
	}
	findings := first(a.Findings(), w.Limit)
	if lead := a.Verdict().Lead; lead != nil && !slices.Contains(findings, *lead) {
		findings = append(slices.Clip(findings), *lead)
	}
	for _, f := range findings {
		p.Add(document.Gap{})
		if len(a.Findings()) > 1 || isCostFirst { // or else a lone finding has just been said, as the verdict
			p.Add(document.Heading{Level: 3, Title: wording.Sentence(f)})
		}
		p.Add(facts.ofFinding(f))
	}
	if rest := len(a.Findings()) - len(findings); rest > 0 {
		p.Add(document.Gap{}, paragraph(termtext.Muted, wording.Plural(rest, "more finding")+" in this trace. Show them with -n all."))
	}
	if hits := w.search.facts(facts, a.Trace(), w.Limit); len(hits) > 0 {
		addSection(p, "Where it matches", hits)
	}
	if a.Trace().ScoreCount() > 0 {
		addSection(p, "Scores", facts.ofScores(w.Limit))
	}
	// A score says that the answer is wrong, but not why.
	isUnexplained := len(findings) == 0 || findings[0].Kind == analysis.FailedScore
	if isUnexplained && a.HasAnswer(w.watch) {
		addSection(p, "If the answer is wrong, look at what fed it", facts.ofSources(a.Sources()))
	}
	if !isCostFirst {
		w.addTraceCost(p, facts, bill)
	}
	if sinks := timeSinks(a); len(sinks.Rows) > 0 && a.Trace().Len() > 1 {
		addSection(p, "Where the time went", sinks)
	}
	if p.Medium().Folds {
		w.addEvidence(p, a, bill)
	}
}

func addSection(p *document.Page, title string, body document.Block) {
	p.Add(document.Gap{}, heading(3, termtext.Strong, title), body)
}

// timeSinks lists the steps that took most of a trace's time.
func timeSinks(a *analysis.Analysis) document.Table {
	const barWidth = 20
	table := document.Table{Minor: true, Columns: []document.Column{
		{Title: "On the critical path", Shrinks: true},
		{Title: "Time", Right: true},
		{Title: "Share", Right: true},
		{Bar: true},
	}}
	for _, sink := range first(a.TimeSinks(), listedSinks) {
		name := termtext.Clip(sink.Longest.Name(), wording.NameWidth)
		if sink.Steps > 1 {
			name += " ×" + wording.Count(sink.Steps)
		}
		if sink.Longest.HasChildren() {
			name += " (self)"
		}
		table.Rows = append(table.Rows, []document.Cell{
			{Text: name}, {Text: wording.Duration(sink.Time)}, {Text: wording.Percent(sink.Share)}, barCell(sink.Share, barWidth),
		})
	}
	return table
}
