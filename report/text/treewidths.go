package text

import (
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/report/columns"
	"github.com/tracewalk/tracewalk/report/document"
)

// The widths of a waterfall.
const (
	narrowestBar = 8
	widestBar    = 40
	pipedBar     = 20
)

// treeWidths are the widths of a tree's columns. That of the label includes its indent.
type treeWidths struct {
	label, outcome int
	figures        []int
	bar            int
}

// measure returns the widths that some rows need.
func (t *treeDrawer) measure(rows *treeRows) treeWidths {
	widths := treeWidths{figures: make([]int, len(t.Figures))}
	for i := range rows.rows {
		row := &rows.rows[i]
		widths.label = max(widths.label, row.leadWidth()+row.labelWidth)
		widths.outcome = max(widths.outcome, row.outcomeWidth)
		for column, figure := range t.figuresOf(rows, i) {
			widths.figures[column] = max(widths.figures[column], utf8.RuneCountInString(figure))
		}
	}
	return widths
}

// widest returns the greatest width of each column.
func widest(measured []treeWidths) treeWidths {
	all := treeWidths{figures: make([]int, len(measured[0].figures))}
	for _, widths := range measured {
		all.label = max(all.label, widths.label)
		all.outcome = max(all.outcome, widths.outcome)
		for column, width := range widths.figures {
			all.figures[column] = max(all.figures[column], width)
		}
	}
	return all
}

// fit shares out the line. A figure is left out only if that makes room for the waterfall.
func (t *treeDrawer) fit(needed treeWidths) treeWidths {
	needed.label = min(needed.label, document.MaxLabelWidth)
	if t.Width == 0 {
		if t.HasWaterfall {
			needed.bar = pipedBar
		}
		return needed
	}
	if t.HasWaterfall {
		if fitted := t.fitColumns(needed, true); fitted.bar > 0 {
			return fitted
		}
	}
	return t.fitColumns(needed, false)
}

func (t *treeDrawer) fitColumns(needed treeWidths, withBar bool) treeWidths {
	const (
		label = iota
		outcome
		bar
		firstFigure
	)
	const barRank = 1
	wanted := make([]columns.Column, firstFigure, firstFigure+len(t.Figures))
	wanted[label] = columns.Column{Width: max(needed.label, 1), Least: readableName}
	wanted[outcome] = columns.Column{Width: needed.outcome}
	if withBar {
		wanted[bar] = columns.Column{Width: narrowestBar, Most: widestBar, Rank: barRank}
	}
	for i, figure := range t.Figures {
		column := columns.Column{Width: needed.figures[i]}
		if withBar && figure.Rank > 0 {
			column.Rank = barRank + figure.Rank
		}
		wanted = append(wanted, column)
	}
	widths := columns.Line{Width: t.Width, Gap: len(columnGap)}.Fit(wanted)
	return treeWidths{label: widths[label], outcome: widths[outcome], bar: widths[bar], figures: widths[firstFigure:]}
}
