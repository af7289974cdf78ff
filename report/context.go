package report

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// The most rows in the lists of context, unless all are asked for.
const (
	listedGroups  = 10
	listedSources = 3 // of one group
	listedLosses  = 5
	listedAdvice  = 5
)

// Spending is what the context command shows.
type Spending struct {
	*contexts.Bill
	Doubts record.Doubts
	// Limit is how many contexts the forms for people explain. With 0 they show every row of all.
	Limit int
}

// Context writes what the input of some calls was spent on.
func Context(out Output, s Spending) error {
	return out.write(contextReport{Spending: s, policy: out.Privacy})
}

type contextReport struct {
	withoutRecords
	Spending
	policy privacy.Policy
}

// contextWords suits the page's audience.
func contextWords(p *document.Page, policy privacy.Policy) wording.ContextWords {
	return wording.ContextWords{Policy: policy, OnScreen: p.Medium().Audience == document.Owner}
}

// rowLimit returns the usual limit on a list's rows, or 0 if all are asked for.
func (r contextReport) rowLimit(usual int) int {
	if r.Limit == 0 {
		return 0
	}
	return usual
}

func (r contextReport) Compose(p *document.Page) {
	words := contextWords(p, r.policy)
	switch len(r.Contexts) {
	case 0:
		p.Add(paragraph(termtext.Muted, "No call records its input tokens, so there is no context to explain."))
		addDoubts(p, r.Doubts)
		return
	case 1:
		r.explain(p, words, r.Contexts[0])
	default:
		r.explainAll(p, words)
	}
	r.addLegend(p)
}

func (r contextReport) explainAll(p *document.Page, words wording.ContextWords) {
	p.Add(heading(1, termtext.Strong, dotted(wording.Plural(len(r.Contexts), "context"), wording.SpendLine(r.Spend))))
	addDoubts(p, r.Doubts)
	p.Add(document.Gap{}, r.sourceTable(words, r.Spend, r.Groups(), false))
	addAdvice(p, words, first(r.Advice, r.rowLimit(listedAdvice)))

	// A lone call carries nothing, so the table above says all there is.
	long := slices.DeleteFunc(slices.Clone(r.Contexts), func(c *contexts.Context) bool { return c.Calls == 1 && r.Limit > 0 })
	shown := first(long, r.Limit)
	for _, c := range shown {
		p.Add(document.Divider{})
		r.explain(p, words, c)
	}
	if rest := len(r.Contexts) - len(shown); rest > 0 {
		lone := wording.If(len(long) == len(shown), " of one call")
		more := wording.Plural(rest, wording.If(len(shown) > 0, "more ")+"context") + lone
		p.Add(document.Gap{}, paragraph(termtext.Muted, more+". Pick one with --trace ID, or show all with -n all."))
	}
}

func (r contextReport) explain(p *document.Page, words wording.ContextWords, c *contexts.Context) {
	start := c.Series[0].Span
	p.Add(heading(2, termtext.Strong, wording.SpendLine(c.Spend)))
	p.Add(paragraph(termtext.Muted, dotted(wording.ContextName(c), "trace "+wording.ShortID(start.Trace().ID()), wording.Stamp(start.Time()))))
	if len(r.Contexts) == 1 { // or else they are in the overview
		addDoubts(p, r.Doubts)
	}
	groups := c.Groups()
	p.Add(document.Gap{}, r.sourceTable(words, c.Spend, groups, true))
	addAdvice(p, words, first(c.Advice, r.rowLimit(listedAdvice)))
	addStack(p, words, c, groups)
	isMostCalls := len(c.Losses)*2 > c.Calls // then the advice has said it all
	if len(c.Losses) > 1 && (!isMostCalls || r.Limit == 0) {
		addSection(p, "Cache losses", r.lossTable(c))
	}
}

func addStack(p *document.Page, words wording.ContextWords, c *contexts.Context, groups []contexts.Group) {
	if c.Calls > 1 {
		p.Add(document.Stack{Stack: chart.StackOf(c, groups, words)})
	}
}

func addAdvice(p *document.Page, words wording.ContextWords, advice []contexts.Advice) {
	if len(advice) > 0 {
		p.Add(document.Gap{})
	}
	for _, a := range advice {
		p.Add(document.Paragraph(words.Advice(a)))
		if lines := changedLines(words, a.Loss); len(lines) > 0 {
			p.Add(lines)
		}
	}
}

// changedLines quotes the line at which a prefix changed, if content is on.
func changedLines(words wording.ContextWords, loss *contexts.Loss) document.Facts {
	const width = 64
	before, after := words.ChangedLines(loss, width)
	if before == after {
		return nil
	}
	return document.Facts{fact("was", before), fact("became", after)}
}

// sourceTable has a row for each group. In one context, a group's largest sources follow it.
func (r contextReport) sourceTable(words wording.ContextWords, whole contexts.Spend, groups []contexts.Group, isOneContext bool) document.Table {
	const (
		barWidth     = 12
		subjectWidth = 60
		notableShare = 0.05
	)
	table := document.Table{Columns: []document.Column{
		{Title: "Source", Shrinks: true},
		{Title: "Tokens", Right: true},
		{Title: "Calls", Right: true, Rank: 1},
		{Title: "Input", Right: true},
		{Title: "Share", Right: true},
		{Title: "Cost", Right: true},
		{Bar: true, Rank: 2},
	}}
	add := func(label document.Cell, g contexts.Group) {
		share := whole.Share(g.Input, g.Cost)
		calls := ""
		if len(g.Sources) == 1 {
			calls = "×" + wording.Count(g.Sources[0].Calls)
			label.Text = termtext.JoinPresent(": ", label.Text, words.Subject(g.Sources[0], subjectWidth))
		}
		row := []document.Cell{label}
		for _, text := range []string{
			wording.SourceTokens(g.Tokens, g.Estimated), calls, wording.Tokens(g.Input), wording.Percent(share), wording.SpendCostCell(whole, whole, g.Cost),
		} {
			row = append(row, document.Cell{Text: text, Tone: label.Tone})
		}
		if label.Indent == 0 {
			row = append(row, barCell(share, barWidth))
		}
		table.Rows = append(table.Rows, row)
	}
	shown := groups
	if len(groups) > listedGroups+1 { // a row for the rest would take the place of one
		shown = first(groups, r.rowLimit(listedGroups))
	}
	for _, g := range shown {
		add(document.Cell{Text: words.Group(&g)}, g)
		if !isOneContext || len(g.Sources) == 1 {
			continue
		}
		for _, s := range first(g.Sources, r.rowLimit(listedSources)) {
			if r.Limit == 0 || whole.Share(s.Input, s.Cost) >= notableShare {
				add(document.Cell{Text: words.Member(s), Tone: termtext.Muted, Indent: 1}, whole.GroupOf(s))
			}
		}
	}
	if rest := groups[len(shown):]; len(rest) > 0 {
		var sources []*contexts.Source
		for _, g := range rest {
			sources = append(sources, g.Sources...)
		}
		add(document.Cell{Text: wording.Plural(len(sources), "more source"), Tone: termtext.Muted}, whole.GroupOf(sources...))
	}
	return table
}

// lossTable lists the largest losses, in the order of their calls.
func (r contextReport) lossTable(c *contexts.Context) document.Table {
	table := document.Table{Columns: []document.Column{
		{Title: "Call", Right: true},
		{Title: "Span", Rank: 1},
		{Title: "Tokens", Right: true},
		{Title: "Cost", Right: true},
		{Title: "Cause", Shrinks: true},
	}}
	largest := slices.SortedStableFunc(slices.Values(c.Losses), func(x, y *contexts.Loss) int { return cmp.Compare(y.Tokens, x.Tokens) })
	largest = first(largest, r.rowLimit(listedLosses))
	slices.SortFunc(largest, func(x, y *contexts.Loss) int { return x.Call - y.Call })
	for _, loss := range largest {
		table.Add(termtext.Plain, wording.Count(loss.Call), termtext.Clip(loss.Span.ID(), wording.IDWidth),
			wording.Tokens(loss.Tokens), wording.SpendCost(c.Spend, loss.Cost), wording.LossCause(loss))
	}
	if rest := len(c.Losses) - len(largest); rest > 0 {
		table.Add(termtext.Muted, "", "", "", "", "and "+wording.Count(rest)+" smaller")
	}
	return table
}

// addLegend explains the signs and names that the tables have used.
func (r contextReport) addLegend(p *document.Page) {
	has := func(test func(*contexts.Source) bool) bool {
		return slices.ContainsFunc(r.Contexts, func(c *contexts.Context) bool { return slices.ContainsFunc(c.Sources, test) })
	}
	isOpening := func(s *contexts.Source) bool { return s.Kind == contexts.Other && s.Name == contexts.Opening }
	p.Add(document.Gap{}, paragraph(termtext.Muted, termtext.JoinPresent(" ",
		"Costs are of input only.",
		wording.If(has(func(s *contexts.Source) bool { return s.Estimated }), wording.SignEstimate+" marks an estimate."),
		wording.If(has(isOpening), "An opening prompt is what a first call was sent and the input does not itemise, such as a system prompt and tools."),
		wording.If(r.CacheCounted == 0, "No call records a cache count, so losses cannot be told."),
	)))
}
