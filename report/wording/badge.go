package wording

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// The signs of what can be wrong with a span. Each takes one cell in any terminal.
const (
	SignError     = "✗"
	SignTruncated = "✂"
	SignFiltered  = "⊘"
	SignLoop      = "↻"
	SignTripped   = "⚑"
	SignScore     = "☆"
	SignNoUsage   = "∅"
	SignCycle     = "∞"
	SignHealthy   = "✓"
	SignNeutral   = "·"
	SignRunning   = "●"
	SignStopped   = "○"
)

// The badges of a span with no end: while it may yet get one, and once it will not.
var (
	RunningBadge    = termtext.Badge{Text: SignRunning + " running", Tone: termtext.Accent}
	UnfinishedBadge = termtext.Badge{Text: SignStopped + " unfinished", Tone: termtext.Muted}
)

const badgeWordWidth = 24

// SpanBadges says what a span records about its own outcome, worst first:
// "✗ timeout", "✂ length", "tool_calls".
func SpanBadges(span model.Span) []termtext.Badge {
	var badges []termtext.Badge
	if span.Failed() {
		badges = append(badges, wordBadge(SignError, span.ErrorType(), "error", termtext.Error))
	}
	// Beside a failure, only a cut-off or filtered answer adds anything.
	showsFinish := !span.Failed() || span.Finish() > record.FinishError
	if finish := finishBadge(span); showsFinish && finish.Text != "" {
		badges = append(badges, finish)
	}
	if span.Tripped() {
		badges = append(badges, termtext.Badge{Text: SignTripped + " tripped", Tone: termtext.Warning})
	}
	if span.CycleCut() {
		badges = append(badges, termtext.Badge{Text: SignCycle + " cycle cut", Tone: termtext.Warning})
	}
	if span.Running() {
		badges = append(badges, RunningBadge)
	}
	return badges
}

// finishBadge says why a model stopped, in its provider's word. Its text is "" if unknown.
func finishBadge(span model.Span) termtext.Badge {
	word := span.FinishWord()
	switch span.Finish() {
	case record.FinishLength:
		return wordBadge(SignTruncated, word, "length", termtext.Warning)
	case record.FinishFiltered:
		return wordBadge(SignFiltered, word, "filtered", termtext.Warning)
	default:
		return termtext.Badge{Text: termtext.Clip(word, badgeWordWidth), Tone: termtext.Muted}
	}
}

// wordBadge is a sign and the trace's own word for what happened, or else ours.
func wordBadge(sign, word, otherwise string, tone termtext.Tone) termtext.Badge {
	return termtext.Badge{Text: sign + " " + termtext.Clip(cmp.Or(word, otherwise), badgeWordWidth), Tone: tone}
}

// TotalsBadges counts the errors, cut-off and filtered answers in some totals: "✗1", "✂1".
func TotalsBadges(t model.Totals) []termtext.Badge {
	badges := appendCount(nil, analysis.Error, int(t.Errors))
	badges = appendCount(badges, analysis.Truncated, int(t.Truncated))
	return appendCount(badges, analysis.Filtered, int(t.Filtered))
}

// appendCount appends a badge that counts a kind of problem, if there are any.
func appendCount(badges []termtext.Badge, kind analysis.Kind, n int) []termtext.Badge {
	if n <= 0 {
		return badges
	}
	badge := KindBadge(kind)
	badge.Text += Tokens(n)
	return append(badges, badge)
}

// RowBadges is everything that a span's row shows: its own badges, then counts of
// the problems below it. Until the analysis is ready, a may be nil.
func RowBadges(a *analysis.Analysis, span model.Span) []termtext.Badge {
	badges := SpanBadges(span)
	if span.LacksUsage() {
		badges = append(badges, termtext.Badge{Text: SignNoUsage + " no usage", Tone: termtext.Warning})
	}
	if a != nil && a.IsRepeat(span) {
		badges = append(badges, termtext.Badge{Text: SignLoop + " loop", Tone: termtext.Warning})
	}
	if span.HasScores() {
		badges = append(badges, spanScoreBadges(span)...)
	}
	if !span.HasChildren() {
		return badges
	}
	badges = append(badges, TotalsBadges(problemsBelow(span))...)
	if a == nil {
		return badges
	}
	for kind := analysis.Loop; kind <= analysis.MissingUsage; kind++ {
		badges = appendCount(badges, kind, findingsBelow(a, span, kind))
	}
	return badges
}

// problemsBelow is a span's totals without its own error, cut-off or filtered answer.
func problemsBelow(span model.Span) model.Totals {
	own := span.Own()
	below := span.Totals()
	below.Errors -= own.Errors
	below.Truncated -= own.Truncated
	below.Filtered -= own.Filtered
	return below
}

// findingsBelow counts the findings of a kind below a span, without its own.
func findingsBelow(a *analysis.Analysis, span model.Span, kind analysis.Kind) int {
	n := a.Within(span, kind)
	if n == 0 {
		return 0
	}
	for _, own := range a.FindingsAt(span) {
		if own.Kind == kind {
			n--
		}
	}
	return n
}

// FindingBadges counts a trace's findings of the kinds that its totals do not: "↻1".
func FindingBadges(a *analysis.Analysis) (badges []termtext.Badge) {
	for kind := analysis.Loop; kind <= analysis.Cycle; kind++ {
		n := 0
		for root := range a.Trace().Roots() {
			n += a.Within(root, kind)
		}
		badges = appendCount(badges, kind, n)
	}
	return badges
}

// Settle rewords the badges of a span or trace, in place, if it will never end.
func Settle(badges []termtext.Badge, activity model.Activity) []termtext.Badge {
	if i := slices.Index(badges, RunningBadge); i >= 0 && activity == model.Unfinished {
		badges[i] = UnfinishedBadge
	}
	return badges
}

// KindBadge is the sign and tone of a kind of finding.
func KindBadge(kind analysis.Kind) termtext.Badge {
	return [...]termtext.Badge{
		analysis.Error:        {Text: SignError, Tone: termtext.Error},
		analysis.Truncated:    {Text: SignTruncated, Tone: termtext.Warning},
		analysis.Filtered:     {Text: SignFiltered, Tone: termtext.Warning},
		analysis.Loop:         {Text: SignLoop, Tone: termtext.Warning},
		analysis.Tripped:      {Text: SignTripped, Tone: termtext.Warning},
		analysis.FailedScore:  {Text: SignScore, Tone: termtext.Warning},
		analysis.MissingUsage: {Text: SignNoUsage, Tone: termtext.Warning},
		analysis.Cycle:        {Text: SignCycle, Tone: termtext.Warning},
	}[kind]
}
