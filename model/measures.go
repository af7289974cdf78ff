package model

import (
	"github.com/tracewalk/tracewalk/internal/chunked"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// measureTable holds the measures of the spans that have any, a run of cells for each
// span. It only grows, so snapshots share it. Index 0 stands for no measures.
type measureTable struct{ cells chunked.Stable[measureCell] }

type measureCell struct {
	amount  record.Amount
	measure field.Measure
	last    bool // of its span
}

func newMeasureTable() *measureTable {
	t := new(measureTable)
	t.cells.Add(measureCell{last: true})
	return t
}

// add stores a span's measures, and returns the index of their first cell.
func (t *measureTable) add(measures *record.Measures) uint32 {
	if *measures == (record.Measures{}) {
		return 0
	}
	first := t.cells.Len()
	for measure, amount := range measures.All() {
		t.cells.Add(measureCell{amount: amount, measure: measure})
	}
	t.cells.At(t.cells.Len() - 1).last = true
	return first
}

func (t *measureTable) at(first uint32) (measures record.Measures) {
	for i := first; ; i++ {
		cell := t.cells.At(i)
		measures[cell.measure] = cell.amount
		if cell.last {
			return measures
		}
	}
}

// measuresOf returns the measures of a span, with those that other reports filled in.
func (v *view) measuresOf(t *tree, position int32) record.Measures {
	if t.nodes[position].role.has(roleFilled) {
		return t.fillAt(position).measures
	}
	return v.measures.at(v.entryOf(t, position).measures)
}
