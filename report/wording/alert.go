package wording

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// SignSpike marks a call that spent far more than is usual.
const SignSpike = "▲"

// Alert says an alert in one line that is safe to pass on.
func Alert(a live.Alert) string {
	if a.Kind == live.Breach {
		return breach(*a.Result)
	}
	who := cmp.Or(termtext.Clip(a.Span.Agent(), NameWidth), stepName(a.Span))
	var text string
	switch a.Kind {
	case live.Loop:
		text = Sentence(analysis.Finding{Kind: analysis.Loop, Span: a.Span, Repeats: int32(a.Count)}).Text
	case live.Streak:
		text = SignLoop + " Loop? " + who + " made " + Count(a.Count) + " calls in a row of exactly " + TokenParts(a.Span.Own()) + "."
	case live.CacheLosses:
		text = SignCacheLoss + " Cache lost: " + who + " paid again for its history on " + Count(a.Count) + " calls in a row, " +
			Tokens(a.Loss.Tokens) + " tokens on the last; " + LossCause(a.Loss) + "."
	case live.CallSpike:
		text = SignSpike + " Spike: " + who + " spent " + Tokens(a.Count) + " tokens in one call, up from at most " + Tokens(a.Usual) + "."
	default:
		return SignSpike + " Spike: " + Tokens(a.Count) + " uncached tokens in one minute, up from at most " + Tokens(a.Usual) + "."
	}
	return text + " In " + ShortID(a.Span.Trace().Snapshot().Text(live.RunOf(a.Span.Trace()))) + "."
}
