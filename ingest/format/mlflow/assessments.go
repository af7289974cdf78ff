package mlflow

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// judgeLabels are the answers of MLflow's judges, for which "yes" always means good.
var judgeLabels = map[string]string{"yes": "pass", "no": "fail"}

// decodeAssessments reads the feedback in a trace's info. An expectation is the answer that was
// wanted, and so no score.
func decodeAssessments(b *reader.Batch, info *fastjson.Value) {
	assessments := info.GetArray("assessments")
	overridden := map[string]bool{}
	overrides := map[string]string{}
	for _, assessment := range assessments {
		if earlier := jsontree.String(assessment, "overrides"); earlier != "" {
			overridden[earlier] = true
			overrides[jsontree.String(assessment, "assessment_id")] = earlier
		}
	}
	trace := jsontree.String(jsontree.First(info, "trace_id", "request_id"))
	for _, assessment := range assessments {
		id := jsontree.String(assessment, "assessment_id")
		isWithdrawn := reader.Scalar(assessment.Get("valid")) == "false" || overridden[id]
		feedback := jsontree.First(assessment, "feedback")
		if isWithdrawn || feedback == nil {
			continue
		}
		addFeedback(b, feedback, reader.Score{
			Name:    jsontree.String(jsontree.First(assessment, "assessment_name", "name")),
			Comment: jsontree.String(assessment, "rationale"),
			ID:      firstVersion(id, overrides),
			Time:    b.Time(assessment.Get("last_update_time"), 0),
			Subject: b.Subject(strings.TrimPrefix(trace, "tr-"), jsontree.String(assessment, "span_id")),
		})
	}
}

// firstVersion returns the id at the start of a chain of overrides. With that id, an
// assessment replaces any version that was read earlier.
func firstVersion(id string, overrides map[string]string) string {
	for range overrides {
		id = cmp.Or(overrides[id], id)
	}
	return id
}

// addFeedback adds a score for a single value, for each value of a list, or for each member
// of an object, which is named "score.member".
func addFeedback(b *reader.Batch, feedback *fastjson.Value, score reader.Score) {
	add := func(part reader.Score, v *fastjson.Value) {
		value := reader.Scalar(v)
		part.Value = cmp.Or(judgeLabels[strings.ToLower(value)], value)
		b.AddScore(part)
	}
	switch value := jsontree.First(feedback, "value"); {
	case value == nil:
		b.SkipScore("a judge failed, and gave no score")
	case value.Type() == fastjson.TypeObject:
		value.GetObject().Visit(func(key []byte, v *fastjson.Value) {
			member := score
			member.Name += "." + string(key)
			add(member, v)
		})
	case value.Type() == fastjson.TypeArray:
		for i, v := range value.GetArray() {
			item := score
			item.ID += "." + strconv.Itoa(i)
			add(item, v)
		}
	default:
		add(score, value)
	}
}
