package count

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: a span that repeats the counts or the finish reason of calls below it is no call itself.
// It repeats only what could be its own calls.
//
// The Vercel AI SDK puts usage on ai.generateText as well as on each of its steps, and agent
// frameworks put a sum on the agent's span. Strands Agents has put the sum of all earlier
// turns there too, so a wrapper's figures need not match. Where both a framework and the
// provider's client are instrumented, every call has two nested spans.
//
// But a middleware may embed the query, or ask a small model, inside the span of a chat call,
// and some frameworks hang a tool under the call that asked for it. Those calls are separate.

var unexplainedWrapper = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage,
	Text:    "{span has|spans have} more tokens than the calls below; only those calls are counted",
}

// ownCalls returns those of the calls below a span that it could be repeating.
func (t *tree) ownCalls(span Span, below callSet) callSet {
	counts := sumOf(span.Usage)
	isOneCall := span.saysItIsACall()
	if !isOneCall && counts.agreesWith(below.usage()) {
		return below
	}
	// An agent sums the calls inside its tools too.
	if isOneCall || span.Kind == record.KindNone && span.hasTokens() {
		below = below.where(func(calls *callGroup) bool { return !calls.isInTool })
	}
	if counts.agreesWith(below.usage()) {
		return below
	}
	own := below.where(func(calls *callGroup) bool { return t.hasModelOf(span, calls) || isOfSameSort(span, calls) })
	if isOneCall && span.hasTokens() && t.areOtherCalls(span, own) {
		return own.where(func(calls *callGroup) bool { return !calls.hasTokens })
	}
	return own
}

// isOfSameSort keeps embeddings and answers apart.
func isOfSameSort(span Span, calls *callGroup) bool {
	if span.Kind == record.KindEmbedding {
		return calls.usage.output == 0
	}
	answers := span.Kind == record.KindChat || span.Usage.Output != 0
	return !answers || !calls.isEmbedding
}

func (t *tree) hasModelOf(span Span, calls *callGroup) bool {
	for _, name := range [...]record.Symbol{span.Model, span.RequestModel} {
		if isSameModel(name, calls.model, t.symbols) || isSameModel(name, calls.requestModel, t.symbols) {
			return true
		}
	}
	return false
}

// areOtherCalls reports whether those of the calls that have tokens differ from a span in both
// their models and their counts. The model alone shows nothing, since a gateway has aliases.
func (t *tree) areOtherCalls(span Span, calls callSet) bool {
	mayBeOfModel := func(calls *callGroup) bool { return calls.hasTokens && (calls.model == 0 || t.hasModelOf(span, calls)) }
	return span.Model != 0 && !slices.ContainsFunc(calls, mayBeOfModel) && !t.explainCounts(span, calls)
}

// explainCounts reports whether a span has the counts of all the calls, or of the last of some model.
func (t *tree) explainCounts(span Span, calls callSet) bool {
	counts := sumOf(span.Usage)
	return counts.agreesWith(calls.usage()) || slices.ContainsFunc(calls, func(calls *callGroup) bool {
		return calls.last != nowhere && counts.agreesWith(sumOf(t.nodes[calls.last].Usage))
	})
}

// makeWrapper makes the span at a position a wrapper of its own calls.
func (t *tree) makeWrapper(position int32, own callSet) {
	n := &t.nodes[position]
	n.Role = Wrapper
	gaveRest := t.giveRest(position, own) // transfer.go, as is the next
	t.giveFacts(position, own)
	hasMore := n.Usage.Tokens() > own.usage().tokens()
	if gaveRest || !hasMore || t.explainCounts(n.Span, own) {
		return
	}
	// An agent's sum may be cumulative, but then it is of calls to the agent's own model.
	if n.saysItIsACall() || t.areOtherCalls(n.Span, own) {
		t.doubt(position, unexplainedWrapper)
	}
}
