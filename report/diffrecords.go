package report

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/wording"
)

func (d diffReport) WriteJSON(p *document.Page) {
	var whole jsonwrite.Buffer
	whole.BeginObject()
	writeComparison(&whole, &d.Whole)
	writeDoubts(&whole, d.doubts())
	d.writeScores(&whole)
	d.writeFirstDifference(&whole)
	d.writeSources(&whole)
	beginList(p, whole, "steps")
	steps := slices.Collect(d.All())
	p.EachRange(document.Divide(len(steps)), func(p *document.Page, r document.Range) {
		for i := r.From; i < r.To && !p.Failed(); i++ {
			b := beginItem(p, i == 0)
			writeStep(&b, steps[i])
			b.EndObject()
			p.PrintBytes(b)
		}
	})
	endDocument(p)
}

func writeStep(b *jsonwrite.Buffer, step *analysis.Step) {
	b.Key("path").Value(step.Path())
	writeUnlessZero(b, "position", wholeValue(step.Position))
	b.Key("status").Text(statusOf(step))
	writeComparison(b, step)
	unit := "dollars"
	if step.ByTokens() {
		unit = "tokens"
	}
	b.Key("causes").BeginArray()
	for _, cause := range step.Causes() {
		writeObject(b, []member{
			{"cause", textValue(cause.Driver.String())},
			{"change", numberValue(cause.Change)},
			{"unit", textValue(unit)},
		})
	}
	b.EndArray()
}

// writeComparison writes both sides of a step, and the change between them.
func writeComparison(b *jsonwrite.Buffer, step *analysis.Step) {
	writeSide(b.Key("before"), step.Before)
	writeSide(b.Key("after"), step.After)
	writeMembers(b, changeMembers(step)...)
}

func writeSide(b *jsonwrite.Buffer, side analysis.StepSide) {
	b.BeginObject()
	writeMembers(b, totalsMembers(side.Totals)...)
	b.Key("duration_ms").Float(wording.Milliseconds(side.Time))
	b.Key("models").BeginArray()
	for _, name := range side.Models {
		b.Text(name)
	}
	b.EndArray()
	b.EndObject()
}

// changeMembers are the changes per trace.
func changeMembers(step *analysis.Step) []member {
	return []member{
		{"cost_change", numberValue(step.CostChange())},
		{"token_change", numberValue(step.TokenChange())},
		{"call_change", numberValue(step.CallChange())},
		{"duration_change_ms", millisecondsValue(step.TimeChange())},
	}
}

// Records has a row for each step.
func (d diffReport) Records() document.Records {
	return document.Records{Titles: keysOf(stepMembers(&d.Whole)), Rows: func(p *document.Page, write document.RowWriter) {
		for step := range d.All() {
			write(p, appendCells(nil, stepMembers(step)))
		}
	}}
}

func stepMembers(step *analysis.Step) []member {
	var position value
	if step.Position > 0 {
		position = wholeValue(step.Position)
	}
	return slices.Concat(
		[]member{{"path", textValue(strings.Join(step.Path(), " / "))}, {"position", position}, {"status", textValue(statusOf(step))}},
		changeMembers(step),
		[]member{{"because", textValue(because(step))}},
		averageMembers("before_", step.Before),
		averageMembers("after_", step.After),
	)
}

// averageMembers are one side's figures per trace.
func averageMembers(prefix string, side analysis.StepSide) []member {
	average := func(key string, sum float64) member { return member{prefix + key, numberValue(side.PerTrace(sum))} }
	return []member{
		average("calls", float64(side.Totals.Calls)),
		average("input_tokens", float64(side.Totals.Input)),
		average("output_tokens", float64(side.Totals.Output)),
		average("cost", side.Totals.Cost),
		average("unpriced_calls", float64(side.Totals.Unpriced)),
		average("duration_ms", wording.Milliseconds(side.Time)),
	}
}
