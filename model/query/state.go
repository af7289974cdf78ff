package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// states are the words that may follow "is:".
var states = map[string]func(model.Span) bool{
	"error":        model.Span.Failed,
	"truncated":    IsTruncated,
	"filtered":     IsFiltered,
	"tripped":      model.Span.Tripped,
	"problem":      hasProblem,
	"call":         model.Span.IsCall,
	"running":      model.Span.Running,
	"root":         func(span model.Span) bool { return span.Depth() == 0 },
	"leaf":         func(span model.Span) bool { return !span.HasChildren() },
	"orphan":       isOrphan,
	"local":        IsLocal,
	"unpriced":     model.Span.Unpriced,
	"cached":       func(span model.Span) bool { return span.Usage().CacheRead > 0 },
	"doubted":      model.Span.HasDoubt,
	"inferred":     model.Span.Inferred,
	"scored":       model.Span.HasScores,
	"failed_score": model.Span.FailsScore,
	"wrapper":      model.Span.IsWrapper,
	"cache_miss":   func(model.Span) bool { return false }, // a span alone cannot tell; see term.wantsLostCaches
}

var stateAliases = map[string]string{
	"failed": "error", "errors": "error",
	"cut": "truncated", "cutoff": "truncated", "cut-off": "truncated", "length": "truncated",
}

func stateNames() []string { return slices.Sorted(maps.Keys(states)) }

// IsTruncated reports whether the span's answer was cut off at a token limit.
func IsTruncated(span model.Span) bool { return span.Finish() == record.FinishLength }

// IsFiltered reports whether a content filter stopped the span's answer.
func IsFiltered(span model.Span) bool { return span.Finish() == record.FinishFiltered }

// IsLocal reports whether the span is a call to a model on the user's own machine.
func IsLocal(span model.Span) bool { return span.IsCall() && span.PriceSource() == model.PriceLocal }

// IsStandIn reports whether the store made the span up to hold others, in place of a
// missing parent, a run or an agent.
func IsStandIn(span model.Span) bool {
	flags := span.Labels().Flags
	return !span.IsRecorded() && !flags.Has(record.Synthetic) || flags.Has(record.StandsForDropped)
}

func hasProblem(span model.Span) bool {
	return span.Failed() || IsTruncated(span) || IsFiltered(span) || span.Tripped() || span.FailsScore()
}

func isOrphan(span model.Span) bool {
	parent, ok := span.Parent()
	return ok && parent.IsPlaceholder()
}

func stateTerm(c clause) (term, error) {
	if c.operator().IsOrdering() {
		return term{}, c.sign.Mistake("is takes a colon, as in is:error")
	}
	tests, err := parseEach(c.values, func(value Token) (func(model.Span) bool, error) {
		word := strings.ToLower(value.Text)
		if test, ok := states[cmp.Or(stateAliases[word], word)]; ok {
			return test, nil
		}
		if slices.Contains(record.KindNames(), word) {
			err := c.whole.Mistake("%q is a kind of span", word)
			err.Suggestion = "kind:" + word
			return nil, err
		}
		return nil, value.Unknown("something a span can be", stateNames())
	})
	if err != nil {
		return term{}, err
	}
	has := func(word string) bool {
		return slices.ContainsFunc(c.values, func(value Token) bool { return strings.EqualFold(value.Text, word) })
	}
	t := storedTerm(anyOf(tests))
	t.figures = record.OnOutcome
	t.wantsRoots = has("root")
	if has("cache_miss") {
		t.wantsLostCaches = true
		t.figures |= record.OnInput | record.OnTokenParts
	}
	return t, nil
}
