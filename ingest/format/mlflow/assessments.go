package mlflow

import (
	"cmp"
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
	for _, assessment := range assessments {
		overridden[jsontree.String(assessment, "overrides")] = true
	}
	trace := strings.TrimPrefix(jsontree.String(jsontree.First(info, "trace_id", "request_id")), "tr-")
	for _, assessment := range assessments {
		id := jsontree.String(assessment, "assessment_id")
		isWithdrawn := reader.Scalar(assessment.Get("valid")) == "false" || id != "" && overridden[id]
		if isWithdrawn || jsontree.First(assessment, "feedback") == nil {
			continue
		}
		value := reader.Scalar(assessment.Get("feedback", "value"))
		b.AddScore(reader.Score{
			Name:    jsontree.String(jsontree.First(assessment, "assessment_name", "name")),
			Value:   cmp.Or(judgeLabels[strings.ToLower(value)], value),
			Comment: jsontree.String(assessment, "rationale"),
			// With the id of what it overrides, it also replaces a score that was read earlier.
			ID:      cmp.Or(jsontree.String(assessment, "overrides"), id),
			Time:    b.Time(assessment.Get("last_update_time"), 0),
			Subject: b.Subject(trace, jsontree.String(assessment, "span_id")),
		})
	}
}
