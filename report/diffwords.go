package report

import (
	"math"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// listedMovers is the most steps that are named as having risen, fallen, come or gone.
const listedMovers = 3

// stepList names the first few of some steps in a sentence, if there are any.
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
	return []termtext.Badge{{Text: label + wording.List(names) + ".", Tone: termtext.Accent}}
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

// moverSentence says how much a step changed, and why.
func moverSentence(step *analysis.Step) termtext.Badge {
	var reasons []string
	for _, cause := range step.MainCauses() {
		reasons = append(reasons, causeWords(step, cause)+causeFigures(step, cause))
	}
	change := changeBadge(step)
	return termtext.Badge{Text: arrow(change.Tone) + " " + stepPath(step) + " " + change.Text + ": " + strings.Join(reasons, ", ") + ".", Tone: change.Tone}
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
		return termtext.Badge{Text: "+" + text, Tone: termtext.Warning}
	case change < 0:
		return termtext.Badge{Text: "-" + text, Tone: termtext.Good}
	}
	return termtext.Badge{}
}

func averageCost(m analysis.StepSide) string {
	m.Totals.Cost = m.PerTrace(m.Totals.Cost)
	return wording.Cost(m.Totals)
}

// arrow points the way of a change, whose tone is good if it is a fall.
func arrow(tone termtext.Tone) string {
	if tone == termtext.Good {
		return "▼"
	}
	return "▲"
}

// changeSentences say which steps rose and fell most, with the reasons, and which came and went.
func changeSentences(d *analysis.Diff) []termtext.Badge {
	var sentences []termtext.Badge
	rose, fell := d.Movers()
	for _, movers := range [][]*analysis.Step{rose, fell} {
		for _, step := range first(movers, listedMovers) {
			sentences = append(sentences, moverSentence(step))
		}
		if rest := len(movers) - listedMovers; rest > 0 {
			text := arrow(changeBadge(movers[0]).Tone) + " and " + wording.Plural(rest, "smaller change")
			sentences = append(sentences, termtext.Badge{Text: text, Tone: termtext.Muted})
		}
	}
	added, gone := d.AddedAndGone()
	sentences = slices.Concat(sentences, stepList("Added: ", added), stepList("Gone: ", gone))
	if unpriced := d.Whole.Before.Totals.Unpriced + d.Whole.After.Totals.Unpriced; unpriced > 0 {
		text := "No price for " + wording.Plural(unpriced, "call") + ", so their steps go by tokens: add " + wording.PriceFlag("MODEL") + "."
		sentences = append(sentences, termtext.Badge{Text: text, Tone: termtext.Muted})
	}
	return sentences
}

// overallChange says how the cost of a trace changed, or its tokens if it has no price.
func overallChange(whole *analysis.Step) string {
	subject := "Cost per trace"
	before := whole.Before.PerTrace(whole.Before.Totals.Cost)
	from, to := averageCost(whole.Before), averageCost(whole.After)
	if whole.ByTokens() {
		subject = "Tokens per trace"
		before = whole.Before.PerTrace(float64(whole.Before.Totals.Tokens()))
		from = wording.Decimal(before, 0)
		to = wording.Decimal(before+whole.TokenChange(), 0)
	}
	change := whole.Change()
	if change == 0 {
		return subject + " did not change: " + to + "."
	}
	verb := "rose"
	if change < 0 {
		verb = "fell"
	}
	return termtext.JoinPresent(" ", subject, verb, wording.Percent(math.Abs(change)/before)) + ", from " + from + " to " + to + "."
}

// driverWords has the words for each cause of a change, and the figure that shows it.
var driverWords = [...]struct {
	rise, fall string
	figure     func(analysis.StepSide) string // nil for none
	unit       string
}{
	analysis.Calls: {"more calls", "fewer calls", func(m analysis.StepSide) string {
		return wording.Average(m.PerTrace(float64(m.Totals.Calls)))
	}, " a trace"},
	analysis.InputLength: {"longer input", "shorter input", func(m analysis.StepSide) string {
		return perCall(m.Totals.Input, m)
	}, " tokens a call"},
	analysis.OutputLength: {"longer output", "shorter output", func(m analysis.StepSide) string {
		return perCall(m.Totals.Output, m)
	}, " tokens a call"},
	analysis.OtherModel: {"another model", "another model", func(m analysis.StepSide) string {
		return termtext.Clip(strings.Join(m.Models, " + "), wording.NameWidth)
	}, ""},
	analysis.Caching: {"less caching", "more caching", func(m analysis.StepSide) string {
		return wording.Percent(float64(m.Totals.CacheRead) / float64(max(m.Totals.Input, 1)))
	}, " of input cached"},
	analysis.Price: {rise: "higher price", fall: "lower price"},
}

func perCall(tokens int64, m analysis.StepSide) string {
	return wording.Decimal(float64(tokens)/float64(max(m.Totals.Calls, 1)), 0)
}

// causeWords names one cause of a step's change: "longer input".
func causeWords(step *analysis.Step, cause analysis.Cause) string {
	switch {
	case step.Added(), step.Gone():
		return statusOf(step)
	case cause.Change < 0:
		return driverWords[cause.Driver].fall
	}
	return driverWords[cause.Driver].rise
}

// causeFigures backs a cause with figures, if it has any: " (900 → 1,500 tokens a call)".
func causeFigures(step *analysis.Step, cause analysis.Cause) string {
	words := driverWords[cause.Driver]
	if step.Added() || step.Gone() || words.figure == nil {
		return ""
	}
	return " (" + words.figure(step.Before) + " → " + words.figure(step.After) + words.unit + ")"
}

// because gives the causes of a step's change in a few words, for a table.
func because(step *analysis.Step) string {
	const leastShownChange = 0.05 // in runs a trace
	if step.Added() || step.Gone() {
		return ""
	}
	var words []string
	for _, cause := range step.MainCauses() {
		words = append(words, causeWords(step, cause))
	}
	runsBefore := step.Before.PerTrace(float64(step.Before.Runs))
	runsAfter := step.After.PerTrace(float64(step.After.Runs))
	if len(words) == 0 && math.Abs(runsAfter-runsBefore) >= leastShownChange {
		return "runs " + wording.Average(runsBefore) + " → " + wording.Average(runsAfter) + " times"
	}
	return strings.Join(words, ", ")
}

func statusOf(step *analysis.Step) string {
	switch {
	case step.Added():
		return "added"
	case step.Gone():
		return "gone"
	case step.Changed():
		return "changed"
	}
	return "same"
}
