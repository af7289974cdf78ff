package detail

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/report/wording"
)

// scores adds those of a span, the failing first, each with its comment if that may be seen.
func (w *writer) scores(span model.Span, showsComments bool) {
	label := "scores"
	for _, failing := range [...]bool{true, false} {
		for score := range span.Scores() {
			if score.Fails() != failing || w.full() {
				continue
			}
			note := wording.ScoreNote(score, showsComments)
			if !showsComments && score.Record().Comment != "" {
				note.Text += wording.Dot + "comment hidden (c shows it)"
			}
			style := w.theme.Text
			if failing {
				style = w.theme.Tone(note.Tone)
			}
			w.fact(label, style, note.Text)
			label = ""
		}
	}
}
