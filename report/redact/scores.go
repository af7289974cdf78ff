package redact

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// scoresAt returns the scores that a copy gives a span. A missing root is not written, so
// its scores go to the span after it, as those of the whole trace.
func scoresAt(span model.Span) []record.Score {
	if span.Trace().ScoreCount() == 0 {
		return nil
	}
	var scores []record.Score
	add := func(from model.Span) {
		for score := range from.Unmasked().Scores() {
			restated := score.Record()
			restated.Subject = record.Subject{WholeTrace: score.OfTrace() || from != span}
			scores = append(scores, restated)
		}
	}
	if parent, hasParent := span.Parent(); hasParent && parent.IsPlaceholder() && parent.Position() == 0 && span.Position() == 1 {
		add(parent)
	}
	add(span)
	return scores
}

// writeScore writes a score as OpenTelemetry's event, whatever form it was read in.
func (e *Encoder) writeScore(original record.Score) {
	score := e.mask.Score(original)
	e.out.BeginObject()
	e.out.Key("name").Text(field.EvaluationEvent)
	e.writeTime("timeUnixNano", score.Time)
	e.out.Key("attributes").BeginArray()
	if e.policy.Keeps(field.EvaluationLabelKey) {
		score.Label = original.Label
	}
	if e.policy.Keeps(field.EvaluationCommentKey) {
		score.Comment = original.Comment
	}
	e.writeScoreText(field.EvaluationNameKey, original.Name, score.Name)
	if score.HasNumber {
		e.writeFraction(field.EvaluationValueKey, score.Number, 64)
		e.count(field.EvaluationValueKey, Kept)
	}
	e.writeScoreText(field.EvaluationLabelKey, original.Label, score.Label)
	e.writeScoreText(field.EvaluationCommentKey, original.Comment, score.Comment)
	e.writeText(field.ScoreSealKey, score.Seal())
	e.out.EndArray()
	e.out.EndObject()
}

// writeScoreText writes what is passed on of a score's text, and counts its fate.
func (e *Encoder) writeScoreText(key, original, passedOn string) {
	e.writeText(key, passedOn)
	switch {
	case original == "":
	case passedOn == original:
		e.count(key, Kept)
	case passedOn == "":
		e.count(key, Dropped)
	default:
		e.count(key, Replaced)
	}
}
