package html

import (
	"slices"

	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Histogram is a table with a bar for each bin.
func (d drawer) Histogram(p *document.Page, histogram document.Histogram) {
	most := 1
	for _, bin := range histogram.Bins {
		most = max(most, bin.Count)
	}
	t := document.Table{Columns: []document.Column{{Title: histogram.Title}, {Right: true}, {Bar: true}}}
	for _, bin := range histogram.Bins {
		t.Rows = append(t.Rows, []document.Cell{
			{Text: bin.Label}, {Text: wording.Count(bin.Count)}, {Share: float64(bin.Count) / float64(most)},
		})
	}
	d.Table(p, t)
}

// columnChart is a row of columns on an axis.
type columnChart struct {
	Title, Top, Left, Right string
	Columns                 []column
	// HasLimit draws a line at the top.
	HasLimit bool
	// Bands and Marks are the legend.
	Bands []termtext.Badge
	Marks []chart.Mark
}

// column is a stack of parts, from the bottom up.
type column struct {
	Parts []part
	Mark  termtext.Badge // stands below it
	Hint  string         // shows under the pointer
}

type part struct {
	Height float64 // 1 is that of the chart
	Tone   termtext.Tone
}

func (drawer) Plot(p *document.Page, plot document.Plot) {
	if len(plot.Values) == 0 || slices.Max(plot.Values) == 0 {
		return
	}
	highest := slices.Max(plot.Values)
	figure := columnChart{Title: plot.Title, Top: plot.Top, Left: plot.Left, Right: plot.Right}
	for _, value := range plot.Values {
		figure.Columns = append(figure.Columns, column{Parts: []part{{value / highest, plot.Tone}}})
	}
	draw(p, "columns", figure)
}

func (drawer) Stack(p *document.Page, stack document.Stack) {
	const mostColumns = 240
	columns := stack.Columns(mostColumns)
	figure := columnChart{Title: stack.Title, Top: wording.Tokens(stack.Top), HasLimit: stack.IsWindow, Marks: chart.MarksOf(columns)}
	figure.Top += wording.If(stack.IsWindow, ", the model's window")
	figure.Left, figure.Right = stack.Ends()
	for _, band := range stack.Bands {
		figure.Bands = append(figure.Bands, termtext.Badge{Text: band.Label, Tone: band.Fill.Tone})
	}
	for _, each := range columns {
		call := stack.Calls[each.Call]
		c := column{Hint: "call " + wording.Count(call.Number) + ": " + wording.Count(call.Span.Usage().Input) + " tokens"}
		if each.Mark != nil {
			c.Mark = each.Mark.Sign
		}
		for _, band := range stack.Bands {
			if size := band.Sizes[each.Call]; size > 0 {
				c.Parts = append(c.Parts, part{float64(size) / float64(stack.Top), band.Fill.Tone})
				c.Hint += "\n" + band.Label + ": " + wording.Count(size)
			}
		}
		figure.Columns = append(figure.Columns, c)
	}
	draw(p, "columns", figure)
}
