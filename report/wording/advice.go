package wording

import (
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Advice says a cause of cost with its price, and what to do about it.
func (w ContextWords) Advice(a contexts.Advice) termtext.Badge {
	price := "about " + roughDollars(a.Cost)
	saving := " to save about " + roughDollars(a.Saving)
	if a.Cost == 0 {
		price = Tokens(a.Input) + " input tokens"
		saving = ""
	}
	var text string
	switch a.Kind {
	case contexts.LargeResult:
		text = "The " + w.mention(a.Source) + " was sent " + times(a.Times) + ", for " + price +
			". Cut it to a tenth" + saving + "."
	case contexts.RepeatedResult:
		text = "The " + w.mention(a.Source) + " came again unchanged " + times(a.Times) + " while it was still in the context" +
			". Reuse the first to save " + price + "."
	case contexts.UnusedTools:
		text = w.unusedTools(a) + " to save " + price + "."
	case contexts.NeverCached:
		text = "The history is not read from the cache on " + Plural(a.Times, "call") + ". " + cacheRemedy(a) + saving + "."
	case contexts.UncachedPrompt:
		text = "The same long prompt (" + SourceTokens(a.Input/int64(a.Times), true) + " tokens) began " + Plural(a.Times, "more run") +
			" within minutes of another, and was not read from the cache. " + cacheRemedy(a) + saving + "."
	case contexts.LostCache:
		text = "Cache lost on " + lostCalls(a) + ", " + price + ": " + lostCause(a) + "." + lossRemedy(a)
	}
	return termtext.Badge{Text: text, Tone: termtext.Warning}
}

// roughDollars is Dollars for a sentence, which needs no more than cents.
func roughDollars(amount float64) string { return dollars(amount, 2) }

// mention is a result within a sentence: "Read result of call 1 (package-lock.json, 135k tokens)".
func (w ContextWords) mention(s *contexts.Source) string {
	details := termtext.JoinPresent(", ", w.Subject(s, NameWidth), SourceTokens(s.Tokens, s.Estimated)+" tokens")
	return If(s.Call == 0, "earlier ") + w.noun(s.Kind, s.Name, false) + If(s.Call > 0, " of call "+Count(s.Call)) + " (" + details + ")"
}

func times(count int) string {
	switch count {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return Count(count) + " times"
}

func (w ContextWords) unusedTools(a contexts.Advice) string {
	const mostNamed = 3
	var names []string
	for _, name := range a.Tools[:min(len(a.Tools), mostNamed)] {
		names = append(names, termtext.Clip(w.Name(name), NameWidth))
	}
	if rest := len(a.Tools) - len(names); rest > 0 {
		names = append(names, Count(rest)+" more")
	}
	sent := " sent " + Count(a.Times) + " times and never called. Leave "
	if len(a.Tools) == 1 {
		return "The tool " + names[0] + " was" + sent + "it out"
	}
	return "The tools " + List(names) + " were" + sent + "them out"
}

func cacheRemedy(a contexts.Advice) string {
	if a.IsOff {
		return "Turn on prompt caching for all of it"
	}
	if a.Kind == contexts.UncachedPrompt {
		return "Put it first and mark it for caching"
	}
	return "Keep the start of the prompt the same from call to call"
}

func lostCalls(a contexts.Advice) string {
	if a.Times == 1 {
		return "call " + Count(a.Loss.Call)
	}
	return Plural(a.Times, "call")
}

// lostCause is LossCause for one loss or several.
func lostCause(a contexts.Advice) string {
	switch {
	case a.Times > 1 && a.Loss.Cause == contexts.Expired:
		return "it expired in pauses between calls"
	case a.Times > 1 && a.Loss.Cause == contexts.ModelChanged:
		return "the model changed"
	}
	return LossCause(a.Loss)
}

// lossRemedy is "" unless the prefix changes again and again.
func lossRemedy(a contexts.Advice) string {
	switch {
	case a.Loss.Cause != contexts.PrefixChanged || a.Times == 1:
		return ""
	case a.Loss.Place.IsDropped:
		return " Trim less often, and more at a time."
	case a.Loss.Place.Part == contexts.Tools:
		return " Offer the same tools in the same order."
	}
	return " Move what changes to the end."
}
