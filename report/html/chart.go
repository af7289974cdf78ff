package html

import (
	"slices"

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
}

// column is a stack of parts, from the bottom up.
type column struct {
	Parts []part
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
	chart := columnChart{Title: plot.Title, Top: plot.Top, Left: plot.Left, Right: plot.Right}
	for _, value := range plot.Values {
		chart.Columns = append(chart.Columns, column{Parts: []part{{value / highest, plot.Tone}}})
	}
	draw(p, "columns", chart)
}
