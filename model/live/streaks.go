package live

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// alertingStreak is how many alike calls in a row are taken for a loop.
const alertingStreak = 6

// streakDetector finds loops in traces that record nothing but calls, such as those of
// a token ledger. All that shows of a loop there is the same counts again and again.
type streakDetector map[streakKey]streak

type streakKey struct{ trace, agent, model record.Symbol }

// streak is the latest calls that have the same counts.
type streak struct {
	input, output uint32
	length        int64
}

// observe takes in a call, and returns an alert if it is the one that makes a streak a loop.
func (d streakDetector) observe(call model.Span) (Alert, bool) {
	usage := call.Usage()
	if !hasOnlyCalls(call.Trace()) || usage.Output == 0 {
		return Alert{}, false
	}
	if len(d) > mostCallers {
		clear(d)
	}
	key := streakKey{trace: call.Trace().IDSymbol(), agent: call.Scope().Agent, model: call.Labels().Model}
	current := d[key]
	if current.input != usage.Input || current.output != usage.Output {
		current = streak{input: usage.Input, output: usage.Output}
	}
	current.length++
	d[key] = current
	if current.length != alertingStreak {
		return Alert{}, false
	}
	return Alert{Kind: Streak, Span: call, Count: current.length}, true
}

func hasOnlyCalls(trace model.Trace) bool { return trace.Totals().Spans == trace.Totals().Calls }
