package contexts

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/internal/parallel"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// Reading a result again costs about as much as loading it did. So it is read only where its
// text matters: to share a rise with others, or to confirm that it is a repeat.

// measureResults reads the results of some sessions whose text matters.
func (r *reading) measureResults(ctx context.Context, sessions []*session) error {
	chains := chainsOf(sessions)
	byChain := make([][]*result, len(chains))
	parallel.Each(len(chains), func(i int) { byChain[i] = resultsToMeasure(chains[i].steps, r.goal == wholeBill) })
	results := slices.Concat(byChain...)
	if len(results) == 0 {
		return nil
	}
	if results[0].span.Trace().Snapshot().MayHoldInputs() {
		return measure(ctx, results)
	}
	// What records no tool's input seldom records a result, so a few are tried first.
	tried := 16
	if r.lacksResults {
		tried = 1
	}
	var sample []*result
	for some := range slices.Chunk(results, len(results)/tried+1) {
		sample = append(sample, some[0])
	}
	err := measure(ctx, sample)
	r.lacksResults = !slices.ContainsFunc(sample, func(each *result) bool { return each.Result.Chars > 0 })
	if r.lacksResults {
		return err
	}
	return measure(ctx, results)
}

func measure(ctx context.Context, results []*result) error {
	span := func(i int) model.Span { return results[i].span }
	return span(0).Trace().Snapshot().ScanDetails(ctx, len(results), span, func(i int, detail record.Detail) {
		results[i].ToolIO = conversation.ToolIOOf(detail)
	})
}

// purpose is what a tool's span says of its input: the tool, and any command or path.
type purpose struct{ name, tool, title record.Symbol }

// sized is a result with the rise that it caused, or with 0 if it shared that.
type sized struct {
	*result
	tokens int64
}

func resultsToMeasure(chain []*step, findsRepeats bool) (results []*result) {
	const mostCompared = 32
	held := map[purpose][]sized{}
	choose := func(r *result) {
		if !r.isChosen {
			r.isChosen = true
			results = append(results, r)
		}
	}
	for i, next := range chain[1:] {
		call := chain[i]
		rise := next.input() - call.input() - call.reply()
		if call.isCompacted || isDeepFall(chain[0], call, next) {
			clear(held)
		}
		for n := range call.results {
			own := sized{&call.results[n], rise}
			if len(call.results) > 1 {
				own.tokens = 0
				choose(own.result)
			}
			if !findsRepeats || len(call.results) == 1 && rise < noticeableTokens {
				continue
			}
			labels := own.span.Labels()
			key := purpose{labels.Name, labels.Tool, labels.Title}
			for _, earlier := range held[key] {
				if mayBeSame(earlier.tokens, own.tokens, call.reasoning()) {
					choose(earlier.result)
					choose(own.result)
				}
			}
			held[key] = append(held[key][max(len(held[key])-mostCompared, 0):], own)
		}
	}
	return results
}

// mayBeSame reports whether two rises may be those of one text. They differ a little by the ids
// and notes around it, and by any reasoning that was sent with it.
func mayBeSame(a, b, reasoning int64) bool {
	const slack = 64
	return a == 0 || b == 0 || max(a-b, b-a) <= slack+reasoning
}
