package report

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Stats is what the stats command prints.
type Stats struct {
	*stats.Stats
	Charts  *stats.Charts // nil to leave them out
	Skipped int           // records that could not be read
}

// Write writes the stats in any form.
func (s Stats) Write(out Output) error {
	return out.write(statsReport{Stats: s.Masked(out.Mask()), charts: s.Charts, skipped: s.Skipped, policy: out.Privacy})
}

type statsReport struct {
	*stats.Stats
	charts  *stats.Charts
	skipped int
	policy  privacy.Policy
}

func (s statsReport) Compose(p *document.Page) {
	medium := p.Medium()
	p.Add(document.Summary(wording.StatsSummary(s.Stats)))
	addDoubts(p, s.Doubts)
	// With no groups the summary says it all, but a report for others always has its table.
	hasTable := len(s.Groups) > 0 || medium.Audience == document.Others
	if hasTable {
		p.Add(document.Gap{}, s.breakdown(medium))
	}
	s.addNumbers(p)
	if s.charts != nil {
		addCharts(p, s.charts)
	}
	if hasTable {
		p.Add(document.Gap{}, document.Notes{Legend: wording.ShareNote(s.Stats), Texts: wording.StatsNotes(s.Stats)})
	}
}

// addCharts adds the charts that have a shape to show, which takes two values.
func addCharts(p *document.Page, c *stats.Charts) {
	if histogram := chart.LatencyOf(c); len(histogram.Bins) > 1 {
		p.Add(document.Histogram{Histogram: histogram})
	}
	for _, plot := range []chart.Plot{chart.SeriesOf(c), chart.SizesOf(c)} {
		if len(plot.Values) > 1 {
			p.Add(document.Plot{Plot: plot})
		}
	}
}

// breakdown has a row for each group and one for the total.
func (s statsReport) breakdown(medium document.Medium) document.Breakdown {
	keys := KeyTitles(s.Stats)
	names := NewGroupNames(s.Stats)
	figures := slices.Concat(names.SessionColumns(), statsColumns(s.Stats, medium))
	b := document.Breakdown{Keys: len(keys)}
	for _, key := range keys {
		b.Columns = append(b.Columns, document.Column{Title: key, Shrinks: true})
	}
	for _, figure := range figures {
		column := figure.Column
		column.Rank = figure.rankWhenSortedBy(s.Order)
		b.Columns = append(b.Columns, column)
	}
	for _, g := range s.Shown() {
		b.Rows = append(b.Rows, statsRow(g, names.Of(g, s.policy), figures))
	}
	total := statsRow(&s.Total, make([]string, len(keys)), figures)
	total[0].Text = "total"
	for i := range total {
		total[i].Tone = termtext.Strong
	}
	b.Rows = append(b.Rows, total)
	return b
}

func statsRow(g *stats.Group, names []string, figures []StatsColumn) []document.Cell {
	row := make([]document.Cell, len(names), len(names)+len(figures))
	for i, value := range g.Values {
		row[i].Text = names[i]
		if value.Text == "" {
			row[i].Tone = termtext.Muted
		}
	}
	for _, figure := range figures {
		row = append(row, figure.Cell(g))
	}
	return row
}

// KeyTitles are the titles of the keys' columns. That of a time names the zone.
func KeyTitles(s *stats.Stats) []string {
	titles := s.By.Keys()
	for i := range titles {
		if s.By.IsTime(i) && s.Latest != 0 {
			titles[i] += " (" + wording.Zone(s.Latest) + ")"
		}
	}
	return titles
}
