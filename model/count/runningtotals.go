package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a log whose counts only ever rise is in doubt, since they may be running totals.
//
// A program that logs a callback's or a client's totals after each call writes:
//
//	1200,80   2450,210   3900,260   5600,410   7450,470
//
// The input of a conversation rises by itself, but its output does not. Five outputs come in
// rising order by chance once in 120 times. Nothing is subtracted, since they may yet be calls.

// MayBeRunningTotals is the doubt that this rule raises.
var MayBeRunningTotals = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage,
	Text:    "input and output rise with every call, as running totals do; if they are such, totals are too high, so log each call's own counts",
}

const (
	// convincingOdds are those against five outputs being in rising order.
	convincingOdds = 120
	// shortestRise is how many calls a counter must have risen over for its fall to be a fresh start.
	shortestRise = 3
	// examinedCalls is how many calls of a file decide for all of it.
	examinedCalls = 200
)

// RunningTotals examines the first calls of one file. The zero value is ready to use.
type RunningTotals struct {
	counters map[counterKey]rise
	calls    int
	odds     float64 // against all rises so far being chance
	ruledOut bool
	// addsUp says that some counter has grown as a sum does, and not as a made-up series or a conversation.
	addsUp bool
}

// counterKey is what a program may keep separate totals for.
type counterKey struct {
	scope record.Scope
	model record.Symbol
}

// rise is a run of calls, each with more input and output than the one before.
type rise struct {
	calls       int
	first, last record.Usage
}

// IsDecided reports whether further calls would change nothing.
func (t *RunningTotals) IsDecided() bool { return t.ruledOut || t.calls >= examinedCalls }

// AreLikely reports whether the calls so far seem to have running totals.
func (t *RunningTotals) AreLikely() bool { return !t.ruledOut && t.addsUp && t.odds >= convincingOdds }

// Add examines the file's next record.
func (t *RunningTotals) Add(r *record.Record) {
	if t.calls == 0 {
		t.counters = map[counterKey]rise{}
		t.odds = 1
	}
	t.calls++
	key := counterKey{r.Scope, r.Model}
	run := t.counters[key]
	usage := r.Usage
	switch {
	case usage.Input == 0, usage.Output == 0, usage == run.last:
		return
	case run.calls == 0:
		run.first = usage
	case usage.Input > run.last.Input && usage.Output > run.last.Output:
		t.addsUp = t.addsUp || run.addsUpTo(usage)
	case usage.Input < run.last.Input && usage.Output < run.last.Output && run.calls >= shortestRise:
		run = rise{first: usage}
	default:
		t.ruledOut = true
	}
	run.calls++
	run.last = usage
	t.counters[key] = run
	t.odds *= float64(run.calls)
}

// addsUpTo reports whether a further call's counts could be the sum of a rise's calls and its own.
// They are then about as many times the first as there are calls, but not by even steps.
func (r rise) addsUpTo(next record.Usage) bool {
	calls := int64(r.calls + 1)
	hasGrown := 2*int64(next.Input) >= calls*int64(r.first.Input) && 2*int64(next.Output) >= calls*int64(r.first.Output)
	isEvenStep := int64(next.Output-r.last.Output)*(calls-2) == int64(r.last.Output-r.first.Output)
	return calls >= shortestRise && hasGrown && !isEvenStep
}
