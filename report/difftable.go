package report

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// diffTable lists the steps as a tree, with their averages per trace before and
// after. With more than limit steps it keeps those that changed most; 0 is no limit.
func diffTable(d *analysis.Diff, limit int, form Form) *Table {
	table := &Table{Columns: []Column{
		{Title: "Step, per trace", Shrinks: true}, {Title: "Calls", Right: true, Spare: 2},
		{Title: "Input", Right: true}, {Title: "Output", Right: true},
		{Title: "Cost", Right: true, Spare: 3}, {Title: "Change", Right: true}, {Title: "Time", Right: true, Spare: 1},
		{Title: "Because of", Spare: 4},
	}}
	indent := "  "
	if form == Markdown {
		indent = "· "
	}
	if limit == 0 {
		limit = math.MaxInt
	}
	steps, omitted := d.Notable(limit)
	for _, step := range steps {
		name := Cell{strings.Repeat(indent, min(step.Depth, deepestIndent)) + step.Label(), termtext.Plain}
		if step.Added() || step.Gone() {
			name = Cell{name.Text + " (" + statusOf(step) + ")", termtext.Accent}
		}
		if step.Position > 0 {
			name = Cell{indent + name.Text, termtext.Muted}
		}
		table.Rows = append(table.Rows, diffRow(name, step))
	}
	if omitted > 0 {
		table.AddToned(termtext.Muted, "and "+wording.Count(omitted)+" more")
	}
	total := diffRow(Cell{"Whole trace", termtext.Strong}, &d.Whole)
	table.Rows = append(table.Rows, total[:len(total)-1])
	return table
}

func diffRow(name Cell, step *analysis.Step) []Cell {
	pair := func(write func(analysis.Measure) string) Cell {
		sides := []string{write(step.Before), write(step.After)}
		if sides[0] == sides[1] {
			return Cell{sides[0], termtext.Muted}
		}
		if blank := slices.Index(sides, ""); blank >= 0 {
			sides[blank] = "–"
		}
		return Cell{Text: sides[0] + " → " + sides[1]}
	}
	count := func(sum func(analysis.Measure) int64) Cell {
		return pair(func(m analysis.Measure) string {
			if m.Totals.Calls == 0 {
				return ""
			}
			return wording.Average(m.PerTrace(float64(sum(m))))
		})
	}
	return []Cell{
		name,
		count(func(m analysis.Measure) int64 { return int64(m.Totals.Calls) }),
		count(func(m analysis.Measure) int64 { return m.Totals.Input }),
		count(func(m analysis.Measure) int64 { return m.Totals.Output }),
		pair(averageCost),
		Cell(changeBadge(step)),
		pair(func(m analysis.Measure) string { return wording.Duration(time.Duration(m.PerTrace(float64(m.Time)))) }),
		{Text: because(step)},
	}
}

func because(step *analysis.Step) string {
	causes := step.MainCauses()
	switch runs := step.After.PerTrace(float64(step.After.Runs)) - step.Before.PerTrace(float64(step.Before.Runs)); {
	case step.Added(), step.Gone():
		return ""
	case len(causes) == 0 && math.Abs(runs) >= 0.05:
		return "runs " + wording.Average(step.Before.PerTrace(float64(step.Before.Runs))) + " → " + wording.Average(step.After.PerTrace(float64(step.After.Runs))) + " times"
	}
	words := make([]string, len(causes))
	for i, cause := range causes {
		words[i] = causeWords(step, cause)
	}
	return strings.Join(words, ", ")
}
