package report

import (
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

const (
	shownPathSteps = 8
	messageWidth   = 400
)

// Ticket is a Markdown note on one span, to paste into a ticket: what is wrong with
// it, its path, the step before, its counts and cost. It reads the span's details.
func Ticket(a *analysis.Analysis, span model.Span, policy privacy.Policy) string {
	var note strings.Builder
	p := newPage(Output{Writer: &note, Form: Markdown, Privacy: policy})
	title := termtext.Badge{Text: p.label(span, widestName)}
	if found := a.FindingsAt(span); len(found) > 0 {
		title = wording.Sentence(found[0])
	}
	p.heading(3, title)
	facts := p.spanFacts(a, span)
	if span.IsCall() {
		facts = append(facts, fact{"model", termtext.Clip(span.Model(), wording.IDWidth)}, fact{"cost", wording.Working(span) + " (" + wording.PriceOrigin(span) + ")"})
	}
	p.facts(append(facts,
		fact{"agent", termtext.Clip(span.Agent(), wording.IDWidth)},
		fact{"trace", strings.TrimPrefix(wording.TraceLine(a.Trace()), "trace ")},
		fact{"in all", wording.Spending(a.Trace().Totals())},
		fact{"verdict", wording.Verdict(a).Text},
	)...)
	_ = p.flush() // a Builder does not fail
	return strings.TrimSuffix(note.String(), "\n")
}

// mention names a span so that it can be found: "chat model-a (sp5)".
func (p *page) mention(span model.Span) string {
	return p.label(span, widestName) + " (" + termtext.Clip(span.ID(), wording.IDWidth) + ")"
}

// brief is a mention with the span's outcome, tokens and time.
func (p *page) brief(span model.Span) string {
	return termtext.JoinPresent(wording.Dot, p.mention(span), termtext.Style{}.Badges(wording.SpanBadges(span)), wording.Flow(span.Totals()), wording.Duration(span.Duration()))
}

func (p *page) spanFacts(a *analysis.Analysis, span model.Span) []fact {
	var detail record.Detail
	var err error
	if span.Failed() || p.Privacy.Reveals() {
		detail, err = p.detail(span)
	}
	facts := []fact{
		{"span", termtext.JoinPresent(wording.Dot, p.mention(span), termtext.Style{}.Badges(wording.SpanBadges(span)), wording.Stamp(span.Time()))},
		{"path", wording.Path(span, shownPathSteps)},
		{"message", wording.ErrorMessage(span, detail, p.allow, messageWidth)},
	}
	if before, ok := a.StepBefore(span); ok {
		facts = append(facts, fact{"before it", p.brief(before)})
	}
	if totals := span.Totals(); totals.Tokens() > 0 {
		facts = append(facts, fact{"spent", termtext.JoinPresent(wording.Dot, wording.TokenParts(totals), wording.SpanCost(span), wording.CostShare(span))})
	}
	if share := wording.TimeShare(a, span); share != "" {
		facts = append(facts, fact{"time", wording.Duration(span.Duration()) + ", " + share + " of the trace"})
	}
	return append(facts, p.contentFacts(detail, err)...)
}

func (p *page) contentFacts(detail record.Detail, unread error) (facts []fact) {
	if !p.Privacy.Reveals() {
		return nil
	}
	for _, text := range p.Privacy.RevealedText(detail) {
		facts = append(facts, fact{text: text})
	}
	if unread != nil {
		facts = append(facts, fact{text: "could not be read again"})
	}
	if len(facts) > 0 {
		facts[0].label = "content"
	}
	return facts
}
