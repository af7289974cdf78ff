package wording

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// StatsSummary says in a few lines what the whole selection did, spent and took.
func StatsSummary(s *stats.Stats) []string {
	t := &s.Total
	counts := termtext.JoinPresent(Dot, Plural(t.Traces, "trace"), Plural(t.Spans, "span"), Plural(t.Calls, "model call"), ExactCost(t.Totals))
	tokens := termtext.JoinPresent(Dot, TokenParts(t.Totals), If(t.CacheRead > 0, Percent(t.CacheHitRate())+" cache hits"))
	times := termtext.JoinPresent(Dot, percentiles("trace", s.TraceLatency), percentiles("call", t.Latency))
	problems := termtext.JoinPresent(Dot,
		If(t.Errors > 0, SignError+" "+Plural(t.Errors, "error")+" in "+Percent(t.ErrorRate())+" of traces"),
		If(t.Truncated > 0, SignTruncated+" "+Percent(t.LengthRate())+" of calls cut off"),
		If(t.Filtered > 0, SignFiltered+" "+Percent(t.FilteredRate())+" of calls filtered"))
	lines := []string{counts, If(t.Calls > 0, tokens), times, problems}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// GroupFacts has the rates and times of a group that a narrow table has no room for.
func GroupFacts(g *stats.Group) string {
	return termtext.JoinPresent(Dot,
		If(g.Errors > 0, Percent(g.SpanErrorRate())+" failed"),
		If(g.Truncated > 0, Percent(g.LengthRate())+" cut off"),
		If(g.Latency.Max > 0, threePercentiles(g.Latency)),
		If(g.CacheRead > 0, Percent(g.CacheHitRate())+" cached"),
		If(g.TokensPerSecond() > 0, Decimal(g.TokensPerSecond(), 1)+" tok/s"))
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
// They have yet to go through termtext.Line.
func StatsNotes(s *stats.Stats) (notes []string) {
	t := &s.Total
	a := s.Assumptions
	if t.Unpriced > 0 {
		flags, more := priceFlags(s.UnpricedModels)
		notes = append(notes, "No price for "+Plural(t.Unpriced, "call")+", so cost is a floor"+
			If(flags != "", ": add "+flags)+If(more > 0, " and "+Count(more)+" more")+If(flags != "", OrUpdatePrices)+".")
	}
	if t.Local > 0 && a.Hosted == nil && !a.HasEnergy {
		notes = append(notes, Plural(t.Local, "call")+" ran locally: --price-as adds a hosted price, --wh-per-1k the energy.")
	}
	return append(notes, assumptionNotes(s)...)
}

func assumptionNotes(s *stats.Stats) (notes []string) {
	t := &s.Total
	a := s.Assumptions
	if a.Hosted != nil {
		notes = append(notes, "Hosted, "+Plural(t.Local, "local call")+" would cost "+exactDollars(t.HostedCost)+
			", assuming the same token counts at "+a.HostedName+hostedRates(s)+".")
	}
	if a.HasEnergy {
		notes = append(notes, "Energy is "+ThreeDigits(a.WattHours(t.Totals))+" Wh, assuming "+Unrounded(a.InputWh)+
			" Wh per 1,000 input tokens, cached or not, and "+Unrounded(a.OutputWh)+" Wh per 1,000 output tokens, for every call.")
	}
	if a.HasGrid {
		notes = append(notes, "Carbon is "+ThreeDigits(a.Grams(t.Totals))+" g CO2e, assuming "+Unrounded(a.Grid)+" g per kWh.")
	}
	return notes
}

func hostedRates(s *stats.Stats) string {
	var rates []string
	for _, term := range s.HostedRates {
		rates = append(rates, Rate(term.PerMillion)+" "+term.Label)
	}
	return If(len(rates) > 0, " ("+strings.Join(rates, ", ")+" per million)")
}

// ShareNote says what the shares and times in a table of groups refer to.
func ShareNote(s *stats.Stats) string {
	note := "Share is of " + s.Basis().String() + "."
	if s.Total.Latency.Count > 0 {
		note += " Times are of a group's model calls, or of its spans if it has none."
	}
	if s.Total.Added > 0 {
		note += " Added is what results put into contexts, and carried is the part of the calls' cost that went on sending them."
	}
	return note
}
