package detail

import (
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// furtherFacts adds what the store knows of a span besides its summary.
func (w *writer) furtherFacts(span model.Span, policy privacy.Policy) {
	t := w.theme
	if span.IsCall() || span.Model() != "" || span.FinishWord() != "" {
		window := wording.If(span.ContextWindow() > 0, "window "+wording.Tokens(span.ContextWindow()))
		w.fact("model", t.Text, view.Dotted(modelAndProvider(span), labelled("finish", finishReason(span)), window))
	}
	w.fact("note", t.Muted, howItArose(span))
	w.fact("about", t.Text, view.Dotted(
		span.Kind().String(),
		labelled("tool", span.Tool()),
		labelled("agent", span.Agent()),
		labelled("run", span.Run()),
		labelled("session", span.Session()),
		labelled("project", span.Project()),
		labelled("service", span.Service()),
		labelled("user", policy.User(span.User()))))
	w.fact("when", t.Text, wording.Stamp(span.Time()))
	if span.Depth() == 0 {
		w.fact("trace", t.Text, strings.TrimSpace(clipName(span.Trace().ID())))
	}
}

func modelAndProvider(span model.Span) string {
	if span.Model() == "" {
		return labelled("provider", span.Provider())
	}
	return strings.TrimSpace(clipName(span.Model()) + " " + labelled("at", span.Provider()))
}

// finishReason is the provider's word, followed by ours where that differs.
func finishReason(span model.Span) string {
	theirs := span.FinishWord()
	ours := span.Finish().String()
	if strings.HasPrefix(strings.ToLower(theirs), ours) {
		return theirs
	}
	return theirs + " (" + ours + ")"
}

// howItArose explains a span that is not simply what was recorded, and is otherwise "".
func howItArose(span model.Span) string {
	switch {
	case span.IsPlaceholder():
		return "The spans below name this parent, which has not been seen: most tools write a span only when it ends. It is not counted."
	case !span.IsRecorded():
		return "Made up to hold the spans below. It is not counted."
	case span.Inferred():
		return "Inferred: a row of a token CSV was matched to this span, and fills in what it lacks."
	}
	return ""
}
