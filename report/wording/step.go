package wording

import (
	"github.com/tracewalk/tracewalk/model/record"
)

// The signs of the steps in a tree. Each takes one cell.
const (
	SignCall      = "✦"
	SignTool      = "⚙"
	SignRetrieval = "≡"
)

// StepSign is the sign of a kind that analysis.StepKind gives, or "" for a span that is no step.
func StepSign(kind record.Kind) string {
	switch kind {
	case record.KindChat:
		return SignCall
	case record.KindTool:
		return SignTool
	case record.KindRetrieval:
		return SignRetrieval
	default:
		return ""
	}
}

// PassingSpans counts the spans that a tree of steps leaves out.
func PassingSpans(count int) string {
	return Plural(count, "span") + " that only pass" + If(count == 1, "es") + " work on"
}
