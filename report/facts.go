package report

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

const (
	shownPathSteps = 8
	messageWidth   = 400
)

// factFinder gathers lists of facts about one trace, for why and for a ticket. They
// hold only what the page's audience may see.
type factFinder struct {
	page     *document.Page
	analysis *analysis.Analysis
	policy   privacy.Policy
	// said has the trace's messages, for transcriber to cut. If it is nil, a span's content shows whole.
	said        entriesBySpan
	transcriber transcriber
}

// withMessagesCut has content show as it does in a tree: each message where it first appeared.
func (f factFinder) withMessagesCut(maxChars MaxChars) factFinder {
	if f.policy.Content && !f.page.Medium().Folds {
		f.said = readEntriesBySpan(f.page, f.analysis.Trace())
		f.transcriber = newTranscriber(f.policy, maxChars, nil)
	}
	return f
}

// allow returns a value as far as the audience may see it.
func (f factFinder) allow(a record.Attribute) (string, bool) {
	if f.page.Medium().Audience == document.Owner {
		return f.policy.Shown(a)
	}
	return f.policy.PassedOn(a)
}

func (f factFinder) label(span model.Span) string {
	return spanLabel(span, f.page.Medium().Audience, document.MaxLabelWidth)
}

// mention names a span so that it can be found: "chat model-a (sp5)".
func (f factFinder) mention(span model.Span) string {
	return f.label(span) + " (" + termtext.Clip(span.ID(), wording.IDWidth) + ")"
}

// brief is a mention with the span's outcome, tokens and time.
func (f factFinder) brief(span model.Span) string {
	return dotted(f.mention(span), plainOutcome(span), wording.Flow(span.Totals()), wording.Duration(span.Duration()))
}

func plainOutcome(span model.Span) string { return termtext.Style{}.Badges(wording.SpanBadges(span)) }

// costAndOrigin shows how a call's cost was reached, and where its price came from.
func costAndOrigin(call model.Span) string {
	return wording.Working(call) + " (" + wording.PriceOrigin(call) + ")"
}

// ofSpan says where a span is, how it ended and what it spent.
func (f factFinder) ofSpan(span model.Span) document.Facts {
	var detail record.Detail
	var err error
	if span.Failed() || f.policy.Reveals() {
		detail, err = f.page.Detail(span)
	}
	facts := document.Facts{
		fact("span", dotted(f.mention(span), plainOutcome(span), wording.Stamp(span.Time()))),
		fact("path", wording.Path(span, shownPathSteps)),
		fact("message", wording.ErrorMessage(span, detail, f.allow, messageWidth)),
	}
	if before, ok := f.analysis.StepBefore(span); ok {
		facts = append(facts, fact("before it", f.brief(before)))
	}
	if totals := span.Totals(); totals.Tokens() > 0 {
		facts = append(facts, fact("spent", dotted(wording.TokenParts(totals), wording.SpanCost(span), wording.CostShare(span))))
	}
	if share := wording.TimeShare(f.analysis, span); share != "" {
		facts = append(facts, fact("time", wording.Duration(span.Duration())+", "+share+" of the trace"))
	}
	return append(facts, f.ofContent(span, detail, err)...)
}

// ofContent gives what the user asked to see of a span's details, given the result of reading them.
func (f factFinder) ofContent(span model.Span, detail record.Detail, readErr error) document.Facts {
	// A form that folds has the whole conversation further down.
	if !f.policy.Reveals() || f.policy.Content && f.page.Medium().Folds {
		return nil
	}
	var facts document.Facts
	for _, text := range f.contentOf(span, detail) {
		facts = append(facts, fact("", text))
	}
	if readErr != nil {
		facts = append(facts, fact("", "could not be read again"))
	}
	if len(facts) > 0 {
		facts[0].Label = "content"
	}
	return facts
}

func (f factFinder) contentOf(span model.Span, detail record.Detail) []string {
	if f.said == nil {
		return f.policy.RevealedText(detail)
	}
	return f.said.texts(f.transcriber, span, detail)
}

// ofSources lists the steps that the last answer drew on, and then the answer.
func (f factFinder) ofSources(sources analysis.Sources) document.Facts {
	var facts document.Facts
	addStep := func(label string, span model.Span) {
		facts = append(facts, fact(label, f.brief(span)))
		if f.policy.Reveals() {
			detail, err := f.page.Detail(span)
			facts = append(facts, f.ofContent(span, detail, err)...)
		}
	}
	if earlier := sources.Total - len(sources.Steps); earlier > 0 {
		facts = append(facts, fact("earlier", wording.Plural(earlier, "more step")))
	}
	for _, step := range sources.Steps {
		if step.IsRetrieval() {
			addStep("retrieval", step)
		} else {
			addStep("tool", step)
		}
	}
	if sources.Total == 0 {
		facts = append(facts, fact("sources", "no retrieval or tool step is recorded before it, so look at its prompt"))
	}
	addStep("answer", sources.Answer)
	return facts
}

// ofCost says where the trace's money went. It is empty if there is no call to name.
func (f factFinder) ofCost() document.Facts {
	costliest, ok := f.analysis.Costliest(0)
	if !ok {
		return nil
	}
	trace := f.analysis.Trace()
	facts := document.Facts{
		fact("in all", wording.Spending(trace.Totals())),
		fact("costliest", dotted(f.mention(costliest), wording.Flow(costliest.Own()), wording.CostShare(costliest))),
	}
	if !costliest.Unpriced() {
		facts = append(facts, fact("", costAndOrigin(costliest)))
	}
	facts = append(facts, fact("unpriced", wording.PriceHint(trace)))
	for _, note := range f.analysis.Notes() {
		facts = append(facts, fact("note", wording.NoteSentence(note)))
	}
	return facts
}

// messageName is wording.MessageName, with the tool's name as far as the audience may see it.
func (f factFinder) messageName(role conversation.Role, tool, agent string) string {
	return wording.MessageName(role, contextWords(f.page, f.policy).Name(tool), agent)
}
