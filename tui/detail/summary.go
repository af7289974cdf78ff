package detail

import (
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// trouble adds what went wrong at a span, and the path that the user came up by.
func (w *writer) trouble(subject Subject, b *body) {
	const maxPathSteps = 13
	if subject.From != (model.Span{}) {
		w.fact("path", w.theme.Accent, wording.Path(subject.From, maxPathSteps))
	}
	for _, finding := range subject.Analysis.FindingsAt(subject.Span) {
		if finding.Kind == analysis.FailedScore {
			continue // it is among the scores
		}
		sentence := wording.Sentence(finding)
		w.paragraph("", margin, w.theme.Tone(sentence.Tone), sentence.Text)
	}
	w.fact("error", w.theme.Error, b.errorMessage)
	w.scores(subject.Span, b.showsComments)
}

// summary adds a span's cost and its time.
func (w *writer) summary(subject Subject, b *body) {
	const maxTitleWidth = 400
	t := w.theme
	span := subject.Span
	w.notes(span, subject.Analysis)
	w.fact("title", t.Text, termtext.Clip(span.Title(), maxTitleWidth))
	w.ownCost(span)
	w.context(subject)
	w.totalCost(span)
	if !span.IsCall() {
		w.fact("usage", t.Muted, wording.Working(span))
	}
	w.duration(span, subject.Analysis)
	w.serverTimes(span)
	w.measures(span)
	w.fact("content", b.contentStyle, b.contentStatus)
}

// notes adds those on the whole trace, at its first span.
func (w *writer) notes(span model.Span, a *analysis.Analysis) {
	const maxNotes = 3
	if span.Position() > 0 {
		return
	}
	notes := a.Notes()
	for _, note := range notes[:min(len(notes), maxNotes)] {
		w.fact("note", w.theme.Text, wording.NoteSentence(note))
	}
}

// ownCost adds how the cost of a call was worked out. It adds nothing for other spans.
func (w *writer) ownCost(span model.Span) {
	if !span.IsCall() {
		return
	}
	t := w.theme
	own := span.Own()
	w.fact("cost", t.Text, commas(wording.Working(span), shareOfTrace(span, own)))
	originStyle := t.Muted
	if span.Unpriced() {
		originStyle = t.Warning
	}
	w.fact("", originStyle, wording.PriceOrigin(span))

	hasBreakdown := own.CacheRead+own.CacheWrite+own.Reasoning > 0
	workingSaysAll := len(span.Working().Terms) > 0 && !hasBreakdown
	if own.Tokens() > 0 && !workingSaysAll {
		w.fact("tokens", t.Text, wording.TokenParts(own))
	}
}

// context adds what a lost cache cost a call, or what a tool's result cost the calls after it.
func (w *writer) context(subject Subject) {
	if loss := subject.Loss; loss != nil {
		price := wording.If(loss.Cost > 0, ", for "+wording.Dollars(loss.Cost)+" more")
		w.fact("cache", w.theme.Warning, "lost: "+wording.LossCause(loss)+". "+wording.Tokens(loss.Tokens)+" tokens were not read from it"+price)
	}
	if added := subject.Addition; added.Tokens > 0 {
		atLeast := wording.If(added.Unpriced, "at least ")
		price := wording.If(added.Cost > 0, ", for which this trace's later calls paid "+atLeast+wording.Dollars(added.Cost))
		w.fact("added", w.theme.Text, wording.SourceTokens(added.Tokens, added.Estimated)+" tokens to the context"+price)
	}
}

// totalCost adds the cost of a span with all below it, if there are calls below it.
func (w *writer) totalCost(span model.Span) {
	totals := span.Totals()
	if totals.Calls <= span.Own().Calls {
		return
	}
	sum := wording.ExactCost(totals) + " for " + wording.Plural(totals.Calls, "call")
	if totals.Unpriced > 0 {
		sum += " (" + wording.Count(totals.Unpriced) + " unpriced)"
	}
	label := "cost"
	if span.IsCall() {
		label = "in all"
	}
	w.fact(label, w.theme.Text, commas(sum, shareOfTrace(span, totals)))
	w.fact("tokens", w.theme.Text, wording.TokenParts(totals))
}

// shareOfTrace says how much of the trace's spend a part of a span is. It is "" where
// that says nothing: for no share, and for a root that is the whole trace.
func shareOfTrace(span model.Span, part model.Totals) string {
	whole := span.Trace().Totals()
	share := analysis.Share(part, whole)
	isWholeTrace := span.Depth() == 0 && part == span.Totals() && share == 1
	switch {
	case share == 0 || isWholeTrace:
		return ""
	case whole.Cost == 0:
		return wording.Percent(share) + " of the trace's tokens"
	}
	return wording.Percent(share) + " of the trace"
}

func (w *writer) duration(span model.Span, a *analysis.Analysis) {
	length := wording.Duration(span.Duration())
	if span.Running() {
		length = "still running, or never finished"
	}
	parts := []string{length}
	share := a.TimeShare(span)
	isWholeTrace := span.Depth() == 0 && share >= 1
	if share > 0 && !isWholeTrace {
		parts = append(parts, wording.Percent(share)+" of the trace")
	}
	if span.HasChildren() {
		parts = append(parts, labelled("self", wording.Duration(a.SelfTime(span))))
	}
	if speed := query.TokensPerSecond(span); speed > 0 {
		parts = append(parts, wording.Decimal(speed, 0)+" tokens/s")
	}
	if span.Duration() > 0 && !a.OnCriticalPath(span) {
		parts = append(parts, "off the critical path")
	}
	w.fact("time", w.theme.Text, commas(parts...))
}

// serverTimes adds how a local model's server says that it spent the time.
func (w *writer) serverTimes(span model.Span) {
	measures := span.Measures()
	part := func(label string, measure field.Measure) string {
		seconds := float64(measures[measure].Seconds())
		return labelled(label, wording.Duration(time.Duration(seconds*float64(time.Second))))
	}
	w.fact("server", w.theme.Text, commas(
		part("load", field.LoadTime),
		part("prompt", field.PromptTime),
		part("generation", field.GenerateTime)))
}

// measures adds a line for each measure that the span has and that has no place of its own.
func (w *writer) measures(span model.Span) {
	for _, measure := range wording.Measures(span) {
		w.keyValue(measure.Label, labelWidth-keyGap, w.theme.Text, measure.Text)
	}
}
