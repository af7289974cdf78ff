package report

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
)

// Badge is a short piece of safe text with a tone.
type Badge struct {
	Text string
	Tone Tone
}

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
	RunningBadge    = Badge{SignRunning + " running", Accent}
	UnfinishedBadge = Badge{SignStopped + " unfinished", Muted}
)

const badgeWordWidth = 24

// spanBadges says what a span records about its own outcome, worst first:
// "✗ timeout", "✂ length", "tool_calls".
func spanBadges(span model.Span) []Badge {
	var badges []Badge
	if span.Failed() {
		badges = append(badges, signed(SignError, span.ErrorType(), "error", Error))
	}
	if finish := finishBadge(span); finish.Text != "" && (!span.Failed() || span.Finish() > record.FinishError) {
		badges = append(badges, finish)
	}
	if span.Tripped() {
		badges = append(badges, Badge{SignTripped + " tripped", Warning})
	}
	if span.CycleCut() {
		badges = append(badges, Badge{SignCycle + " cycle cut", Warning})
	}
	if span.Running() {
		badges = append(badges, RunningBadge)
	}
	return badges
}

// finishBadge says why a model stopped, in its provider's word. Its text is "" if unknown.
func finishBadge(span model.Span) Badge {
	word := span.FinishWord()
	switch span.Finish() {
	case record.FinishLength:
		return signed(SignTruncated, word, "length", Warning)
	case record.FinishFiltered:
		return signed(SignFiltered, word, "filtered", Warning)
	case record.FinishError:
		return signed(SignError, word, "error", Error)
	default:
		return Badge{Clip(word, badgeWordWidth), Muted}
	}
}

func signed(sign, word, otherwise string, tone Tone) Badge {
	if word == "" {
		word = otherwise
	}
	return Badge{sign + " " + Clip(word, badgeWordWidth), tone}
}

// TotalsBadges counts the errors, cut-off and filtered answers in some totals: "✗1", "✂1".
func TotalsBadges(t model.Totals) []Badge {
	badges := counted(nil, SignError, int(t.Errors), Error)
	badges = counted(badges, SignTruncated, int(t.Truncated), Warning)
	return counted(badges, SignFiltered, int(t.Filtered), Warning)
}

func counted(badges []Badge, sign string, n int, tone Tone) []Badge {
	if n <= 0 {
		return badges
	}
	return append(badges, Badge{sign + Tokens(n), tone})
}

// RowBadges is everything that a span's row shows: its own badges, then counts of
// the problems below it. Until the analysis is ready, a may be nil.
func RowBadges(a *analysis.Analysis, span model.Span) []Badge {
	badges := spanBadges(span)
	if analysis.LacksUsage(span) {
		badges = append(badges, Badge{SignNoUsage + " no usage", Warning})
	}
	if a != nil && a.IsRepeat(span) {
		badges = append(badges, Badge{SignLoop + " loop", Warning})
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
		badges = counted(badges, kindBadge(kind).Text, n, kindBadge(kind).Tone)
	}
	return badges
}

// FindingBadges counts a trace's findings of the kinds that its totals do not: "↻1".
func FindingBadges(a *analysis.Analysis) (badges []Badge) {
	for kind := analysis.Loop; kind <= analysis.Cycle; kind++ {
		n := 0
		for root := range a.Trace().Roots() {
			n += a.Within(root, kind)
		}
		badges = counted(badges, kindBadge(kind).Text, n, kindBadge(kind).Tone)
	}
	return badges
}
