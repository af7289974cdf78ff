package scores

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// JSON is one score as an object. An object that also has a span's times, parent or tokens
// is left to be read as a span.
var JSON = &reader.Format{
	Name: "scores",
	Keys: []string{
		"score", "label", "Score", "Label", "value", "score_value", "verdict", "passed", "pass",
		"annotator_kind", "result.score", "result.label", "feedback_source",
	},
	Match:  isScore,
	Decode: decodeObject,
}

func isScore(object *fastjson.Value) bool {
	// LangSmith's feedback may have the start of its run.
	if describesStep(object) && !isLangSmithFeedback(object) {
		return false
	}
	var has columnSet
	eachMember(object, func(c column, _ *fastjson.Value) { has[c] = true })
	// A bare "value" may be that of any event, unless its name is said to be a score's.
	namesScore := jsontree.First(object, "metric", "score_name", "feedback_source") != nil
	hasValue := has[valueColumn] || has[labelColumn] || has[bareValueColumn] && namesScore || isFromPlatform(object)
	return has.namesSubject() && has[nameColumn] && hasValue
}

func isLangSmithFeedback(object *fastjson.Value) bool {
	return object.Exists("key") && object.Exists("feedback_source")
}

// isFromPlatform reports whether an object is one of Phoenix's annotations or LangSmith's feedback.
func isFromPlatform(object *fastjson.Value) bool {
	return object.Exists("annotator_kind") || isLangSmithFeedback(object)
}

// describesStep reports whether an object has a fact that only a span or a log line has.
func describesStep(object *fastjson.Value) (found bool) {
	object.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		if found {
			return
		}
		switch meaning := field.Lookup(bytestring.View(key)).Meaning; meaning {
		case field.Start, field.End, field.Duration, field.ParentID, field.ParentRun, field.Level, field.Finish, field.Tool:
			found = true
		default:
			found = meaning.IsCount()
		}
	})
	return found
}

// eachMember visits the members of an object, and those of the "result" in which Phoenix has its values.
func eachMember(object *fastjson.Value, visit func(column, *fastjson.Value)) {
	visitMember := func(key []byte, v *fastjson.Value) { visit(columnNamed(bytestring.View(key)), v) }
	object.GetObject().Visit(visitMember)
	object.GetObject("result").Visit(visitMember)
}

func rowOf(object *fastjson.Value) *row {
	r := new(row)
	eachMember(object, func(c column, v *fastjson.Value) { r.set(c, reader.Scalar(v)) })
	return r
}

func decodeObject(b *reader.Batch, object *fastjson.Value) {
	r := rowOf(object)
	// In LangSmith's feedback a run is a span, and a session is a project.
	if isLangSmithFeedback(object) || object.Exists("key") && object.Exists("run_id") && !object.Exists("name") {
		r[spanColumn] = r[runColumn]
		r[runColumn] = ""
		r[sessionColumn] = ""
	}
	ratesExperiment := isLangSmithFeedback(object) && cmp.Or(r[traceColumn], r[spanColumn]) == ""
	if ratesExperiment || isFromPlatform(object) && r.isRemark(object) {
		return
	}
	r.add(b)
}

// isRemark reports whether the row has only a comment or a corrected answer, as a note in Phoenix does.
func (r *row) isRemark(object *fastjson.Value) bool {
	hasText := r[commentColumn] != "" || jsontree.First(object, "correction") != nil
	return hasText && cmp.Or(r[valueColumn], r[bareValueColumn], r[labelColumn]) == ""
}

// AddAnnotations gives a span the scores in one of Phoenix's lists of annotations or evaluations.
func AddAnnotations(s *reader.Builder, list *fastjson.Value, subject record.Subject) {
	for _, item := range list.GetArray() {
		r := rowOf(cmp.Or(jsontree.First(item, "annotation", "evaluation"), item))
		if r[nameColumn] != "" && !r.isRemark(item) {
			s.AddScore(reader.Score{
				Name: r[nameColumn], Value: r[valueColumn], Label: r[labelColumn], Comment: r[commentColumn],
				ID: r[idColumn], Subject: subject,
			})
		}
	}
}
