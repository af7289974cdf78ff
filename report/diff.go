package report

import (
	"math"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

const listedMovers = 3

// Diff writes what changed between two sides with these names. Plain text and
// Markdown list at most limit steps; 0 is no limit.
func Diff(out Output, d *analysis.Diff, before, after string, limit int) error {
	switch out.Form {
	case JSON:
		return writeDiffJSON(out, d)
	case CSV:
		return writeDiffCSV(out, d)
	}
	p, summary := newPage(out), diffSummary(d)
	p.heading(2, summary[0])
	p.facts(
		fact{"before", termtext.JoinPresent(wording.Dot, termtext.Line(before), wording.GrandTotal(d.Whole.Before.Totals))},
		fact{"after", termtext.JoinPresent(wording.Dot, termtext.Line(after), wording.GrandTotal(d.Whole.After.Totals))},
	)
	if len(summary) > 1 {
		p.gap()
	}
	for _, sentence := range summary[1:] {
		p.paragraph(sentence)
	}
	p.gap()
	p.table(diffTable(d, limit, out.Form))
	return p.flush()
}

// diffSummary says what changed in plain words: first in all, then at the steps that
// rose and fell most, with the reasons.
func diffSummary(d *analysis.Diff) []termtext.Badge {
	sentences := []termtext.Badge{{overallChange(&d.Whole), termtext.Strong}}
	rose, fell := d.Movers()
	for _, movers := range [][]*analysis.Step{rose, fell} {
		for _, step := range first(movers, listedMovers) {
			sentences = append(sentences, moverSentence(step))
		}
		if rest := len(movers) - listedMovers; rest > 0 {
			sign := changeBadge(movers[0])
			sentences = append(sentences, termtext.Badge{arrow(sign.Tone) + " and " + wording.Plural(rest, "smaller change"), termtext.Muted})
		}
	}
	added, gone := d.AddedAndGone()
	sentences = slices.Concat(sentences, stepList("Added: ", added), stepList("Gone: ", gone))
	if unpriced := d.Whole.Before.Totals.Unpriced + d.Whole.After.Totals.Unpriced; unpriced > 0 {
		sentences = append(sentences, termtext.Badge{"No price for " + wording.Plural(unpriced, "call") + ", so their steps go by tokens: add " +
			wording.PriceFlag("MODEL") + ".", termtext.Muted})
	}
	return sentences
}

func overallChange(whole *analysis.Step) string {
	subject, from, to := "Cost", averageCost(whole.Before), averageCost(whole.After)
	before := whole.Before.PerTrace(whole.Before.Totals.Cost)
	if whole.ByTokens() {
		before = whole.Before.PerTrace(float64(whole.Before.Totals.Tokens()))
		subject, from, to = "Tokens", wording.Decimal(before, 0), wording.Decimal(before+whole.TokenChange(), 0)
	}
	verb := " rose"
	switch change := whole.Change(); {
	case change == 0:
		return subject + " per trace did not change: " + to + "."
	case change < 0:
		verb = " fell"
	}
	return termtext.JoinPresent(" ", subject+" per trace"+verb, wording.Percent(math.Abs(whole.Change())/before)) + ", from " + from + " to " + to + "."
}

func arrow(tone termtext.Tone) string {
	if tone == termtext.Good {
		return "▼"
	}
	return "▲"
}

func stepList(label string, steps []*analysis.Step) []termtext.Badge {
	if len(steps) == 0 {
		return nil
	}
	var names []string
	for _, step := range first(steps, listedMovers) {
		names = append(names, stepPath(step))
	}
	if rest := len(steps) - len(names); rest > 0 {
		names = append(names, wording.Plural(rest, "more step"))
	}
	return []termtext.Badge{{label + wording.List(names) + ".", termtext.Accent}}
}

// stepPath is the last few names on the way to a step, without the root's.
func stepPath(step *analysis.Step) string {
	const shownNames = 3
	path := step.Path()
	if len(path) > 2 {
		path = path[max(len(path)-shownNames, 1):]
	}
	for i, name := range path {
		path[i] = termtext.Clip(name, wording.NameWidth)
	}
	return strings.Join(path, " › ")
}

func moverSentence(step *analysis.Step) termtext.Badge {
	var reasons []string
	for _, cause := range step.MainCauses() {
		reasons = append(reasons, causeWords(step, cause)+causeFigures(step, cause))
	}
	change := changeBadge(step)
	return termtext.Badge{arrow(change.Tone) + " " + stepPath(step) + " " + change.Text + ": " + strings.Join(reasons, ", ") + ".", change.Tone}
}

// changeBadge is a step's change per trace, in dollars or else in tokens.
func changeBadge(step *analysis.Step) termtext.Badge {
	change := step.Change()
	text := wording.Dollars(math.Abs(change))
	if step.ByTokens() {
		text = wording.Average(math.Abs(change)) + " tokens"
	}
	switch {
	case change > 0:
		return termtext.Badge{"+" + text, termtext.Warning}
	case change < 0:
		return termtext.Badge{"-" + text, termtext.Good}
	}
	return termtext.Badge{}
}

func causeWords(step *analysis.Step, cause analysis.Cause) string {
	if step.Added() || step.Gone() {
		return statusOf(step)
	}
	words := [...][2]string{
		analysis.Calls:        {"more calls", "fewer calls"},
		analysis.InputLength:  {"longer input", "shorter input"},
		analysis.OutputLength: {"longer output", "shorter output"},
		analysis.OtherModel:   {"another model", "another model"},
		analysis.Caching:      {"less caching", "more caching"},
		analysis.Price:        {"higher price", "lower price"},
	}[cause.Driver]
	if cause.Change < 0 {
		return words[1]
	}
	return words[0]
}

func causeFigures(step *analysis.Step, cause analysis.Cause) string {
	if step.Added() || step.Gone() || cause.Driver == analysis.Price {
		return ""
	}
	figure := func(m analysis.Measure) string {
		calls := float64(max(m.Totals.Calls, 1))
		return [...]string{
			analysis.Calls:        wording.Average(m.PerTrace(float64(m.Totals.Calls))),
			analysis.InputLength:  wording.Decimal(float64(m.Totals.Input)/calls, 0),
			analysis.OutputLength: wording.Decimal(float64(m.Totals.Output)/calls, 0),
			analysis.OtherModel:   termtext.Clip(strings.Join(m.Models, " + "), wording.NameWidth),
			analysis.Caching:      wording.Percent(float64(m.Totals.CacheRead) / float64(max(m.Totals.Input, 1))),
		}[cause.Driver]
	}
	unit := [...]string{" a trace", " tokens a call", " tokens a call", "", " of input cached"}[cause.Driver]
	return " (" + figure(step.Before) + " → " + figure(step.After) + unit + ")"
}

func averageCost(m analysis.Measure) string {
	m.Totals.Cost = m.PerTrace(m.Totals.Cost)
	return wording.Cost(m.Totals)
}
