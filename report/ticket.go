package report

import (
	"context"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/markdown"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Ticket is a Markdown note on one span, to paste into a ticket: what is wrong with
// it, its path, the step before, its counts and cost. It reads details until ctx ends.
func Ticket(ctx context.Context, span model.Span, policy privacy.Policy) string {
	// An analysis gives spans, so it must be that of the masked trace. An input that cannot
	// be read again only hides loops.
	trace := span.Trace().Masked(policy.Mask())
	a, _ := analysis.Analyse(trace).WithDetails(ctx)
	span = trace.Span(span.Position())

	var note strings.Builder
	_ = markdown.Write(&note, ticket{analysis: a, span: span, policy: policy}) // a Builder does not fail
	return strings.TrimSuffix(note.String(), "\n")
}

type ticket struct {
	analysis *analysis.Analysis
	span     model.Span
	policy   privacy.Policy
}

func (t ticket) Compose(p *document.Page) {
	finder := factFinder{page: p, analysis: t.analysis, policy: t.policy}
	title := termtext.Badge{Text: finder.label(t.span)}
	if findings := t.analysis.FindingsAt(t.span); len(findings) > 0 {
		title = wording.Sentence(findings[0])
	}
	facts := finder.ofSpan(t.span)
	if t.span.IsCall() {
		facts = append(facts, fact("model", termtext.Clip(t.span.Model(), wording.IDWidth)), fact("cost", costAndOrigin(t.span)))
	}
	trace := t.analysis.Trace()
	facts = append(facts,
		fact("agent", termtext.Clip(t.span.Agent(), wording.IDWidth)),
		fact("trace", strings.TrimPrefix(wording.TraceLine(trace), "trace ")),
		fact("in all", wording.Spending(trace.Totals())),
		fact("verdict", wording.Verdict(t.analysis, model.Watch{Now: time.Now()}).Text),
	)
	p.Add(document.Heading{Level: 3, Title: title}, facts)
}
