package wording

import (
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
	SignNoUsage   = "∅"
	SignCycle     = "∞"
	SignHealthy   = "✓"
	SignRunning   = "●"
	SignStopped   = "○"
)

// The badges of a span with no end: while it may yet get one, and once it will not.
var (
	RunningBadge    = termtext.Badge{SignRunning + " running", termtext.Accent}
	UnfinishedBadge = termtext.Badge{SignStopped + " unfinished", termtext.Muted}
)

const badgeWordWidth = 24

// SpanBadges says what a span records about its own outcome, worst first:
// "✗ timeout", "✂ length", "tool_calls".
func SpanBadges(span model.Span) []termtext.Badge {
	var badges []termtext.Badge
	if span.Failed() {
		badges = append(badges, signed(SignError, span.ErrorType(), "error", termtext.Error))
	}
	if finish := finishBadge(span); finish.Text != "" && (!span.Failed() || span.Finish() > record.FinishError) {
		badges = append(badges, finish)
	}
	if span.Tripped() {
		badges = append(badges, termtext.Badge{SignTripped + " tripped", termtext.Warning})
	}
	if span.CycleCut() {
		badges = append(badges, termtext.Badge{SignCycle + " cycle cut", termtext.Warning})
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
		return signed(SignTruncated, word, "length", termtext.Warning)
	case record.FinishFiltered:
		return signed(SignFiltered, word, "filtered", termtext.Warning)
	case record.FinishError:
		return signed(SignError, word, "error", termtext.Error)
	default:
		return termtext.Badge{termtext.Clip(word, badgeWordWidth), termtext.Muted}
	}
}

func signed(sign, word, otherwise string, tone termtext.Tone) termtext.Badge {
	if word == "" {
		word = otherwise
	}
	return termtext.Badge{sign + " " + termtext.Clip(word, badgeWordWidth), tone}
}

// TotalsBadges counts the errors, cut-off and filtered answers in some totals: "✗1", "✂1".
func TotalsBadges(t model.Totals) []termtext.Badge {
	badges := counted(nil, SignError, int(t.Errors), termtext.Error)
	badges = counted(badges, SignTruncated, int(t.Truncated), termtext.Warning)
	return counted(badges, SignFiltered, int(t.Filtered), termtext.Warning)
}

func counted(badges []termtext.Badge, sign string, n int, tone termtext.Tone) []termtext.Badge {
	if n <= 0 {
		return badges
	}
	return append(badges, termtext.Badge{sign + Tokens(n), tone})
}

// RowBadges is everything that a span's row shows: its own badges, then counts of
// the problems below it. Until the analysis is ready, a may be nil.
func RowBadges(a *analysis.Analysis, span model.Span) []termtext.Badge {
	badges := SpanBadges(span)
	if analysis.LacksUsage(span) {
		badges = append(badges, termtext.Badge{SignNoUsage + " no usage", termtext.Warning})
	}
	if a != nil && a.IsRepeat(span) {
		badges = append(badges, termtext.Badge{SignLoop + " loop", termtext.Warning})
	}
	if !span.HasChildren() {
		return badges
	}
	below, own := span.Totals(), span.Own()
	below.Errors -= own.Errors
	below.Truncated -= own.Truncated
	below.Filtered -= own.Filtered
	badges = append(badges, TotalsBadges(below)...)
	for kind := analysis.Loop; a != nil && kind <= analysis.MissingUsage; kind++ {
		n := a.Within(span, kind)
		if n > 0 && slices.ContainsFunc(a.FindingsAt(span), func(f analysis.Finding) bool { return f.Kind == kind }) {
			n--
		}
		badges = counted(badges, KindBadge(kind).Text, n, KindBadge(kind).Tone)
	}
	return badges
}

// FindingBadges counts a trace's findings of the kinds that its totals do not: "↻1".
func FindingBadges(a *analysis.Analysis) (badges []termtext.Badge) {
	for kind := analysis.Loop; kind <= analysis.Cycle; kind++ {
		n := 0
		for root := range a.Trace().Roots() {
			n += a.Within(root, kind)
		}
		badges = counted(badges, KindBadge(kind).Text, n, KindBadge(kind).Tone)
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
