package chart

import (
	"cmp"
	"slices"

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
