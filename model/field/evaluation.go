package field

import (
	"strings"
	"unicode"
)

// The event in which OpenTelemetry gives a score, and its attributes.
const (
	EvaluationEvent      = "gen_ai.evaluation.result"
	EvaluationNameKey    = "gen_ai.evaluation.name"
	EvaluationValueKey   = "gen_ai.evaluation.score.value"
	EvaluationLabelKey   = "gen_ai.evaluation.score.label"
	EvaluationCommentKey = "gen_ai.evaluation.explanation"
	// ScoreSealKey is tracewalk's own. Users have stored it, so it may never change.
	ScoreSealKey = OwnPrefix + "score"
)

// evaluationRows list the attributes that are parts of a score.
var evaluationRows = []row{
	{handling: ScorePart, keys: EvaluationNameKey + " " + EvaluationValueKey + " " + EvaluationLabelKey + " " + ScoreSealKey},
	{handling: ScorePart, keys: openInferenceScoreKeys("name", "score", "label", "identifier")},
	{meaning: Private, handling: ScorePart, keys: EvaluationCommentKey + " " + openInferenceScoreKeys("explanation")},
}

// openInferenceScoreKeys returns the keys of some parts in each of OpenInference's lists of scores.
func openInferenceScoreKeys(parts ...string) string {
	var keys []string
	for _, scope := range []string{"", "trace.", "session."} {
		for _, part := range parts {
			keys = append(keys, scope+"evaluations.N.evaluation."+part, scope+"annotations.N.annotation."+part)
		}
	}
	return strings.Join(keys, " ")
}

// IsOneWord reports whether a label is a single short word, in any script.
func IsOneWord(label string) bool {
	const longest = 48
	isOutsideWord := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("_-+./", r)
	}
	return len(label) <= longest && !strings.ContainsFunc(label, isOutsideWord)
}
