package report

import (
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

//go:fix inline
func TerminalColour(tone termtext.Tone, text string) string {
	return termtext.TerminalColour(tone, text)
}

//go:fix inline
func Line(text string) string { return termtext.Line(text) }

//go:fix inline
func Lines(text string) string { return termtext.Lines(text) }

//go:fix inline
func Width(text string) int { return termtext.Width(text) }

//go:fix inline
func Truncate(text string, width int) string { return termtext.Truncate(text, width) }

//go:fix inline
func Clip(text string, width int) string { return termtext.Clip(text, width) }

//go:fix inline
func Pad(text string, width int) string { return termtext.Pad(text, width) }

//go:fix inline
func PadLeft(text string, width int) string { return termtext.PadLeft(text, width) }

//go:fix inline
func Wrap(text string, width int) []string { return termtext.Wrap(text, width) }

//go:fix inline
func Spaces(n int) string { return termtext.Spaces(n) }

//go:fix inline
func JoinPresent(separator string, parts ...string) string {
	return termtext.JoinPresent(separator, parts...)
}

//go:fix inline
type Tone = termtext.Tone

//go:fix inline
type Style = termtext.Style

//go:fix inline
type Badge = termtext.Badge

//go:fix inline
const Plain = termtext.Plain

//go:fix inline
const Muted = termtext.Muted

//go:fix inline
const Strong = termtext.Strong

//go:fix inline
const Accent = termtext.Accent

//go:fix inline
const Good = termtext.Good

//go:fix inline
const Warning = termtext.Warning

//go:fix inline
const Error = termtext.Error

//go:fix inline
type Privacy = privacy.Policy

//go:fix inline
func Alert(a live.Alert) string { return wording.Alert(a) }

//go:fix inline
func TotalsBadges(t model.Totals) []termtext.Badge { return wording.TotalsBadges(t) }

//go:fix inline
func RowBadges(a *analysis.Analysis, span model.Span) []termtext.Badge {
	return wording.RowBadges(a, span)
}

//go:fix inline
func FindingBadges(a *analysis.Analysis) []termtext.Badge { return wording.FindingBadges(a) }

//go:fix inline
func ErrorMessage(span model.Span, detail record.Detail, allow func(record.Attribute) (string, bool), width int) string {
	return wording.ErrorMessage(span, detail, allow, width)
}

//go:fix inline
func Label(span model.Span, width int) string { return wording.Label(span, width) }

//go:fix inline
func Name(span model.Span, width int) string { return wording.Name(span, width) }

//go:fix inline
func Subtitle(span model.Span, width int) string { return wording.Subtitle(span, width) }

//go:fix inline
func Dollars(amount float64) string { return wording.Dollars(amount) }

//go:fix inline
func Cost(t model.Totals) string { return wording.Cost(t) }

//go:fix inline
func ExactCost(t model.Totals) string { return wording.ExactCost(t) }

//go:fix inline
func CostsOf(whole model.Totals) wording.CostColumn { return wording.CostsOf(whole) }

//go:fix inline
func SpanCost(span model.Span) string { return wording.SpanCost(span) }

//go:fix inline
func Working(span model.Span) string { return wording.Working(span) }

//go:fix inline
func PriceOrigin(span model.Span) string { return wording.PriceOrigin(span) }

//go:fix inline
func Count[N wording.Integer](n N) string { return wording.Count(n) }

//go:fix inline
func Plural[N wording.Integer](n N, noun string) string { return wording.Plural(n, noun) }

//go:fix inline
func Decimal(value float64, decimals int) string { return wording.Decimal(value, decimals) }

//go:fix inline
func Tokens[N wording.Integer](n N) string { return wording.Tokens(n) }

//go:fix inline
func Flow(t model.Totals) string { return wording.Flow(t) }

//go:fix inline
func TokenParts(t model.Totals) string { return wording.TokenParts(t) }

//go:fix inline
func Percent(share float64) string { return wording.Percent(share) }

//go:fix inline
func Verdict(a *analysis.Analysis) termtext.Badge { return wording.Verdict(a) }

//go:fix inline
func Sentence(f analysis.Finding) termtext.Badge { return wording.Sentence(f) }

//go:fix inline
func NoteSentence(note analysis.Note) string { return wording.NoteSentence(note) }

//go:fix inline
func StatsSummary(s *stats.Stats) []string { return wording.StatsSummary(s) }

//go:fix inline
func GroupFacts(g *stats.Group) string { return wording.GroupFacts(g) }

//go:fix inline
func StatsNotes(s *stats.Stats) []string { return wording.StatsNotes(s) }

//go:fix inline
func ShortID(id string) string { return wording.ShortID(id) }

//go:fix inline
func Path(span model.Span, steps int) string { return wording.Path(span, steps) }

//go:fix inline
func CallName(span model.Span) string { return wording.CallName(span) }

//go:fix inline
func Duration(d time.Duration) string { return wording.Duration(d) }

//go:fix inline
func Stamp(at int64) string { return wording.Stamp(at) }

//go:fix inline
func Clock(at int64) string { return wording.Clock(at) }

//go:fix inline
func DayAndClock(at int64) string { return wording.DayAndClock(at) }

//go:fix inline
func Zone(at int64) string { return wording.Zone(at) }

//go:fix inline
func Seconds(seconds float64) string { return wording.Seconds(seconds) }

//go:fix inline
func Milliseconds(d time.Duration) float64 { return wording.Milliseconds(d) }

//go:fix inline
const SignSpike = wording.SignSpike

//go:fix inline
type CostColumn = wording.CostColumn

//go:fix inline
const SignError = wording.SignError

//go:fix inline
const SignTruncated = wording.SignTruncated

//go:fix inline
const SignFiltered = wording.SignFiltered

//go:fix inline
const SignLoop = wording.SignLoop

//go:fix inline
const SignTripped = wording.SignTripped

//go:fix inline
const SignNoUsage = wording.SignNoUsage

//go:fix inline
const SignHealthy = wording.SignHealthy

//go:fix inline
const SignRunning = wording.SignRunning

//go:fix inline
const SignStopped = wording.SignStopped

// Deprecated: use wording.RunningBadge.
var RunningBadge = wording.RunningBadge

// Deprecated: use wording.UnfinishedBadge.
var UnfinishedBadge = wording.UnfinishedBadge

//go:fix inline
func Bar(share float64, width int) string { return chart.Bar(share, width) }

//go:fix inline
func Waterfall(span model.Span, from, to int64, width int) string {
	return chart.Waterfall(span, from, to, width)
}

//go:fix inline
func OffPath(bar string) string { return chart.OffPath(bar) }

//go:fix inline
func LatencyChart(c *stats.Charts, width int, paint chart.Painter) chart.Chart {
	return chart.Latency(c, width, paint)
}

//go:fix inline
func SeriesChart(c *stats.Charts, width, height int, paint chart.Painter) chart.Chart {
	return chart.Series(c, width, height, paint)
}

//go:fix inline
func SizesChart(c *stats.Charts, width, height int, paint chart.Painter) chart.Chart {
	return chart.Sizes(c, width, height, paint)
}

//go:fix inline
func Columns(values []float64, each, height int) []string { return chart.Columns(values, each, height) }

//go:fix inline
type Painter = chart.Painter

//go:fix inline
type Chart = chart.Chart

//go:fix inline
const ChartMargin = chart.Margin
