package report

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/wording"
)

// spanRow is what the fields of a span are read from.
type spanRow struct {
	model.Span
	id       string
	usage    record.Usage
	measures record.Measures
	// Only tree sets these.
	timeline *analysis.Timeline
	selected bool
	cells    []string // room for a row of CSV
}

func (r *spanRow) moveTo(span model.Span) {
	r.Span = span
	r.id = span.ID()
	r.usage = span.Usage()
	r.measures = span.Measures()
}

// spanField is a key of a span in JSON, and a column in CSV. Its value must be safe to pass on.
type spanField struct {
	key  string
	read func(*spanRow) value
}

// identityFields say which span it is.
var identityFields = []spanField{
	{"id", func(r *spanRow) value { return textValue(r.id) }},
	{"parent_id", func(r *spanRow) value { return textOrNull(r.ParentID()) }},
	{"depth", func(r *spanRow) value { return wholeValue(r.Depth()) }},
	{"name", func(r *spanRow) value { return textValue(r.Name()) }},
	{"kind", func(r *spanRow) value { return textValue(r.Kind().String()) }},
	{"model", func(r *spanRow) value { return textOrNull(r.Model()) }},
}

// spendingFields are numbers that every span has in JSON.
var spendingFields = []spanField{
	{"input_tokens", func(r *spanRow) value { return wholeValue(r.usage.Input) }},
	{"output_tokens", func(r *spanRow) value { return wholeValue(r.usage.Output) }},
	{"cost", func(r *spanRow) value {
		if r.Unpriced() {
			return value{}
		}
		return numberValue(r.Cost())
	}},
}

// outcomeFields are words that every span has in JSON, if only as null.
var outcomeFields = []spanField{
	{"finish", func(r *spanRow) value { return textOrNull(r.Finish().String()) }},
	{"error_type", func(r *spanRow) value { return textOrNull(cmp.Or(r.ErrorType(), wording.If(r.Failed(), "error"))) }},
}

// optionalFields are left out of JSON when they are zero, as are all the fields below.
var optionalFields = []spanField{
	{"cache_read_tokens", func(r *spanRow) value { return wholeValue(r.usage.CacheRead) }},
	{"cache_write_tokens", func(r *spanRow) value { return wholeValue(r.usage.CacheWrite) }},
	{"reasoning_tokens", func(r *spanRow) value { return wholeValue(r.usage.Reasoning) }},
	{"price_source", func(r *spanRow) value {
		if !r.IsCall() {
			return value{}
		}
		return textValue(r.PriceSource().String())
	}},
	{"agent", func(r *spanRow) value { return textValue(r.Agent()) }},
	{"tool", func(r *spanRow) value { return textValue(r.Tool()) }},
	{"start", func(r *spanRow) value { return timeValue(r.Start()) }},
	{"duration_ms", func(r *spanRow) value { return millisecondsValue(r.Duration()) }},
	{"failed", func(r *spanRow) value { return flagValue(r.Failed()) }},
	{"running", func(r *spanRow) value { return flagValue(r.Running()) }},
	{"placeholder", func(r *spanRow) value { return flagValue(!r.IsRecorded()) }},
	{"inferred", func(r *spanRow) value { return flagValue(r.Inferred()) }},
}

// treeFields give a span's part in its trace.
var treeFields = []spanField{
	{"self_ms", func(r *spanRow) value { return millisecondsValue(r.timeline.SelfTime(r.Span)) }},
	{"time_share", func(r *spanRow) value { return numberValue(r.timeline.TimeShare(r.Span)) }},
	{"critical", func(r *spanRow) value { return flagValue(r.Duration() > 0 && r.timeline.OnCriticalPath(r.Span)) }},
	{"ancestor", func(r *spanRow) value { return flagValue(!r.selected) }},
}

// measureFields has a field for each of wording.ListedMeasures.
var measureFields = func() (fields []spanField) {
	for _, measure := range wording.ListedMeasures {
		key := measure.Row().Name
		if measure.Row().Quantity == field.Seconds {
			key += "_seconds"
		}
		fields = append(fields, spanField{key, func(r *spanRow) value { return r.measure(measure) }})
	}
	return fields
}()

// measure is null if the span lacks the measure.
func (r *spanRow) measure(measure field.Measure) value {
	amount := r.measures[measure]
	switch {
	case amount == 0:
		return value{}
	case measure.Row().Quantity == field.Seconds:
		return numberValue(toMicroseconds(float64(amount.Seconds())))
	case measure.Row().Quantity == field.Count:
		return wholeValue(amount.Count())
	}
	return textValue(r.Trace().Snapshot().Text(amount.Word()))
}

// spanFieldsNamed returns the fields that have some keys, in the order of the keys.
func spanFieldsNamed(keys ...string) []spanField {
	all := slices.Concat(identityFields, spendingFields, outcomeFields, optionalFields, treeFields)
	named := make([]spanField, len(keys))
	for i, key := range keys {
		named[i] = all[slices.IndexFunc(all, func(f spanField) bool { return f.key == key })]
	}
	return named
}

// writeJSON writes the members that every command gives a span.
func (r *spanRow) writeJSON(b *jsonwrite.Buffer) {
	r.writeFields(b, identityFields)
	r.writeFields(b, spendingFields)
	r.writeFields(b, outcomeFields)
	r.writeFieldsUnlessZero(b, optionalFields)
	r.writeFieldsUnlessZero(b, measureFields)
	if r.HasScores() {
		writeScores(b, r.Scores())
	}
}

// writeWithdrawnJSON is writeJSON for a span that no longer counts for anything.
func (r *spanRow) writeWithdrawnJSON(b *jsonwrite.Buffer) {
	r.writeFields(b, identityFields)
	for _, f := range spendingFields {
		b.Key(f.key).Int(0)
	}
	for _, f := range outcomeFields {
		b.Key(f.key).Null()
	}
}

func (r *spanRow) writeFields(b *jsonwrite.Buffer, fields []spanField) {
	for _, f := range fields {
		f.read(r).writeJSON(b.Key(f.key))
	}
}

func (r *spanRow) writeFieldsUnlessZero(b *jsonwrite.Buffer, fields []spanField) {
	for _, f := range fields {
		if v := f.read(r); !v.isZero() {
			v.writeJSON(b.Key(f.key))
		}
	}
}
