// Package chart draws bars, waterfalls, histograms and plots with block characters.
//
// [Histogram] and [Plot] hold a chart's values and labels, which any form can draw.
// stats.go makes them from the model's statistics.
package chart

import (
	"math"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Painter colours safe text. termtext.Style.Paint is one.
type Painter func(termtext.Tone, string) string

// Chart is a drawn chart. It has no lines if there is nothing to draw.
type Chart struct {
	Title string
	Lines []string
}

// Margin is the cells that a plot needs beside its columns.
const Margin = 9

// axisWidth is the cells of an upright axis, with the space before it.
const axisWidth = 2

// Histogram counts the values in each of some ranges.
type Histogram struct {
	Title string
	Bins  []Bin
}

// Bin is one range of a Histogram.
type Bin struct {
	Label string
	Count int
}

// Draw draws a line for each bin, at most width cells wide.
func (h Histogram) Draw(width int, paint Painter) Chart {
	var most, labelWidth int
	for _, bin := range h.Bins {
		most = max(most, bin.Count)
		labelWidth = max(labelWidth, termtext.Width(bin.Label))
	}
	countWidth := len(" " + wording.Tokens(most))
	barWidth := max(width-labelWidth-axisWidth-countWidth, 1)
	chart := Chart{Title: h.Title}
	for _, bin := range h.Bins {
		label := paint(termtext.Muted, termtext.PadLeft(bin.Label, labelWidth)+" │")
		bar := paint(termtext.Accent, Bar(float64(bin.Count)/float64(most), barWidth))
		count := wording.If(bin.Count > 0, " "+wording.Tokens(bin.Count))
		chart.Lines = append(chart.Lines, label+bar+count)
	}
	return chart
}

// Plot is a series of values, none below zero.
type Plot struct {
	Title  string
	Values []float64
	Tone   termtext.Tone
	// Top labels the greatest value, and Left and Right the ends of the series.
	Top, Left, Right string
	// ShortLeft, unless it is "", replaces Left where there is no room.
	ShortLeft string
}

// Draw draws the values as columns on an axis, in at most width by height cells.
func (p Plot) Draw(width, height int, paint Painter) Chart {
	const widestColumn = 7
	if len(p.Values) == 0 || slices.Max(p.Values) == 0 {
		return Chart{Title: p.Title}
	}
	topWidth := termtext.Width(p.Top)
	columnWidth := min(max((width-topWidth-axisWidth)/len(p.Values), 1), widestColumn)
	lines := Columns(p.Values, columnWidth, max(height-1, 1))
	axis := p.Top + " ┤"
	for i, line := range lines {
		lines[i] = paint(termtext.Muted, axis) + paint(p.Tone, line)
		axis = termtext.Spaces(topWidth) + " │"
	}
	labels := p.endLabels(width, columnWidth*len(p.Values))
	indent := termtext.Spaces(min(topWidth+axisWidth, width-termtext.Width(labels)))
	lines = append(lines, paint(termtext.Muted, termtext.Truncate(indent+labels, width)))
	return Chart{Title: p.Title, Lines: lines}
}

// endLabels spreads the labels of the two ends over the width of the columns.
func (p Plot) endLabels(width, columnsWidth int) string {
	left := p.Left
	if p.ShortLeft != "" && termtext.Width(left+p.Right) >= width-Margin {
		left = p.ShortLeft
	}
	gap := max(columnsWidth-termtext.Width(left+p.Right), 1)
	return left + termtext.Spaces(gap) + p.Right
}

var lowerEighths = []rune(" ▁▂▃▄▅▆▇█")

// Columns draws values as upright bars, top line first. The greatest fills the height,
// and any value above zero shows. Wide columns have a space between them.
func Columns(values []float64, columnWidth, height int) []string {
	const narrowestWithGap = 3
	gap := min(columnWidth/narrowestWithGap, 1)
	most := slices.Max(values)
	lines := make([]string, height)
	for row := range lines {
		eighthsBelow := (height - 1 - row) * eighthsPerCell
		var line strings.Builder
		for _, value := range values {
			eighths := 0
			if value > 0 {
				eighths = max(int(math.Round(value/most*float64(height)*eighthsPerCell)), 1)
			}
			block := lowerEighths[min(max(eighths-eighthsBelow, 0), eighthsPerCell)]
			line.WriteString(strings.Repeat(string(block), columnWidth-gap) + termtext.Spaces(gap))
		}
		lines[row] = strings.TrimRight(line.String(), " ")
	}
	return lines
}
