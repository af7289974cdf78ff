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

// Stack is a context call by call, with each call's input divided into bands.
type Stack struct {
	Title string
	// Bands go from the bottom up.
	Bands []Band
	Calls []contexts.Call
	// Top is the tokens at the top of the chart, and IsWindow says that this is the model's window.
	Top      int64
	IsWindow bool
	// Chosen is the Number of a call for Draw to point at, or 0.
	Chosen int
	// NoLegend has Draw leave the legend to its caller.
	NoLegend bool
}

// Band is a group of sources, or all those that have no band of their own.
type Band struct {
	Label string
	// Group is its index among the groups, or -1 for the rest.
	Group int
	// Fill draws it in a terminal, so that colour is not needed.
	Fill  termtext.Badge
	Sizes []int64 // for each call
}

var (
	bandFills = []termtext.Badge{
		{Text: "█", Tone: termtext.Accent}, {Text: "▓", Tone: termtext.Warning},
		{Text: "▒", Tone: termtext.Good}, {Text: "░", Tone: termtext.Plain},
	}
	windowLine = termtext.Badge{Text: "╌", Tone: termtext.Error}
	restFill   = termtext.Badge{Text: "·", Tone: termtext.Muted}
)

// Mark is something that happened at a call.
type Mark struct {
	Sign  termtext.Badge
	Label string
	isAt  func(contexts.Call) bool
}

// marks has first the one that shows where a column has several.
var marks = []Mark{
	{termtext.Badge{Text: wording.SignCompaction, Tone: termtext.Strong}, "compaction",
		func(c contexts.Call) bool { return c.Cut == contexts.Compaction }},
	{termtext.Badge{Text: wording.SignCacheLoss, Tone: termtext.Error}, "cache lost",
		func(c contexts.Call) bool { return c.Loss != nil }},
	{termtext.Badge{Text: wording.SignTrim, Tone: termtext.Muted}, "trim",
		func(c contexts.Call) bool { return c.Cut == contexts.Trim }},
}

// StackOf gives the first few of a context's groups a band each. It takes time in proportion to
// the calls and sources, so a view should keep the result.
func StackOf(c *contexts.Context, groups []contexts.Group, words wording.ContextWords) Stack {
	s := Stack{Title: "Input of each call, " + wording.PeakLine(c), Calls: c.Series, Top: c.Peak}
	if c.Window > 0 && c.Peak*2 >= c.Window { // or else the columns would be too low to read
		s.Top = c.Window
		s.IsWindow = true
	}
	var rest []*contexts.Source
	for i := range groups {
		g := &groups[i]
		if i < len(bandFills) {
			s.Bands = append(s.Bands, Band{Label: words.GroupNoun(g), Group: i, Fill: bandFills[i], Sizes: c.Sizes(g.Sources...)})
		} else {
			rest = append(rest, g.Sources...)
		}
	}
	firstCall := func(b Band) int { return slices.IndexFunc(b.Sizes, func(size int64) bool { return size > 0 }) }
	slices.SortStableFunc(s.Bands, func(x, y Band) int { return cmp.Compare(firstCall(x), firstCall(y)) })
	if len(rest) > 0 {
		s.Bands = append(s.Bands, Band{Label: "the rest", Group: -1, Fill: restFill, Sizes: c.Sizes(rest...)})
	}
	return s
}

// FillOf returns the fill of the band that StackOf gives to the group with an index.
func FillOf(group int) termtext.Badge {
	if group < len(bandFills) {
		return bandFills[group]
	}
	return restFill
}

// Column stands for one or more calls in a row.
type Column struct {
	// Call is the index of the one with the most input, whose bands are drawn.
	Call int
	// Mark is nil if nothing happened at any of them.
	Mark *Mark
}

// Columns divides the calls among at most so many columns.
func (s Stack) Columns(most int) []Column {
	columns := make([]Column, min(len(s.Calls), most))
	for i := range columns {
		from := i * len(s.Calls) / len(columns)
		calls := s.Calls[from : (i+1)*len(s.Calls)/len(columns)]
		var largest uint32
		for offset, call := range calls {
			if input := call.Span.Usage().Input; input > largest {
				largest = input
				columns[i].Call = from + offset
			}
		}
		if m := slices.IndexFunc(marks, func(m Mark) bool { return slices.ContainsFunc(calls, m.isAt) }); m >= 0 {
			columns[i].Mark = &marks[m]
		}
	}
	return columns
}

// MarksOf lists the kinds of mark that some columns have.
func MarksOf(columns []Column) (shown []Mark) {
	for i := range marks {
		if slices.ContainsFunc(columns, func(c Column) bool { return c.Mark == &marks[i] }) {
			shown = append(shown, marks[i])
		}
	}
	return shown
}

// Ends label the first and the last call.
func (s Stack) Ends() (left, right string) {
	return "call " + wording.Count(s.Calls[0].Number), wording.Count(s.Calls[len(s.Calls)-1].Number)
}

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
