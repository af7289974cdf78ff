package report

import (
	"io"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/stats"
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

// StatsSummary says in a few lines what the whole selection did, spent and took.
func StatsSummary(s *stats.Stats) []string {
	t := &s.Total
	counts := []string{Plural(t.Traces, "trace"), Plural(t.Spans, "span"), Plural(t.Calls, "model call")}
	lines := []string{JoinPresent(" · ", append(counts, ExactCost(t.Totals))...)}
	if t.Calls > 0 {
		lines = append(lines, JoinPresent(" · ", TokenParts(t.Totals), when(t.CacheRead > 0, Percent(t.CacheHitRate())+" cache hits")))
	}
	return slices.DeleteFunc(append(lines,
		JoinPresent(" · ", percentiles("trace", s.TraceLatency), percentiles("call", t.Latency)),
		JoinPresent(" · ",
			when(t.Errors > 0, SignError+" "+Plural(t.Errors, "error")+" in "+Percent(t.ErrorRate())+" of traces"),
			when(t.Truncated > 0, SignTruncated+" "+Percent(t.LengthRate())+" of calls cut off"),
			when(t.Filtered > 0, SignFiltered+" "+Percent(t.FilteredRate())+" of calls filtered")),
	), func(line string) bool { return line == "" })
}

// GroupFacts has the rates and times of a group that a narrow table has no room for.
func GroupFacts(g *stats.Group) string {
	return JoinPresent(" · ",
		when(g.Errors > 0, Percent(g.SpanErrorRate())+" failed"),
		when(g.Truncated > 0, Percent(g.LengthRate())+" cut off"),
		when(g.Latency.Max > 0, threePercentiles(g.Latency)),
		when(g.CacheRead > 0, Percent(g.CacheHitRate())+" cached"),
		when(g.TokensPerSecond() > 0, Decimal(g.TokensPerSecond(), 1)+" tok/s"))
}

func threePercentiles(l stats.Latency) string {
	return "p50 " + orZero(Seconds(l.P50)) + " p95 " + orZero(Seconds(l.P95)) + " p99 " + orZero(Seconds(l.P99))
}

func percentiles(noun string, l stats.Latency) string {
	switch {
	case l.Max == 0:
		return ""
	case l.Count == 1:
		return "the " + noun + " took " + Seconds(l.Max)
	}
	return noun + "s " + threePercentiles(l)
}

// StatsNotes says what the numbers rest on: assumptions, and prices that are missing.
// They have yet to go through Line.
func StatsNotes(s *stats.Stats) (notes []string) {
	t, a := &s.Total, s.Assumptions
	if t.Unpriced > 0 {
		flags, more := priceFlags(s.UnpricedModels)
		notes = append(notes, "No price for "+Plural(t.Unpriced, "call")+", so cost is a floor"+
			when(flags != "", ": add "+flags)+when(more > 0, " and "+Count(more)+" more")+".")
	}
	if t.Local > 0 && a.Hosted == nil && !a.HasEnergy {
		notes = append(notes, Plural(t.Local, "call")+" ran locally: --price-as MODEL adds the hosted price, --wh-per-1k IN/OUT the energy.")
	}
	return append(notes, assumptionNotes(s)...)
}

func assumptionNotes(s *stats.Stats) (notes []string) {
	t, a := &s.Total, s.Assumptions
	if a.Hosted != nil {
		notes = append(notes, "Hosted, "+Plural(t.Local, "local call")+" would cost "+exactDollars(t.HostedCost)+
			", assuming the same token counts at "+a.HostedName+hostedRates(s)+".")
	}
	if a.HasEnergy {
		notes = append(notes, "Energy is "+threeDigits(a.WattHours(t.Totals))+" Wh, assuming "+csvNumber(a.InputWh)+
			" Wh per 1,000 input tokens, cached or not, and "+csvNumber(a.OutputWh)+" Wh per 1,000 output tokens, for every call.")
	}
	if a.HasGrid {
		notes = append(notes, "Carbon is "+threeDigits(a.Grams(t.Totals))+" g CO2e, assuming "+csvNumber(a.Grid)+" g per kWh.")
	}
	return notes
}

func hostedRates(s *stats.Stats) string {
	var rates []string
	for _, term := range s.HostedRates {
		rates = append(rates, rate(term.PerMillion)+" "+term.Label)
	}
	return when(len(rates) > 0, " ("+strings.Join(rates, ", ")+" per million)")
}

func shareNote(s *stats.Stats) string {
	note := "Share is of " + s.Measure().String() + "."
	if s.Total.Latency.Count > 0 {
		note += " Times are of a group's model calls, or of its spans if it has none."
	}
	return note
}

func (s Stats) writeText(out Output) error {
	lines, style := StatsSummary(s.Stats), out.Style
	lines[0] = style.Paint(Strong, lines[0])
	if len(s.Groups) > 0 {
		lines = append(append(lines, ""), s.textTable(style, out.Privacy)...)
	}
	if s.Charts != nil {
		lines = append(lines, chartLines(s.Charts, style)...)
	}
	if len(s.Groups) > 0 {
		lines = append(lines, "")
		for _, note := range append([]string{shareNote(s.Stats)}, StatsNotes(s.Stats)...) {
			lines = append(lines, style.Paint(Muted, Line(note)))
		}
	}
	_, err := io.WriteString(out, strings.Join(lines, "\n")+"\n")
	return err
}

func (s Stats) textTable(style Style, privacy Privacy) []string {
	room := 0
	if style.Width > 0 {
		keys := statsTable(s.Stats, privacy, nil).widths(0)
		room = style.Width + len(columnGap)
		for _, width := range keys {
			room -= min(width, max(style.Width/4/len(keys), narrowestCut)) + len(columnGap)
		}
		room = max(room, 1)
	}
	columns, _ := FitColumns(StatsColumns(s.Stats, style.Width), withTotal(s.Stats), room, s.Order)
	return statsTable(s.Stats, privacy, columns).Lines(style)
}

// writeMarkdown has whole numbers, plain seconds and no bars, and the shares of
// input and output that a report on tokens needs. It has no empty row.
func (s Stats) writeMarkdown(out Output) error {
	var columns []StatsColumn
	share := func(title string, of func(*stats.Group) float64) StatsColumn {
		return StatsColumn{Column: Column{Title: title, Right: true}, Cell: func(g *stats.Group) Cell {
			return Cell{Text: when(g.Tokens() > 0, Percent(of(g)))}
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
			column.Cell = func(g *stats.Group) Cell { return Cell{Text: when(g.Latency.Sum > 0, Decimal(g.Latency.Sum, 2))} }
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
	for _, note := range StatsNotes(s.Stats) {
		text += "\n" + markdownText(note) + "\n"
	}
	_, err := io.WriteString(out, text)
	return err
}

func (c StatsColumn) titled(title string) StatsColumn {
	c.Title = title
	return c
}
