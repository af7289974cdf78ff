package report

import (
	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/document"
)

// A JSON document whose lists may be too long to hold is written as it is made, with
// each item of a list on its own line.

// listEnd closes such a list, and the object whose last member it is.
const listEnd = "\n]}"

// beginItem returns a buffer that holds the beginning of a list's next item: an open object.
func beginItem(p *document.Page, isFirst bool) jsonwrite.Buffer {
	b := jsonwrite.Buffer(p.AvailableBuffer())
	if !isFirst {
		b.Append(",")
	}
	b.Append("\n")
	b.BeginObject()
	return b
}

// beginList writes the object that is open in b, up to the start of its last member: a list.
func beginList(p *document.Page, b jsonwrite.Buffer, key string) {
	b.Key(key).BeginArray()
	p.PrintBytes(b)
}

// endDocument closes the outermost list. Output that has failed is left visibly incomplete.
func endDocument(p *document.Page) {
	if !p.Failed() {
		p.Line(listEnd)
	}
}

// printIndented writes a whole document that is short enough to hold.
func printIndented(p *document.Page, b jsonwrite.Buffer) {
	text, err := b.Indented()
	p.Fail(err)
	p.PrintBytes(text)
}

// beginTraces begins a document that has totals, doubts and a list of traces.
func beginTraces(p *document.Page, totals model.Totals, doubts record.Doubts) {
	var b jsonwrite.Buffer
	b.BeginObject()
	writeObject(b.Key("totals"), totalsMembers(totals))
	writeDoubts(&b, doubts)
	beginList(p, b, "traces")
}

// writeTrace writes the members that every command gives a trace.
func writeTrace(b *jsonwrite.Buffer, trace model.Trace) {
	b.Key("id").Text(trace.ID())
	writeUnlessZero(b, "start", timeValue(trace.Start()))
	writeUnlessZero(b, "duration_ms", millisecondsValue(trace.Duration()))
	writeObject(b.Key("totals"), totalsMembers(trace.Totals()))
	if trace.ScoreCount() > 0 {
		writeScores(b, trace.Scores())
	}
}

// totalsMembers is model.Totals as every command gives it.
func totalsMembers(t model.Totals) []member {
	return []member{
		{"traces", wholeValue(t.Traces)},
		{"spans", wholeValue(t.Spans)},
		{"model_calls", wholeValue(t.Calls)},
		{"input_tokens", wholeValue(t.Input)},
		{"output_tokens", wholeValue(t.Output)},
		{"cache_read_tokens", wholeValue(t.CacheRead)},
		{"cache_write_tokens", wholeValue(t.CacheWrite)},
		{"reasoning_tokens", wholeValue(t.Reasoning)},
		{"cost", numberValue(t.Cost)},
		{"unpriced_calls", wholeValue(t.Unpriced)},
		{"local_calls", wholeValue(t.Local)},
		{"errors", wholeValue(t.Errors)},
		{"truncated", wholeValue(t.Truncated)},
		{"filtered", wholeValue(t.Filtered)},
	}
}
