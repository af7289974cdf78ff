package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Draw draws the columns in at most width by height cells, with a line of marks if there are
// any, the calls' numbers and a legend.
func (s Stack) Draw(width, height int, paint Painter) Chart {
	const widestColumn = 8
	top := wording.Tokens(s.Top)
	indent := termtext.Spaces(termtext.Width(top) + axisWidth)
	room := max(width-len(indent), 1)
	columns := s.Columns(room)
	columnWidth := min(room/len(columns), widestColumn)

	below := s.linesBelow(columns, columnWidth, room, paint)
	rows := max(height-len(below), 1)
	cells := make([][]termtext.Badge, len(columns))
	for i, column := range columns {
		cells[i] = s.cellsOf(column.Call, rows)
	}
	chart := Chart{Title: s.Title}
	axis := top + " ┤"
	for row := rows - 1; row >= 0; row-- {
		empty := termtext.Badge{Text: " "}
		if s.IsWindow && row == rows-1 {
			empty = windowLine
		}
		line := make([]termtext.Badge, len(columns))
		for i := range columns {
			line[i] = cmp.Or(cells[i][row], empty)
			line[i].Text = strings.Repeat(line[i].Text, columnWidth)
		}
		chart.Lines = append(chart.Lines, paint(termtext.Muted, axis)+paintRuns(line, paint))
		axis = indent[axisWidth:] + " │"
	}
	for _, line := range below {
		chart.Lines = append(chart.Lines, indent+line)
	}
	return chart
}

// cellsOf returns a call's column from the bottom up. Each cell has the band that fills most of it.
func (s Stack) cellsOf(call, rows int) []termtext.Badge {
	cells := make([]termtext.Badge, rows)
	input := float64(s.Calls[call].Span.Usage().Input)
	filled := max(int(math.Round(input/float64(s.Top)*float64(rows))), 1)
	perCell := float64(s.Top) / float64(rows) // the same in every column, so that a band keeps its edges
	for row := range filled {
		from, to := float64(row)*perCell, float64(row+1)*perCell
		var start, most float64
		for _, band := range s.Bands {
			end := start + float64(band.Sizes[call])
			if inCell := min(end, to) - max(start, from); inCell > most {
				most = inCell
				cells[row] = band.Fill
			}
			start = end
		}
	}
	return cells
}

func (s Stack) linesBelow(columns []Column, columnWidth, room int, paint Painter) (lines []string) {
	if len(MarksOf(columns)) > 0 {
		signs := make([]termtext.Badge, len(columns))
		for i, column := range columns {
			if column.Mark != nil {
				signs[i] = column.Mark.Sign
			}
			signs[i].Text += termtext.Spaces(columnWidth - termtext.Width(signs[i].Text))
		}
		lines = append(lines, paintRuns(signs, paint))
	}
	lines = append(lines, termtext.Truncate(s.numbersLine(len(columns), columnWidth, room, paint), room))

	if s.NoLegend {
		return lines
	}
	used := room
	addKey := func(sign termtext.Badge, label string) {
		const gap = "  "
		label = termtext.Truncate(" "+label, room-1)
		key := paint(sign.Tone, sign.Text) + paint(termtext.Muted, label)
		used += len(gap) + 1 + termtext.Width(label)
		if used > room {
			lines = append(lines, key)
			used = 1 + termtext.Width(label)
		} else {
			lines[len(lines)-1] += gap + key
		}
	}
	for _, band := range s.Bands {
		addKey(band.Fill, band.Label)
	}
	for _, mark := range s.Signs(columns) {
		addKey(mark.Sign, mark.Label)
	}
	return lines
}

// Signs lists what a legend must explain besides the bands: the columns' marks, and the window's line.
func (s Stack) Signs(columns []Column) []Mark {
	signs := MarksOf(columns)
	if s.IsWindow {
		signs = append(signs, Mark{Sign: windowLine, Label: "window"})
	}
	return signs
}

// numbersLine labels the first and the last call, and points at the chosen one. A label that
// is in the pointer's way is left out.
func (s Stack) numbersLine(columns, columnWidth, room int, paint Painter) string {
	left, right := s.Ends()
	ends := Plot{Left: left, Right: right}.endLabels(room, columnWidth*columns)
	index := slices.IndexFunc(s.Calls, func(c contexts.Call) bool { return c.Number == s.Chosen })
	if index < 0 {
		return paint(termtext.Muted, ends)
	}
	column := ((index+1)*columns - 1) / len(s.Calls) // the inverse of the division in Columns
	start := column * columnWidth
	pointer := "▲ call " + wording.Count(s.Chosen)
	if start+termtext.Width(pointer) > room {
		pointer = "call " + wording.Count(s.Chosen) + " ▲"
		start = max(start+1-termtext.Width(pointer), 0)
	}
	before := termtext.Pad(wording.If(len(left) < start, left), start)
	rest := len(ends) - start - termtext.Width(pointer)
	after := wording.If(len(right) < rest, termtext.PadLeft(right, rest))
	return paint(termtext.Muted, before) + paint(termtext.Strong, pointer) + paint(termtext.Muted, after)
}

// paintRuns paints neighbours of one tone together, and leaves out the spaces at the end.
func paintRuns(cells []termtext.Badge, paint Painter) string {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1].Text) == "" {
		cells = cells[:len(cells)-1]
	}
	var line, run strings.Builder
	for i, cell := range cells {
		isLast := i == len(cells)-1
		if isLast {
			cell.Text = strings.TrimRight(cell.Text, " ")
		}
		run.WriteString(cell.Text)
		if isLast || cells[i+1].Tone != cell.Tone {
			line.WriteString(paint(cell.Tone, run.String()))
			run.Reset()
		}
	}
	return line.String()
}
