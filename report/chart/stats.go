package chart

import (
	"math"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Latency draws LatencyOf.
func Latency(c *stats.Charts, width int, paint Painter) Chart { return LatencyOf(c).Draw(width, paint) }

// Series draws SeriesOf.
func Series(c *stats.Charts, width, height int, paint Painter) Chart {
	return SeriesOf(c).Draw(width, height, paint)
}

// Sizes draws SizesOf.
func Sizes(c *stats.Charts, width, height int, paint Painter) Chart {
	return SizesOf(c).Draw(width, height, paint)
}

// LatencyOf charts how long calls took, or spans if there are no calls.
func LatencyOf(c *stats.Charts) Histogram {
	histogram := Histogram{Title: "latency of spans"}
	if c.OfCalls {
		histogram.Title = "latency of calls"
	}
	for _, bin := range c.Latency {
		label := wording.RoundDuration(bin.From) + "–" + wording.RoundDuration(bin.To)
		if bin.To == math.MaxInt64 {
			label = "≥" + wording.RoundDuration(bin.From)
		}
		histogram.Bins = append(histogram.Bins, Bin{Label: label, Count: bin.Count})
	}
	return histogram
}

// SeriesOf charts cost, tokens or spans over time.
func SeriesOf(c *stats.Charts) Plot {
	if len(c.Series) == 0 {
		return Plot{Title: c.Basis.String() + " over time"}
	}
	plot := Plot{
		Title: c.Basis.String() + " per " + wording.RoundDuration(c.Step) + " (" + wording.Zone(c.Series[0].Start) + ")",
		Tone:  termtext.Good,
	}
	for i := range c.Series {
		plot.Values = append(plot.Values, c.Basis.Of(&c.Series[i].Totals))
	}
	plot.Top = wording.Tokens(int64(slices.Max(plot.Values)))
	if c.Basis == stats.ByCost {
		plot.Top = wording.Dollars(slices.Max(plot.Values))
	}
	plot.Left, plot.Right = seriesEnds(c)
	return plot
}

// seriesEnds writes when a series begins and ends, as finely as its step needs.
func seriesEnds(c *stats.Charts) (left, right string) {
	const day = 24 * time.Hour
	start := c.Series[0].Start
	lastStart := c.Series[len(c.Series)-1].Start
	end := lastStart + int64(c.Step)
	layout := "15:04"
	switch {
	case c.Step >= day:
		layout = "Jan 02"
		end = lastStart
	case c.Step < time.Minute:
		layout = time.TimeOnly
	case end-start > int64(day):
		layout = "Jan 02 15h"
	}
	return wording.LocalTime(start, layout), wording.LocalTime(end, layout)
}

// SizesOf charts the input of one call after another.
func SizesOf(c *stats.Charts) Plot {
	plot := Plot{Title: "input per call", Tone: termtext.Warning, Left: "first", ShortLeft: "first"}
	if len(c.Sizes) == 0 {
		return plot
	}
	if c.Sizes[0].Calls > 1 {
		plot.Title = "mean " + plot.Title
	}
	if c.ByPlace {
		plot.Left = "first of a trace"
	}
	for _, size := range c.Sizes {
		plot.Values = append(plot.Values, size.Mean())
	}
	plot.Top = wording.Tokens(int64(math.Round(slices.Max(plot.Values))))
	plot.Right = "call " + wording.Count(c.Sizes[len(c.Sizes)-1].Last)
	return plot
}
