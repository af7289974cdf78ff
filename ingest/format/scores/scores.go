// Package scores reads files of scores: a CSV or JSON lines with the id of what is rated, a
// name, and a score or a label. The same columns cover Phoenix's annotations, LangSmith's
// feedback and the tables that Langfuse exports.
package scores

import (
	"cmp"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// column is what a column of a CSV, or a key of an object, says about a score.
type column uint8

const (
	otherColumn column = iota
	traceColumn
	runColumn
	spanColumn
	responseColumn
	sessionColumn
	nameColumn
	valueColumn
	bareValueColumn // "value", which is the label where there is a score too
	labelColumn
	commentColumn
	idColumn
	timeColumn
	typeColumn // Langfuse's type of value

	columnCount
)

// spellings lists the names of each column, without case or punctuation.
var spellings = [columnCount]string{
	traceColumn:     "traceid trace contexttraceid requestid",
	runColumn:       "runid",
	spanColumn:      "spanid span contextspanid observationid",
	responseColumn:  "responseid genairesponseid",
	sessionColumn:   "sessionid",
	nameColumn:      "name scorename metric metricname key evalname evaluationname annotationname evaluator criterion",
	valueColumn:     "score scorevalue resultscore",
	bareValueColumn: "value",
	labelColumn:     "label scorelabel resultlabel stringvalue verdict passed pass",
	commentColumn:   "comment comments explanation resultexplanation reason rationale note notes",
	idColumn:        "id scoreid identifier annotator reviewer rater",
	timeColumn:      "updatedat modifiedat timestamp createdat",
	typeColumn:      "datatype",
}

var columnsBySpelling = func() map[string]column {
	columns := map[string]column{}
	for c, names := range spellings {
		for name := range strings.FieldsSeq(names) {
			columns[name] = column(c)
		}
	}
	return columns
}()

func columnNamed(name string) column {
	plain := strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. ", r) {
			return -1
		}
		return r
	}, strings.ToLower(cmp.Or(field.MappedTo(name), name)))
	return columnsBySpelling[plain]
}

// columnSet says which columns a header or an object has.
type columnSet [columnCount]bool

func (has *columnSet) namesSubject() bool {
	return has[traceColumn] || has[runColumn] || has[spanColumn] || has[responseColumn] || has[sessionColumn]
}

// row has the text of each column.
type row [columnCount]string

// set gives a column its text. Of several that are one column, all ids count, and
// otherwise the first that is not blank.
func (r *row) set(c column, text string) {
	switch {
	case c == idColumn:
		r[c] += text
	case scalar.IsBlank(r[c]):
		r[c] = text
	}
}

// id returns the text of a column of ids.
func (r *row) id(c column) string {
	if scalar.IsBlank(r[c]) {
		return ""
	}
	return strings.TrimSuffix(strings.TrimSpace(r[c]), ".0") // pandas writes whole numbers as floats
}

// add adds the row's score to a batch.
func (r *row) add(b *reader.Batch) {
	score := reader.Score{
		Name:    r[nameColumn],
		Value:   r[valueColumn],
		Label:   r[labelColumn],
		Comment: r[commentColumn],
		ID:      r[idColumn],
		Subject: r.subject(b),
	}
	score.Time, _ = scalar.Time(r[timeColumn], 0, time.UTC)
	if scalar.IsBlank(score.Value) {
		score.Value = r[bareValueColumn]
	} else {
		score.Label = cmp.Or(score.Label, r[bareValueColumn])
	}
	if ApplyLangfuseType(&score, r[typeColumn]) {
		b.AddScore(score)
	}
}

func (r *row) subject(b *reader.Batch) record.Subject {
	subject := b.Subject(cmp.Or(r.id(traceColumn), r.id(runColumn)), r.id(spanColumn))
	subject.Call = record.KeyOf(r.id(responseColumn))
	if subject.IsUnnamed() {
		subject.Session = b.Symbol(r.id(sessionColumn))
	}
	return subject
}

// ApplyLangfuseType corrects a score by the type that Langfuse gives its value. It returns
// false for a remark or a corrected answer, which is no score.
func ApplyLangfuseType(score *reader.Score, dataType string) bool {
	switch dataType {
	case "TEXT", "CORRECTION":
		return false
	case "BOOLEAN":
		score.Label = cmp.Or(score.Label, booleans[score.Value], score.Value)
		score.Value = ""
	case "CATEGORICAL":
		// A category has the number 0 unless it was given another, so 0 says nothing.
		if score.Label != "" && score.Value == "0" {
			score.Value = ""
		}
	}
	return true
}

var booleans = map[string]string{"0": "false", "0.0": "false", "1": "true", "1.0": "true"}
