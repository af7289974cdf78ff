package chart

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Painter colours safe text. Style.Paint is one.
type Painter func(termtext.Tone, string) string

// A Chart is a title and some lines to go under it. It has no lines if there is nothing to draw.
type Chart struct {
	Title string
	Lines []string
}

// Margin is the cells that a chart of columns needs beside them.
const Margin = 9

// Latency draws a histogram with a line for each bin, at most width cells wide.
func Latency(c *stats.Charts, width int, paint Painter) Chart {
	chart := Chart{Title: "latency of spans"}
	if c.OfCalls {
		chart.Title = "latency of calls"
	}
	most, labelWidth := 0, 0
	labels := make([]string, len(c.Latency))
	for i, bin := range c.Latency {
		if labels[i] = wording.RoundDuration(bin.From) + "–" + wording.RoundDuration(bin.To); bin.To == math.MaxInt64 {
			labels[i] = "≥" + wording.RoundDuration(bin.From)
		}
		most, labelWidth = max(most, bin.Count), max(labelWidth, termtext.Width(labels[i]))
	}
	room := max(width-labelWidth-len(wording.Tokens(most))-3, 1)
	for i, bin := range c.Latency {
		bar := paint(termtext.Accent, Bar(float64(bin.Count)/float64(most), room))
		chart.Lines = append(chart.Lines, paint(termtext.Muted, termtext.PadLeft(labels[i], labelWidth)+" │")+bar+wording.If(bin.Count > 0, " "+wording.Tokens(bin.Count)))
	}
	return chart
}

// Series draws cost, tokens or spans over time, in at most width by height cells.
func Series(c *stats.Charts, width, height int, paint Painter) Chart {
	if len(c.Series) == 0 {
		return Chart{Title: c.Measure.String() + " over time"}
	}
	values := make([]float64, len(c.Series))
	for i := range c.Series {
		values[i] = c.Measure.Of(&c.Series[i].Totals)
	}
	top := wording.Tokens(int64(slices.Max(values)))
	if c.Measure == stats.ByCost {
		top = wording.Dollars(slices.Max(values))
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
	title := c.Measure.String() + " per " + wording.RoundDuration(c.Step) + " (" + wording.Zone(first) + ")"
	return Chart{title, plot(values, top, wording.LocalTime(first, layout), wording.LocalTime(last, layout), width, height, termtext.Good, paint)}
}

// Sizes draws the input of one call after another, in at most width by height cells.
func Sizes(c *stats.Charts, width, height int, paint Painter) Chart {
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
	left, right := "first", "call "+wording.Count(c.Sizes[len(c.Sizes)-1].Last)
	if c.ByPlace {
		left = "first of a trace"
	}
	if termtext.Width(left+right) >= width-Margin {
		left = "first"
	}
	chart.Lines = plot(values, wording.Tokens(int64(math.Round(slices.Max(values)))), left, right, width, height, termtext.Warning, paint)
	return chart
}

// plot draws values as columns on an axis, with the top one's value beside it and
// a label under each end.
func plot(values []float64, top, left, right string, width, height int, tone termtext.Tone, paint Painter) []string {
	const widestColumn = 7
	margin := termtext.Width(top)
	each := min(max((width-margin-2)/len(values), 1), widestColumn)
	if slices.Max(values) == 0 {
		return nil
	}
	lines := Columns(values, each, max(height-1, 1))
	for i, line := range lines {
		axis := termtext.Spaces(margin) + " │"
		if i == 0 {
			axis = top + " ┤"
		}
		lines[i] = paint(termtext.Muted, axis) + paint(tone, line)
	}
	gap := max(each*len(values)-termtext.Width(left+right), 1)
	labels := left + termtext.Spaces(gap) + right
	return append(lines, paint(termtext.Muted, termtext.Truncate(termtext.Spaces(min(margin+2, width-termtext.Width(labels)))+labels, width)))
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
			line.WriteString(strings.Repeat(string(block), each-gap) + termtext.Spaces(gap))
		}
		lines[row] = strings.TrimRight(line.String(), " ")
	}
	return lines
}
