package report

import (
	"cmp"
	"math"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Diff writes what changed between two sides with these names. The forms for people
// list at most limit steps, those that changed most; 0 is no limit.
func Diff(out Output, d *analysis.Diff, before, after string, limit int) error {
	return out.write(diffReport{Diff: d, beforeName: before, afterName: after, limit: cmp.Or(limit, math.MaxInt), policy: out.Privacy})
}

type diffReport struct {
	*analysis.Diff
	beforeName, afterName string
	limit                 int
	policy                privacy.Policy
}

func (d diffReport) Compose(p *document.Page) {
	p.Add(heading(2, termtext.Strong, overallChange(&d.Whole)), document.Facts{
		fact("before", dotted(termtext.Line(d.beforeName), wording.GrandTotal(d.Whole.Before.Totals))),
		fact("after", dotted(termtext.Line(d.afterName), wording.GrandTotal(d.Whole.After.Totals))),
	})
	addDoubts(p, d.doubts())
	d.addScores(p)
	d.addFirstDifference(p)
	for i, sentence := range append(d.sourceSentences(p), changeSentences(d.Diff)...) {
		if i == 0 {
			p.Add(document.Gap{})
		}
		p.Add(document.Paragraph(sentence))
	}
	p.Add(document.Gap{}, d.table())
}

// doubts returns those of both sides, each with the name of its side.
func (d diffReport) doubts() record.Doubts {
	var doubts record.Doubts
	add := func(side string, ofSide record.Doubts) {
		for _, doubt := range ofSide {
			doubt.Text = side + ": " + doubt.Text
			doubts = append(doubts, doubt)
		}
	}
	add("before", d.BeforeDoubts)
	add("after", d.AfterDoubts)
	return doubts
}

// table lists the steps as a tree, with their averages per trace before and after.
func (d diffReport) table() document.Table {
	table := document.Table{Columns: []document.Column{
		{Title: "Step, per trace", Shrinks: true},
		{Title: "Calls", Right: true, Rank: 2},
		{Title: "Input", Right: true},
		{Title: "Output", Right: true},
		{Title: "Cost", Right: true, Rank: 3},
		{Title: "Change", Right: true},
		{Title: "Time", Right: true, Rank: 1},
		{Title: "Because of", Rank: 4},
	}}
	steps, omitted := d.Notable(d.limit)
	for _, step := range steps {
		row := stepCells(stepName(step), step)
		table.Rows = append(table.Rows, append(row, document.Cell{Text: because(step)}))
	}
	if omitted > 0 {
		table.Add(termtext.Muted, "and "+wording.Count(omitted)+" more")
	}
	table.Rows = append(table.Rows, stepCells(document.Cell{Text: "Whole trace", Tone: termtext.Strong}, &d.Whole))
	return table
}

func stepName(step *analysis.Step) document.Cell {
	name := document.Cell{Text: step.Label(), Indent: min(step.Depth, document.MaxIndent)}
	if step.Added() || step.Gone() {
		name.Text += " (" + statusOf(step) + ")"
		name.Tone = termtext.Accent
	}
	if step.Position > 0 { // one run of the step above
		name.Indent++
		name.Tone = termtext.Muted
	}
	return name
}

// stepCells is a step's row, without its causes.
func stepCells(name document.Cell, step *analysis.Step) []document.Cell {
	count := func(sum func(model.Totals) int64) document.Cell {
		return beforeAndAfter(step, func(m analysis.StepSide) string {
			if m.Totals.Calls == 0 {
				return ""
			}
			return wording.Average(m.PerTrace(float64(sum(m.Totals))))
		})
	}
	return []document.Cell{
		name,
		count(func(t model.Totals) int64 { return int64(t.Calls) }),
		count(func(t model.Totals) int64 { return t.Input }),
		count(func(t model.Totals) int64 { return t.Output }),
		beforeAndAfter(step, averageCost),
		badgeCell(changeBadge(step)),
		beforeAndAfter(step, func(m analysis.StepSide) string { return wording.Duration(time.Duration(m.PerTrace(float64(m.Time)))) }),
	}
}

// beforeAndAfter gives a figure of both sides, or only once if they read the same.
func beforeAndAfter(step *analysis.Step, figure func(analysis.StepSide) string) document.Cell {
	return changeCell(figure(step.Before), figure(step.After))
}

func changeCell(before, after string) document.Cell {
	if before == after {
		return document.Cell{Text: before, Tone: termtext.Muted}
	}
	return document.Cell{Text: cmp.Or(before, "–") + " → " + cmp.Or(after, "–")}
}
