package report

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/stats"
)

// Painter colours safe text. Style.Paint is one.
type Painter func(Tone, string) string

// A Chart is a title and some lines to go under it. It has no lines if there is nothing to draw.
type Chart struct {
	Title string
	Lines []string
}

// ChartMargin is the cells that a chart of columns needs beside them.
const ChartMargin = 9

// LatencyChart draws a histogram with a line for each bin, at most width cells wide.
func LatencyChart(c *stats.Charts, width int, paint Painter) Chart {
	chart := Chart{Title: "latency of spans"}
	if c.OfCalls {
		chart.Title = "latency of calls"
	}
	most, labelWidth := 0, 0
	labels := make([]string, len(c.Latency))
	for i, bin := range c.Latency {
		if labels[i] = roundTime(bin.From) + "–" + roundTime(bin.To); bin.To == math.MaxInt64 {
			labels[i] = "≥" + roundTime(bin.From)
		}
		most, labelWidth = max(most, bin.Count), max(labelWidth, Width(labels[i]))
	}
	room := max(width-labelWidth-len(Tokens(most))-3, 1)
	for i, bin := range c.Latency {
		bar := paint(Accent, Bar(float64(bin.Count)/float64(most), room))
		chart.Lines = append(chart.Lines, paint(Muted, PadLeft(labels[i], labelWidth)+" │")+bar+when(bin.Count > 0, " "+Tokens(bin.Count)))
	}
	return chart
}

// SeriesChart draws cost, tokens or spans over time, in at most width by height cells.
func SeriesChart(c *stats.Charts, width, height int, paint Painter) Chart {
	if len(c.Series) == 0 {
		return Chart{Title: c.Measure.String() + " over time"}
	}
	values := make([]float64, len(c.Series))
	for i := range c.Series {
		values[i] = c.Measure.Of(&c.Series[i].Totals)
	}
	top := Tokens(int64(slices.Max(values)))
	if c.Measure == stats.ByCost {
		top = Dollars(slices.Max(values))
	}
	first, last := c.Series[0].Start, c.Series[len(c.Series)-1].Start+int64(c.Step)
	layout := "15:04"
	switch {
	case c.Step >= 24*time.Hour:
		layout, last = "Jan 02", c.Series[len(c.Series)-1].Start
	case c.Step < time.Minute:
		layout = time.TimeOnly
	case last-first > int64(24*time.Hour):
		layout = "Jan 02 15h"
	}
	title := c.Measure.String() + " per " + roundTime(c.Step) + " (" + Zone(first) + ")"
	return Chart{title, plot(values, top, local(first, layout), local(last, layout), width, height, Good, paint)}
}

// SizesChart draws the input of one call after another, in at most width by height cells.
func SizesChart(c *stats.Charts, width, height int, paint Painter) Chart {
	chart := Chart{Title: "input per call"}
	if len(c.Sizes) == 0 {
		return chart
	}
	if c.Sizes[0].Calls > 1 {
		chart.Title = "mean " + chart.Title
	}
	values := make([]float64, len(c.Sizes))
	for i, size := range c.Sizes {
		values[i] = size.Mean()
	}
	left, right := "first", "call "+Count(c.Sizes[len(c.Sizes)-1].Last)
	if c.ByPlace {
		left = "first of a trace"
	}
	if Width(left+right) >= width-ChartMargin {
		left = "first"
	}
	chart.Lines = plot(values, Tokens(int64(math.Round(slices.Max(values)))), left, right, width, height, Warning, paint)
	return chart
}

// plot draws values as columns on an axis, with the top one's value beside it and
// a label under each end.
func plot(values []float64, top, left, right string, width, height int, tone Tone, paint Painter) []string {
	const widestColumn = 7
	margin := Width(top)
	each := min(max((width-margin-2)/len(values), 1), widestColumn)
	if slices.Max(values) == 0 {
		return nil
	}
	lines := Columns(values, each, max(height-1, 1))
	for i, line := range lines {
		axis := Spaces(margin) + " │"
		if i == 0 {
			axis = top + " ┤"
		}
		lines[i] = paint(Muted, axis) + paint(tone, line)
	}
	gap := max(each*len(values)-Width(left+right), 1)
	labels := left + Spaces(gap) + right
	return append(lines, paint(Muted, Truncate(Spaces(min(margin+2, width-Width(labels)))+labels, width)))
}

var rising = []rune(" ▁▂▃▄▅▆▇█")

// Columns draws values as upright bars, top line first, each some cells wide. The
// greatest fills the height, and any value above zero shows.
func Columns(values []float64, each, height int) []string {
	lines, most := make([]string, height), slices.Max(values)
	gap := min(each/3, 1)
	for row := range lines {
		var line strings.Builder
		for _, value := range values {
			eighths := 0
			if value > 0 {
				eighths = max(int(math.Round(value/most*float64(height)*8)), 1)
			}
			block := rising[min(max(eighths-(height-1-row)*8, 0), 8)]
			line.WriteString(strings.Repeat(string(block), each-gap) + Spaces(gap))
		}
		lines[row] = strings.TrimRight(line.String(), " ")
	}
	return lines
}

// TextFrame is the room that charts have in plain text.
func TextFrame(style Style) stats.Frame {
	const bins = 8
	return stats.Frame{Bins: bins, Points: textChartWidth(style) - ChartMargin, Zone: time.Local}
}

func textChartWidth(style Style) int {
	const widest = 72
	if style.Width == 0 {
		return widest
	}
	return min(max(style.Width, 2*ChartMargin), widest)
}

// chartLines stacks the charts that have a shape to show.
func chartLines(c *stats.Charts, style Style) (lines []string) {
	const height = 5
	width := textChartWidth(style)
	add := func(points int, chart Chart) {
		if points > 1 && len(chart.Lines) > 0 {
			lines = append(append(lines, "", style.Paint(Strong, chart.Title)), chart.Lines...)
		}
	}
	add(len(c.Latency), LatencyChart(c, width*2/3, style.Paint))
	add(len(c.Series), SeriesChart(c, width, height, style.Paint))
	add(len(c.Sizes), SizesChart(c, width, height, style.Paint))
	return lines
}
