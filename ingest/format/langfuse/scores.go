package langfuse

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/scores"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

func isScore(v *fastjson.Value) bool {
	hasValue := v.Exists("value") || v.Exists("stringValue")
	return jsontree.First(v, "dataType", "data_type") != nil && v.Exists("source") && hasValue
}

// decodeScores reads the list of a trace, whose id its scores may leave out. The list of
// traces has only the ids of their scores.
func decodeScores(b *reader.Batch, list []*fastjson.Value, trace record.Symbol) {
	for _, score := range list {
		if score.GetObject() != nil {
			decodeScore(b, score, trace)
		}
	}
}

func decodeScore(b *reader.Batch, v *fastjson.Value, trace record.Symbol) {
	text := func(keys ...string) string { return reader.Scalar(jsontree.First(v, keys...)) }
	score := reader.Score{
		Name:    text("name"),
		Value:   text("value"),
		Label:   text("stringValue", "string_value"),
		Comment: text("comment"),
		ID:      text("id"),
		Time:    b.Time(jsontree.First(v, "updatedAt", "updated_at", "timestamp"), 0),
		Subject: b.Subject(text("traceId", "trace_id"), text("observationId", "observation_id")),
	}
	session := text("sessionId", "session_id")
	// API v3 has the subject in an object of its own.
	id := jsontree.String(v, "subject", "id")
	switch jsontree.String(v, "subject", "kind") {
	case "trace":
		score.Subject = b.Subject(id, "")
	case "observation":
		score.Subject = b.Subject(jsontree.String(v, "subject", "traceId"), id)
	case "session":
		session = id
	case "experiment":
		return
	}
	switch {
	case score.Subject.Trace != 0:
	case text("datasetRunId", "dataset_run_id") != "":
		return // it rates an experiment, and no trace
	case session != "" && score.Subject.IsUnnamed():
		score.Subject.Session = b.Symbol(session)
	default:
		score.Subject.Trace = trace
	}
	if scores.ApplyLangfuseType(&score, text("dataType", "data_type")) {
		b.AddScore(score)
	}
}
