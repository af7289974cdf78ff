package report

import (
	"context"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Tree writes the selected spans of some traces, with the spans above them.
func Tree(ctx context.Context, out Output, selection *query.Selection, set analysis.Set) error {
	var additions map[model.Handle]contexts.Addition
	if out.Form.Row().ForPeople {
		additions, _ = contexts.ReadAdditions(ctx, set.Traces) // content that cannot be read again only leaves some sizes out
	}
	keepsFields := out.Privacy.Reveals() && !out.Privacy.Content
	return out.write(&treeReport{
		Set:         set,
		selection:   selection,
		policy:      out.Privacy,
		watch:       model.Watch{Now: time.Now()},
		transcriber: newTranscriber(out.Privacy, out.MaxChars, nil),
		search:      newSearch(selection, out.Privacy),
		mayHide:     !out.AllSpans && !selection.Filtered() && !keepsFields,
		additions:   additions,
	})
}

type treeReport struct {
	analysis.Set
	selection   *query.Selection
	policy      privacy.Policy
	watch       model.Watch
	transcriber transcriber
	search      search
	// mayHide allows a tree of steps. A filter or --keep asks for particular spans, and so rules that out.
	mayHide   bool
	additions map[model.Handle]contexts.Addition // may be nil
}

func (t *treeReport) Compose(p *document.Page) {
	p.EachTree(t.Traces, t.addTrace)
	total := wording.GrandTotal(t.selection.Totals())
	if t.selection.Filtered() && len(t.Traces) > 0 {
		p.Add(document.Gap{}, paragraph(termtext.Strong, "Selected: "+total))
	} else if len(t.Traces) > 1 {
		p.Add(document.Gap{}, paragraph(termtext.Strong, "In all: "+total))
	}
	addDoubts(p, t.selection.Doubts())
	if hint := wording.PriceHint(t.Traces...); hint != "" {
		p.Add(paragraph(termtext.Muted, hint))
	}
}

func (t *treeReport) addTrace(p *document.Page, i int) {
	a := t.Analyse(i)
	trace := a.Trace()
	if i > 0 {
		p.Add(document.Gap{})
	}
	tree := t.treeOf(p, a)
	p.Add(
		heading(2, termtext.Strong, wording.TraceLine(trace)),
		document.Paragraph(wording.Verdict(a, t.watch)),
		document.Gap{},
		tree,
		document.Gap{},
	)
	if steps, ok := tree.Nodes.(*stepNodes); ok {
		p.Add(paragraph(termtext.Muted, "Not shown: "+wording.PassingSpans(steps.hidden())+". --all-spans shows them."))
	}
	p.Add(paragraph(termtext.Muted, wording.Spending(trace.Totals())))
}

func (t *treeReport) treeOf(p *document.Page, a *analysis.Analysis) document.Tree {
	trace := a.Trace()
	nodes := &spanNodes{report: t, analysis: a, trace: trace, matches: t.selection.In(trace), audience: p.Medium().Audience}
	if t.policy.Content {
		nodes.said = readEntriesBySpan(p, trace)
		nodes.hits = t.search.hitsByPosition(p, trace)
	}
	tree := document.Tree{
		LabelTitle:   "Span",
		OutcomeTitle: "Outcome",
		Figures:      spanFigures,
		ContentTitle: wording.If(t.policy.Reveals(), "Content"),
		HasWaterfall: trace.End() > trace.Start(),
		Nodes:        nodes,
	}
	if !t.mayHide {
		return tree
	}
	if steps := a.Steps(); steps.MostlyHidden() {
		tree.Nodes = newStepNodes(nodes, steps)
	}
	return tree
}

// detail reads a span's details. The tree goes on without those that cannot be read.
func (t *treeReport) detail(p *document.Page, span model.Span) record.Detail {
	detail, err := p.Detail(span)
	p.FailAtEnd(err)
	return detail
}

// spanNodes presents the shown spans of one trace as document.Nodes.
type spanNodes struct {
	report   *treeReport
	analysis *analysis.Analysis
	trace    model.Trace
	matches  query.Matches
	audience document.Audience
	said     entriesBySpan   // nil without content
	hits     map[int]hitJSON // by the position of the span that shows each
}

// spanFigures are the columns that AppendFigures fills.
var spanFigures = []document.Column{
	{Title: "Tokens", Right: true},
	{Title: "Cost", Right: true},
	{Title: "Time", Right: true},
	{Title: "Share", Right: true, Tone: termtext.Muted, Rank: 1}, // the waterfall shows it too
}

func (n *spanNodes) AppendFigures(figures []string, position int) []string {
	span := n.trace.Span(position)
	tokens := termtext.JoinPresent(" ", wording.Flow(span.Totals()), wording.Added(n.report.additions[span.Handle()]))
	return append(figures, tokens, wording.SpanCost(span), wording.Duration(span.Duration()), wording.TimeShare(n.analysis, span))
}

func (n *spanNodes) Len() int                      { return n.trace.Len() }
func (n *spanNodes) Next(after int) (int, bool)    { return n.matches.NextShown(after) }
func (n *spanNodes) Depth(position int) int        { return n.trace.Span(position).Depth() }
func (n *spanNodes) HasChildren(position int) bool { return n.trace.Span(position).HasChildren() }
func (n *spanNodes) IsContext(position int) bool   { return !n.matches.Has(position) }

func (n *spanNodes) HasLaterSibling(position int) bool {
	span := n.trace.Span(position)
	parent, hasParent := span.Parent()
	next, ok := n.matches.NextShown(span.SubtreeEnd() - 1)
	return hasParent && ok && next < parent.SubtreeEnd()
}

func (n *spanNodes) Sign(position int) string {
	return wording.StepSign(analysis.StepKind(n.trace.Span(position)))
}

func (n *spanNodes) Label(position, width int) string {
	return spanLabel(n.trace.Span(position), n.audience, width)
}

func (n *spanNodes) Outcome(position int) []termtext.Badge {
	span := n.trace.Span(position)
	return wording.Settle(wording.RowBadges(n.analysis, span), span.Activity(n.report.watch))
}

func (n *spanNodes) Bar(position int) document.Bar {
	span := n.trace.Span(position)
	bar := document.Bar{
		Interval: chart.IntervalOf(span, n.trace.Start(), n.trace.End()),
		Critical: n.analysis.OnCriticalPath(span),
		Tone:     termtext.Muted,
	}
	if findings := n.analysis.FindingsAt(span); len(findings) > 0 {
		bar.Tone = wording.KindBadge(findings[0].Kind).Tone
	} else if bar.Critical {
		bar.Tone = termtext.Accent
	}
	return bar
}

func (n *spanNodes) Content(p *document.Page, position int) []string {
	span := n.trace.Span(position)
	detail := n.report.detail(p, span)
	if n.said == nil {
		return n.report.policy.RevealedText(detail)
	}
	texts := n.said.texts(n.report.transcriber, span, detail)
	if hit, found := n.hits[position]; found {
		texts = append(texts, wording.SignOrigin+" match in "+hit.line())
	}
	return texts
}
