package report

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/chart"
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
	switch out.Form {
	case JSON:
		return writeJSON(out, s.json(out.Privacy))
	case CSV:
		return s.writeCSV(out)
	case Markdown:
		return s.writeMarkdown(out)
	default:
		return s.writeText(out)
	}
}

func (s Stats) writeText(out Output) error {
	lines, style := wording.StatsSummary(s.Stats), out.Style
	lines[0] = style.Paint(termtext.Strong, lines[0])
	if len(s.Groups) > 0 {
		lines = append(append(lines, ""), s.textTable(style, out.Privacy)...)
	}
	if s.Charts != nil {
		lines = append(lines, chartLines(s.Charts, style)...)
	}
	if len(s.Groups) > 0 {
		lines = append(lines, "")
		for _, note := range append([]string{wording.ShareNote(s.Stats)}, wording.StatsNotes(s.Stats)...) {
			lines = append(lines, style.Paint(termtext.Muted, termtext.Line(note)))
		}
	}
	_, err := io.WriteString(out, strings.Join(lines, "\n")+"\n")
	return err
}

func (s Stats) textTable(style termtext.Style, policy privacy.Policy) []string {
	room := 0
	if style.Width > 0 {
		keys := statsTable(s.Stats, policy, nil).widths(0)
		room = style.Width + len(columnGap)
		for _, width := range keys {
			room -= min(width, max(style.Width/4/len(keys), narrowestCut)) + len(columnGap)
		}
		room = max(room, 1)
	}
	columns, _ := FitColumns(StatsColumns(s.Stats, style.Width), withTotal(s.Stats), room, s.Order)
	return statsTable(s.Stats, policy, columns).Lines(style)
}

// writeMarkdown has whole numbers, plain seconds and no bars, and the shares of
// input and output that a report on tokens needs. It has no empty row.
func (s Stats) writeMarkdown(out Output) error {
	var columns []StatsColumn
	share := func(title string, of func(*stats.Group) float64) StatsColumn {
		return StatsColumn{Column: Column{Title: title, Right: true}, Cell: func(g *stats.Group) Cell {
			return Cell{Text: wording.If(g.Tokens() > 0, wording.Percent(of(g)))}
		}}
	}
	for _, column := range StatsColumns(s.Stats, 0) {
		switch column.Title {
		case "input":
			columns = append(columns, column.titled("input tokens"), share("input share", s.InputShare))
		case "output":
			columns = append(columns, column.titled("output tokens"), share("output share", s.OutputShare))
		case "hit":
			columns = append(columns, column.titled("cache hits"))
		case "written":
			columns = append(columns, column.titled("cache writes"))
		case "tok/s":
			columns = append(columns, column.titled("tokens/s"))
		case "share":
			columns = append(columns, column.titled("share of "+s.Measure().String()))
		case "time":
			column.Cell = func(g *stats.Group) Cell {
				return Cell{Text: wording.If(g.Latency.Sum > 0, wording.Decimal(g.Latency.Sum, 2))}
			}
			columns = append(columns, column.titled("seconds"))
		case "", "new", "spans":
			if column.Rank == 1 {
				columns = append(columns, column)
			}
		default:
			columns = append(columns, column)
		}
	}
	columns, _ = FitColumns(columns, withTotal(s.Stats), 0, s.Order)
	table := statsTable(s.Stats, out.Privacy, columns)
	table.Rows = slices.DeleteFunc(table.Rows, func(row []Cell) bool {
		return !slices.ContainsFunc(row[len(s.By.Keys()):], func(cell Cell) bool { return cell.Text != "" })
	})
	if err := table.Write(out); err != nil {
		return err
	}
	var text string
	for _, note := range wording.StatsNotes(s.Stats) {
		text += "\n" + markdownText(note) + "\n"
	}
	_, err := io.WriteString(out, text)
	return err
}

func (c StatsColumn) titled(title string) StatsColumn {
	c.Title = title
	return c
}

// TextFrame is the room that charts have in plain text.
func TextFrame(style termtext.Style) stats.Frame {
	const bins = 8
	return stats.Frame{Bins: bins, Points: textChartWidth(style) - chart.Margin, Zone: time.Local}
}

func textChartWidth(style termtext.Style) int {
	const widest = 72
	if style.Width == 0 {
		return widest
	}
	return min(max(style.Width, 2*chart.Margin), widest)
}

// chartLines stacks the charts that have a shape to show.
func chartLines(c *stats.Charts, style termtext.Style) (lines []string) {
	const height = 5
	width := textChartWidth(style)
	add := func(points int, policy chart.Chart) {
		if points > 1 && len(policy.Lines) > 0 {
			lines = append(append(lines, "", style.Paint(termtext.Strong, policy.Title)), policy.Lines...)
		}
	}
	add(len(c.Latency), chart.Latency(c, width*2/3, style.Paint))
	add(len(c.Series), chart.Series(c, width, height, style.Paint))
	add(len(c.Sizes), chart.Sizes(c, width, height, style.Paint))
	return lines
}
