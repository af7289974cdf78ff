package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a span that repeats the counts or the finish reason of calls below it is no call itself.
//
// The Vercel AI SDK puts the sum of its steps on ai.generateText, and agent frameworks put
// it on the agent's span. Where both a framework and the provider's client are instrumented,
// as with LangChain over OpenAI, every call has two nested spans. The innermost span with
// tokens is the call.

func isWrapper(span Span, below Below) bool {
	hasSomethingToRepeat := span.claimsCall() || span.Finish != record.FinishNone
	switch repeatable(span, below) {
	case callWithTokens:
		return hasSomethingToRepeat
	case callWithoutTokens:
		return hasSomethingToRepeat && !span.hasTokens()
	case noCall:
	}
	return false
}

// repeatable returns the strongest claim below a span that it could be repeating. Some
// frameworks hang a tool under the call that asked for it, and a call made inside that tool
// is a separate one. An agent, though, sums the calls inside its tools too.
func repeatable(span Span, below Below) evidence {
	looksLikeOneCall := span.Kind.IsCall() || span.Kind == record.KindNone && span.hasTokens()
	if looksLikeOneCall {
		return below.outsideTools
	}
	return below.anywhere
}
