package redact

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/wording"
)

// lineWriter redacts flat JSON lines key by key. Where a value that must go bears on how
// its line is read, it writes a safe one that has the same effect.
type lineWriter struct {
	redactor
	symbols *record.Symbols
	out     jsonwrite.Buffer
	scratch []byte

	lineState
}

// lineState is what a lineWriter knows of the line that it is writing.
type lineState struct {
	record  *record.Record // what was read from the line
	line    *fastjson.Value
	portion portion
	// The meanings and measures that the copy has a value for.
	written         [field.Meanings]bool
	writtenMeasures [field.MeasureCount]bool
	// countsInDoubt says that a dropped value may have borne on the counts.
	countsInDoubt bool
	// hasCost says that the line gives a cost. Even one of zero can bear on the price.
	hasCost bool
	// repeated has the values of the user's own keys under the keys that --field gave for them,
	// so that the copy reads the same without it.
	repeated jsonwrite.Buffer
}

func (w *lineWriter) writeLine(r *record.Record, line *fastjson.Value, p portion, added additions) {
	start := len(w.out)
	w.beginLine(r, line, p)
	if p == wholeLine {
		hasCounts := w.written[field.InputTokens] || w.written[field.OutputTokens] || w.written[field.TotalTokens]
		if w.countsInDoubt || r.Usage.Tokens() != 0 && !hasCounts {
			w.out = w.out[:start]
			w.beginRestatedLine(r, line)
		} else if r.Flags.Has(record.NoCacheRead) && !w.written[field.CacheRead] {
			w.out.Key(cacheReadKey).Int(0) // it was inside the reply
		}
		if !w.written[field.Finish] {
			w.writeText("finish_reason", r.Finish.String()) // it was inside the reply
		}
		w.writeMissingMeasures()
	}
	hasOnlyStart := r.Start != 0 && r.End == 0 && !r.Flags.Has(record.Anonymous)
	if hasOnlyStart && !w.written[field.Start] && !w.written[field.End] {
		// A value that has been dropped marked the line's time as a start.
		w.writeText("start_time", wording.MachineTime(r.Start))
	}
	if w.changesID(w.out[start:]) {
		w.count(field.NewIDKey, Added)
		w.out.Key(field.NewIDKey).Append("true")
	}
	// These come last, which is where a reader leaves them out of the line's identity.
	for key, value := range w.attributesOf(added) {
		w.writeText(key, value)
	}
	w.out.Append("}\n")
}

// changesID reports whether a reader takes the line for another span than its original, given
// what has been written of it, up to its closing brace.
func (w *lineWriter) changesID(written []byte) bool {
	r := w.record
	if r.Flags.Has(record.KeyedID) {
		return true // it is a copy already
	}
	if w.mask.Symbol(w.symbols, field.TraceID, r.Trace) != w.symbols.Text(r.Trace) {
		return true
	}
	if !r.Flags.Has(record.Anonymous) {
		return false
	}
	if !r.Flags.Has(record.HashesText) {
		return w.mask.HidesID(w.symbols, r)
	}
	w.scratch = jsontree.Append(w.scratch[:0], w.line)
	return !bytes.Equal(bytes.TrimSuffix(w.scratch, []byte("}")), written)
}

// beginLine writes a line's members, and leaves its object open.
func (w *lineWriter) beginLine(r *record.Record, line *fastjson.Value, p portion) {
	w.lineState = lineState{record: r, line: line, portion: p}
	w.out.BeginObject()
	w.writeMembers("", line)
	if len(w.repeated) > 0 {
		w.out.Raw(string(w.repeated))
	}
}

// beginRestatedLine is beginLine a second time, with the counts as they were read in
// place of those that the line gives.
func (w *lineWriter) beginRestatedLine(r *record.Record, line *fastjson.Value) {
	tally := w.tally
	w.tally = nil // the values have been counted
	w.beginLine(r, line, withoutCounts)
	w.tally = tally

	if !w.written[field.Model] {
		w.writeText("gen_ai.response.model", w.mask.Symbol(w.symbols, field.Model, r.Model))
	}
	if !w.written[field.Provider] {
		w.writeText("gen_ai.provider.name", w.mask.Symbol(w.symbols, field.Provider, r.Provider))
	}
	for key, count := range counts(r) {
		w.out.Key(key).Int(int64(count))
	}
	if r.Cost != 0 || w.hasCost {
		w.out.Key(costKey)
		w.out = strconv.AppendFloat(w.out, r.Cost, 'g', -1, 64)
	}
}

// writeMissingMeasures writes the measures that were read from a value which has been dropped.
func (w *lineWriter) writeMissingMeasures() {
	for measure, amount := range w.record.Measures.All() {
		if w.writtenMeasures[measure] {
			continue
		}
		w.out.Key(measure.Key())
		switch measure.Row().Quantity {
		case field.Seconds:
			w.out = strconv.AppendFloat(w.out, float64(amount.Seconds()), 'g', -1, 32)
		case field.Count:
			w.out.Int(int64(amount.Count()))
		case field.Word:
			w.out.Text(w.mask.Symbol(w.symbols, field.Measured, amount.Word()))
		}
	}
}

func (w *lineWriter) writeText(key, text string) {
	if text != "" {
		w.out.Key(key).Text(text)
	}
}

func (w *lineWriter) writeMembers(prefix string, object *fastjson.Value) {
	object.GetObject().Visit(func(name []byte, v *fastjson.Value) {
		start := len(w.out)
		w.out.EscapedKey(bytestring.View(name))
		if !w.writeValue(prefix+bytestring.View(name), v) {
			w.out = w.out[:start]
		}
	})
}

// writeValue writes a member's value, or returns false if nothing of it may be passed on.
func (w *lineWriter) writeValue(path string, v *fastjson.Value) bool {
	key := w.lookUp(path)
	m := key.Meaning
	isSpending := m.IsCount() || m.IsCost() || m == field.Measured || m == field.Finish
	isRewritten := path == field.SpanDoubtsKey || path == field.InputDoubtsKey || path == field.NewIDKey
	w.hasCost = w.hasCost || m.IsCost() && v.Type() != fastjson.TypeNull
	mappedTo := field.MappedTo(path)
	isMisleading := mappedTo == field.Nothing && !w.policy.Keeps(path)
	if isRewritten || isMisleading || isSpending && w.portion == withoutCounts {
		return false
	}
	if v.Type() == fastjson.TypeObject && !m.IsContent() {
		w.countsInDoubt = w.countsInDoubt || mappedTo != ""
		return w.writeObject(path, m, v)
	}
	a := w.attribute(path, v)
	value, fate := key.judge(a)
	if fate == Dropped || fate == Replaced || a.Value == "" {
		value, fate = w.substitute(m, a)
	}
	w.count(path, fate)
	start := len(w.out)
	switch {
	case fate == Dropped:
		if key.Handling != field.NoHandling && key.Handling != field.Reply && key.Handling != field.ToolRequest {
			w.countsInDoubt = true
		}
		return false
	case fate != Kept, v.Type() == fastjson.TypeString:
		w.out.Text(value)
	case a.Type == field.JSON, a.Type == field.Number && !json.Valid(w.scratch):
		w.out.Value(json.RawMessage(value)) // which turns Python's NaN into null
	default:
		w.out.Raw(cmp.Or(value, "null"))
	}
	if mappedTo != "" && mappedTo != field.Nothing && !w.line.Exists(mappedTo) {
		w.repeated.EscapedKey(mappedTo).Append(string(w.out[start:]))
	}
	if value != "" {
		w.written[m] = true
		if m == field.Measured {
			w.writtenMeasures[key.Measure] = true
		}
	}
	return true
}

// writeObject is writeValue for an object. An error of which nothing is left stays an error.
func (w *lineWriter) writeObject(path string, m field.Meaning, v *fastjson.Value) bool {
	start := len(w.out)
	w.out.BeginObject()
	w.writeMembers(path+".", v)
	switch {
	case len(w.out) > start+len("{"):
		w.out.EndObject()
	case m == field.Error && v.GetObject().Len() > 0 && w.record.Flags.Has(record.Failed):
		w.out = w.out[:start]
		w.out.Text("error")
	default:
		return false
	}
	return true
}

// attribute returns a value as the reader saw it. It lasts until the next call.
func (w *lineWriter) attribute(path string, v *fastjson.Value) record.Attribute {
	a := record.Attribute{Key: path, Type: field.JSON}
	switch v.Type() {
	case fastjson.TypeNull:
		return record.Attribute{Key: path}
	case fastjson.TypeString:
		return record.Attribute{Key: path, Value: bytestring.View(v.GetStringBytes())}
	case fastjson.TypeNumber:
		a.Type = field.Number
	case fastjson.TypeTrue, fastjson.TypeFalse:
		a.Type = field.Bool
	}
	w.scratch = jsontree.Append(w.scratch[:0], v)
	a.Value = bytestring.View(w.scratch)
	return a
}
