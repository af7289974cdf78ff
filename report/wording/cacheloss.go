package wording

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// LossCause says why a cache was lost, as a clause: "the system prompt changes at line 1".
func LossCause(loss *contexts.Loss) string {
	switch loss.Cause {
	case contexts.Expired:
		return "it expired" + If(loss.Idle > 0, " in a pause of "+Duration(loss.Idle))
	case contexts.ModelChanged:
		return "the model changed to " + termtext.Clip(loss.Span.Model(), NameWidth)
	case contexts.PrefixChanged:
		return prefixChange(loss.Place)
	}
	return "the cause is not recorded"
}

func prefixChange(place contexts.Place) string {
	atLine := If(place.Line > 0, " at line "+Count(place.Line))
	switch {
	case place.IsDropped:
		return "earlier messages are dropped from the history"
	case place.Part == contexts.System:
		return "the system prompt changes" + atLine
	case place.Part == contexts.Tools:
		return "the tool definitions change"
	case place.Part == "":
		return "an earlier message changes"
	}
	return "an earlier " + ContextWords{}.noun(place.Part, "", false) + " changes" + atLine
}

// ChangedLines returns the line at which a prefix changed, as it was and as it became, each from
// a little before the change and in at most width cells. Both are "" unless content is on.
func (w ContextWords) ChangedLines(loss *contexts.Loss, width int) (before, after string) {
	if loss == nil || !w.Policy.Content {
		return "", ""
	}
	was, now := []rune(loss.Place.Before), []rune(loss.Place.After)
	same := 0
	for same < min(len(was), len(now)) && was[same] == now[same] {
		same++
	}
	from := max(same-width*2/3, 0)
	clip := func(line []rune) string { return termtext.Clip(If(from > 0, "…")+string(line[from:]), width) }
	return clip(was), clip(now)
}

// CacheBadge says that a call lost the cache, or else how much of its input came from there:
// "94% cached". Its text is "" if neither holds. Loss may be nil.
func CacheBadge(span model.Span, loss *contexts.Loss) termtext.Badge {
	own := span.Own()
	switch {
	case loss != nil:
		return termtext.Badge{Text: "cache lost", Tone: termtext.Warning}
	case own.CacheRead == 0:
		return termtext.Badge{}
	}
	// It is rounded down, so that only a whole hit is 100%.
	return termtext.Badge{Text: Count(own.CacheRead*100/max(own.Input, own.CacheRead)) + "% cached", Tone: termtext.Muted}
}
