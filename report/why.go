package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

const (
	listedPatterns = 12
	listedSinks    = 4
)

// Why writes what went wrong in some traces. Plain text and Markdown explain
// only the worst limit traces, and of each its first limit findings; 0 is no limit.
func Why(out Output, set analysis.Set, limit int) error {
	p := newPage(out)
	switch {
	case out.Form == JSON:
		return writeWhyJSON(p, set)
	case out.Form == CSV:
		return writeWhyCSV(p, set)
	case len(set.Traces) == 1:
		p.explain(set.Analyse(0), limit)
	case len(set.Traces) > 1:
		p.explainWorst(set, limit)
	}
	return p.flush()
}

func (p *page) explainWorst(set analysis.Set, limit int) {
	overview := analysis.Survey(set)
	p.overview(overview)
	worst := first(overview.Worst, limit)
	if overview.Troubled > 0 && limit > 0 {
		worst = first(worst, overview.Troubled)
	}
	traces := make([]model.Trace, len(worst))
	for rank, i := range worst {
		traces[rank] = set.Traces[i]
	}
	p.eachTrace(traces, func(p *page, rank int) {
		if p.Form == Text {
			p.line("\n", p.Style.Paint(termtext.Muted, strings.Repeat("─", min(cmp.Or(p.Style.Width, 80), 100))))
		}
		p.explain(set.Analyse(worst[rank]), limit)
	})
	if rest := len(set.Traces) - len(worst); rest > 0 {
		troubled := "none"
		if overview.Troubled > len(worst) {
			troubled = wording.Count(overview.Troubled - len(worst))
		}
		p.gap()
		p.paragraph(termtext.Badge{wording.Plural(rest, "more trace") + ", " + troubled + " with findings. Pick one with --trace ID, or show them with -n all.", termtext.Muted})
	}
}

func (p *page) overview(o analysis.Overview) {
	if o.Troubled == 0 {
		p.heading(1, termtext.Badge{wording.SignHealthy + " Nothing is marked wrong in " + wording.Plural(len(o.Worst), "trace") + ". The costliest come first.", termtext.Good})
	} else {
		p.heading(1, termtext.Badge{"Something is marked wrong in " + wording.Count(o.Troubled) + " of " + wording.Plural(len(o.Worst), "trace") +
			" (" + wording.Percent(float64(o.Troubled)/float64(len(o.Worst))) + ").", termtext.Strong})
	}
	p.paragraph(termtext.Badge{wording.GrandTotal(o.Totals), termtext.Muted})
	if len(o.Patterns) == 0 {
		return
	}
	table := Table{Columns: []Column{
		{Title: "Finding", Shrinks: true}, {Title: "Times", Right: true}, {Title: "Traces", Right: true},
		{Title: "For example", Shrinks: true},
	}}
	for _, pattern := range first(o.Patterns, listedPatterns) {
		table.Rows = append(table.Rows, []Cell{
			Cell(wording.Headline(pattern.Example)), {Text: wording.Count(pattern.Findings)}, {Text: wording.Count(pattern.Traces)},
			{pattern.Example.Span.Trace().ID(), termtext.Muted},
		})
	}
	if rest := len(o.Patterns) - listedPatterns; rest > 0 {
		table.AddToned(termtext.Muted, "and "+wording.Count(rest)+" more")
	}
	p.gap()
	p.table(&table)
}

func (p *page) explain(a *analysis.Analysis, limit int) {
	p.heading(2, wording.Verdict(a))
	p.paragraph(termtext.Badge{wording.TraceLine(a.Trace()), termtext.Muted})
	findings := first(a.Findings(), limit)
	if lead := a.Verdict().Lead; lead != nil && !slices.Contains(findings, *lead) {
		findings = append(slices.Clip(findings), *lead)
	}
	for _, f := range findings {
		// A lone finding has just been said, as the verdict.
		if p.gap(); len(a.Findings()) > 1 {
			p.heading(3, wording.Sentence(f))
		}
		p.facts(p.spanFacts(a, f.Span)...)
	}
	if rest := len(a.Findings()) - len(findings); rest > 0 {
		p.gap()
		p.paragraph(termtext.Badge{wording.Plural(rest, "more finding") + " in this trace. Show them with -n all.", termtext.Muted})
	}
	if sources := a.Sources(); len(findings) == 0 && sources.Answered {
		p.section("If the answer is wrong, look at what fed it", p.sourceFacts(sources))
	}
	p.section("Where the tokens and money went", p.costFacts(a))
	p.timeSinks(a)
}

func (p *page) section(title string, facts []fact) {
	if len(facts) > 0 {
		p.gap()
		p.heading(3, termtext.Badge{title, termtext.Strong})
		p.facts(facts...)
	}
}

func (p *page) sourceFacts(sources analysis.Sources) (facts []fact) {
	if earlier := sources.Total - len(sources.Steps); earlier > 0 {
		facts = append(facts, fact{"earlier", wording.Plural(earlier, "more step")})
	}
	add := func(label string, span model.Span) {
		facts = append(facts, fact{label, p.brief(span)})
		if p.Privacy.Reveals() {
			facts = append(facts, p.contentFacts(p.detail(span))...)
		}
	}
	for _, step := range sources.Steps {
		if analysis.IsRetrieval(step) {
			add("retrieval", step)
		} else {
			add("tool", step)
		}
	}
	if sources.Total == 0 {
		facts = append(facts, fact{"sources", "no retrieval or tool step is recorded before it, so look at its prompt"})
	}
	add("answer", sources.Answer)
	return facts
}

func (p *page) costFacts(a *analysis.Analysis) []fact {
	costliest, ok := a.Costliest(0)
	if !ok {
		return nil
	}
	facts := []fact{
		{"in all", wording.Spending(a.Trace().Totals())},
		{"costliest", termtext.JoinPresent(wording.Dot, p.mention(costliest), wording.Flow(costliest.Own()), wording.CostShare(costliest))},
	}
	if !costliest.Unpriced() {
		facts = append(facts, fact{"", wording.Working(costliest) + " (" + wording.PriceOrigin(costliest) + ")"})
	}
	facts = append(facts, fact{"unpriced", wording.PriceHint(a.Trace())})
	for _, note := range a.Notes() {
		facts = append(facts, fact{"note", wording.NoteSentence(note)})
	}
	return facts
}

func (p *page) timeSinks(a *analysis.Analysis) {
	const barWidth = 20
	sinks := first(a.TimeSinks(), listedSinks)
	if len(sinks) == 0 || a.Trace().Len() == 1 {
		return
	}
	p.gap()
	p.heading(3, termtext.Badge{"Where the time went", termtext.Strong})
	table := Table{Columns: []Column{{Title: "On the critical path", Shrinks: true}, {Title: "Time", Right: true}, {Title: "Share", Right: true}}}
	if p.Form == Text {
		table.Columns = append(table.Columns, Column{})
	}
	for _, sink := range sinks {
		name := termtext.Clip(sink.Longest.Name(), wording.NameWidth)
		if sink.Steps > 1 {
			name += " ×" + wording.Count(sink.Steps)
		}
		if sink.Longest.HasChildren() {
			name += " (self)"
		}
		row := []Cell{{Text: name}, {Text: wording.Duration(sink.Time)}, {Text: wording.Percent(sink.Share)}, {chart.Bar(sink.Share, barWidth), termtext.Accent}}
		table.Rows = append(table.Rows, row[:len(table.Columns)])
	}
	if p.Form == Markdown {
		p.table(&table)
		return
	}
	for _, line := range table.Lines(termtext.Style{p.Style.Colour, max(p.Style.Width-2, 0)})[1:] {
		p.line("  ", line)
	}
}
