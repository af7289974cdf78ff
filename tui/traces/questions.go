package traces

import (
	"context"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// question is what the user asked of a trace.
type question struct {
	trace model.Trace // the version that was read
	text  string      // one safe line, or "" if none is recorded
}

// questionOf is "" for a trace whose content is hidden, or has not been read yet.
func (v *View) questionOf(trace model.Trace) string {
	return wording.If(v.env.ShowsContent(trace.Key()), v.questions[trace.Key()].text)
}

// readQuestionsOnScreen starts on the traces on screen whose content shows and has not been read.
func (v *View) readQuestionsOnScreen() {
	if v.readingQuestions.Busy() {
		return
	}
	var unread []model.Trace
	start := v.readingQuestions.Repeat // enough while traces only grow
	for _, trace := range v.tracesOnScreen() {
		last, wasRead := v.questions[trace.Key()]
		if !v.env.ShowsContent(trace.Key()) || last.trace.Same(trace) {
			continue
		}
		unread = append(unread, trace)
		if !wasRead {
			start = v.readingQuestions.Start
		}
	}
	if len(unread) > 0 {
		start(v.env, func(ctx context.Context) []question { return readQuestions(ctx, unread) }, v.receiveQuestions)
	}
}

func readQuestions(ctx context.Context, traces []model.Trace) []question {
	details := traces[0].Snapshot().NewDetailReader()
	questions := make([]question, len(traces))
	for i, trace := range traces {
		questions[i] = question{trace, wording.Gist(conversation.Question(ctx, trace, details))}
	}
	return questions
}

func (v *View) receiveQuestions(questions []question) {
	if len(v.questions) > tracesRemembered {
		clear(v.questions)
	}
	for _, q := range questions {
		v.questions[q.trace.Key()] = q
	}
	if v.env.Open == v {
		v.sync()
	}
}

// firstMatch is the span whose excerpt stands for a trace. There is none without a filter.
func (v *View) firstMatch(trace model.Trace) (model.Span, bool) {
	if v.listing.Filter == nil {
		return model.Span{}, false
	}
	position, ok := v.listing.Selection.In(trace).Next(-1)
	return trace.Span(position), ok
}

// excerptOf returns the words around the filter's phrase, if a message that shows has it.
func (v *View) excerptOf(trace model.Trace) (phrase.Excerpt, bool) {
	if span, ok := v.firstMatch(trace); ok {
		return v.excerpts.Of(v.env, span)
	}
	return phrase.Excerpt{}, false
}

func (v *View) findExcerptsOnScreen() {
	var spans []model.Span
	for _, trace := range v.tracesOnScreen() {
		if span, ok := v.firstMatch(trace); ok {
			spans = append(spans, span)
		}
	}
	v.excerpts.Find(v.env, spans, v.findExcerptsOnScreen)
}

func (v *View) toggleContent() {
	v.env.ToggleAllContent()
	view.SayIfNoContent(v.env, &v.seekingContent, v.tracesOnScreen()...)
}
