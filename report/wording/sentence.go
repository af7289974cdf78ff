package wording

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// The sentences here name only what is safe to pass on.

// NameWidth is the most cells that a name takes in a sentence.
const NameWidth = 48

// Verdict says in one line what happened to a trace: "✂ Answer cut off: chat
// model-a hit its token limit. Before it, lookup_order failed: timeout."
func Verdict(a *analysis.Analysis, watch model.Watch) termtext.Badge {
	v := a.Verdict()
	if v.Lead == nil {
		return noFinding(a, watch)
	}
	line := Sentence(*v.Lead)
	switch {
	case v.Cause == nil:
	case v.Cause.Span == v.Lead.Span:
		line.Text += " It failed" + reason(v.Cause.Span) + "."
	case v.Adjacent:
		line.Text += " Before it, " + failure(v.Cause.Span) + "."
	default:
		line.Text += " Earlier, " + failure(v.Cause.Span) + "."
	}
	if v.More > 0 {
		line.Text += " " + Plural(v.More, "more finding") + "."
	}
	return line
}

// noFinding is the verdict on a trace with no findings. It gives no approval, since the
// answer may still be wrong.
func noFinding(a *analysis.Analysis, watch model.Watch) termtext.Badge {
	line := termtext.Badge{Text: SignNeutral + " Nothing is marked wrong."}
	switch goesOn := a.MayGoOn(watch); {
	case a.Trace().InDoubt():
		line = termtext.Badge{Text: SignDoubt + If(goesOn, " Not finished.") + " No finding, but the figures are in doubt.", Tone: termtext.Warning}
	case goesOn:
		line = termtext.Badge{Text: SignRunning + " Not finished. Nothing is marked wrong so far.", Tone: termtext.Accent}
	}
	if !a.HasAnswer(watch) {
		return line
	}
	var names []string
	for _, step := range a.Sources().Steps {
		if name := stepName(step); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if earlier := a.Sources().Total - len(a.Sources().Steps); earlier > 0 {
		names = append(names, Plural(earlier, "earlier step"))
	}
	if len(names) > 0 {
		line.Text += " The last answer drew on " + List(names) + "."
	}
	return line
}

// List joins one or more items: "a, b and c".
func List(items []string) string {
	last := len(items) - 1
	return termtext.JoinPresent(" and ", strings.Join(items[:last], ", "), items[last])
}

// Sentence says a finding in plain words, after its sign.
func Sentence(f analysis.Finding) termtext.Badge {
	name := stepName(f.Span)
	var text string
	switch f.Kind {
	case analysis.Error:
		text = failure(f.Span) + "." + aftermath(f)
	case analysis.Truncated:
		text = "Answer cut off: " + name + " hit its token limit."
	case analysis.Filtered:
		text = "Answer filtered: " + name + " was stopped by its provider (" + termtext.Clip(f.Span.FinishWord(), NameWidth) + ")."
	case analysis.Loop:
		text = "Loop: " + name + " was called " + Count(f.Repeats) + " times with the same input."
	case analysis.Tripped:
		text = "Guardrail tripped: " + name + "."
	case analysis.FailedScore:
		text = "Failed score: " + scoreClause(f.Score(), ScoreValue(f.Score())) + "."
	case analysis.MissingUsage:
		text = "Usage missing: " + name + " records no tokens, so totals are too low."
	default:
		text = "Broken links: " + name + " is its own ancestor, and is shown as a root."
	}
	return withSign(f, text)
}

// Headline is Sentence in a few words, which fit every finding of its pattern.
func Headline(f analysis.Finding) termtext.Badge {
	predicates := [...]string{
		analysis.Error:        "failed" + reason(f.Span),
		analysis.Truncated:    "was cut off",
		analysis.Filtered:     "was filtered",
		analysis.Loop:         "was called in a loop",
		analysis.Tripped:      "tripped",
		analysis.MissingUsage: "records no tokens",
		analysis.Cycle:        "is its own ancestor",
	}
	text := stepName(f.Span) + " " + predicates[f.Kind]
	switch {
	case f.Kind == analysis.FailedScore:
		text = scoreClause(f.Score(), termtext.Clip(f.Score().Record().Label, NameWidth))
	case f.Recovered:
		text += " (recovered)"
	case f.Fatal():
		text += " (fatal)"
	}
	return withSign(f, text)
}

func withSign(f analysis.Finding, text string) termtext.Badge {
	badge := KindBadge(f.Kind)
	if f.Recovered {
		badge.Tone = termtext.Muted
	}
	return termtext.Badge{Text: badge.Text + " " + text, Tone: badge.Tone}
}

func failure(span model.Span) string { return stepName(span) + " failed" + reason(span) }

// reason is ": " and why a span failed, or "" if it gives no more than "error".
func reason(span model.Span) string {
	cause := span.ErrorType()
	if cause == "" || strings.EqualFold(cause, "error") {
		return ""
	}
	return ": " + termtext.Clip(cause, NameWidth)
}

// aftermath says what came of an error: that it was recovered from, or what failed with it.
func aftermath(f analysis.Finding) string {
	top, spread := f.Reached()
	switch {
	case f.Recovered:
		return " Recovered: a later call succeeded."
	case !spread:
		return ""
	case top.ErrorType() != f.Span.ErrorType():
		return " With it, " + failure(top) + "."
	}
	return " With it, " + stepName(top) + " failed."
}

// NoteSentence says a note on cost in plain words.
func NoteSentence(note analysis.Note) string {
	whole := note.First.Trace().Totals()
	input := Percent(float64(note.Totals.Input) / float64(whole.Input))
	who := cmp.Or(termtext.Clip(note.First.Agent(), NameWidth), stepName(note.First))
	if note.Kind == analysis.HeavyReader {
		return who + " takes " + input + " of the input and writes " +
			Percent(float64(note.Totals.Output)/float64(whole.Output)) + " of the output."
	}
	text := "Context grows: " + who + " went from " + Tokens(note.First.Usage().Input) + " to " +
		Tokens(note.Last.Usage().Input) + " input tokens over " + Plural(note.Totals.Calls, "call")
	if note.Totals.CacheRead > 0 {
		text += ", " + Percent(float64(note.Totals.CacheRead)/float64(note.Totals.Input)) + " read from cache"
	}
	return text + "."
}
