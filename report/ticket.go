package report

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
)

const (
	shownPathSteps = 8
	messageWidth   = 400
)

// Ticket is a Markdown note on one span, to paste into a ticket: what is wrong with
// it, its path, the step before, its counts and cost. It reads the span's details.
func Ticket(a *analysis.Analysis, span model.Span, privacy Privacy) string {
	var note strings.Builder
	p := newPage(Output{Writer: &note, Form: Markdown, Privacy: privacy})
	title := Badge{Text: p.label(span, widestName)}
	if found := a.FindingsAt(span); len(found) > 0 {
		title = Sentence(found[0])
	}
	p.heading(3, title)
	facts := p.spanFacts(a, span)
	if span.IsCall() {
		facts = append(facts, fact{"model", Clip(span.Model(), idWidth)}, fact{"cost", Working(span) + " (" + PriceOrigin(span) + ")"})
	}
	p.facts(append(facts,
		fact{"agent", Clip(span.Agent(), idWidth)},
		fact{"trace", strings.TrimPrefix(traceLine(a.Trace()), "trace ")},
		fact{"in all", spending(a.Trace().Totals())},
		fact{"verdict", Verdict(a).Text},
	)...)
	_ = p.flush() // a Builder does not fail
	return strings.TrimSuffix(note.String(), "\n")
}

// mention names a span so that it can be found: "chat model-a (sp5)".
func (p *page) mention(span model.Span) string {
	return p.label(span, widestName) + " (" + Clip(span.ID(), idWidth) + ")"
}

// brief is a mention with the span's outcome, tokens and time.
func (p *page) brief(span model.Span) string {
	return JoinPresent(dot, p.mention(span), Style{}.Badges(spanBadges(span)), Flow(span.Totals()), Duration(span.Duration()))
}

func (p *page) spanFacts(a *analysis.Analysis, span model.Span) []fact {
	var detail record.Detail
	var err error
	if span.Failed() || p.Privacy.Reveals() {
		detail, err = p.detail(span)
	}
	facts := []fact{
		{"span", JoinPresent(dot, p.mention(span), Style{}.Badges(spanBadges(span)), Stamp(span.Time()))},
		{"path", Path(span, shownPathSteps)},
		{"message", ErrorMessage(span, detail, p.allow, messageWidth)},
	}
	if before, ok := a.StepBefore(span); ok {
		facts = append(facts, fact{"before it", p.brief(before)})
	}
	if totals := span.Totals(); totals.Tokens() > 0 {
		facts = append(facts, fact{"spent", JoinPresent(dot, TokenParts(totals), SpanCost(span), costShare(span))})
	}
	if share := timeShare(a, span); share != "" {
		facts = append(facts, fact{"time", Duration(span.Duration()) + ", " + share + " of the trace"})
	}
	return append(facts, p.contentFacts(detail, err)...)
}

func (p *page) contentFacts(detail record.Detail, unread error) (facts []fact) {
	if !p.Privacy.Reveals() {
		return nil
	}
	for _, text := range p.Privacy.revealedText(detail) {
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

func costShare(span model.Span) string {
	whole := span.Trace().Totals()
	switch share := Percent(analysis.Share(span.Totals(), whole)); {
	case whole.Cost == 0:
		return share + " of the trace's tokens"
	case span.Totals().Cost == 0:
		return ""
	case whole.Unpriced > 0:
		return share + " of the trace's known cost"
	default:
		return share + " of the trace's cost"
	}
}

// Path names the spans from the root down to span: "handle_request › chat model-a".
// A path of more than so many steps loses its middle.
func Path(span model.Span, steps int) string {
	var names []string
	for step := range analysis.PathToRoot(span) {
		if span.Depth() >= steps && len(names) == steps-2 {
			names = append(names, "("+Count(step.Depth())+" more)", Clip(analysis.RootOf(step).Name(), nameWidth))
			break
		}
		names = append(names, Clip(step.Name(), nameWidth))
	}
	slices.Reverse(names)
	return strings.Join(names, " › ")
}
