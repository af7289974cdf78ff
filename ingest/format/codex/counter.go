package codex

import "github.com/tracewalk/tracewalk/model/record"

// runningTotal is the sum of a session's tokens so far.
type runningTotal struct{ input, output uint64 }

// counter tells the token_count of a new call from one that only repeats the last.
//
// Each such event has the last call's usage and the session's running total, and Codex
// writes it again whenever, say, a rate limit changes. The total alone is not trusted,
// or one corrupt figure would add or lose a call.
type counter struct {
	total runningTotal
	last  record.Usage
	// inherited is set until the first count of a session whose total continues another's.
	inherited bool
}

// advance takes in a count, and reports whether it is a new call's. Awaited says that
// the model has written items which have no count yet.
//
//  1. A count of no tokens is never a call.
//  2. An awaited count is new unless both its total and its usage repeat the last.
//  3. Otherwise, the first count of an inherited total is the other session's last call.
//  4. Any other count is new if the total rose by just its usage, or if both changed.
func (c *counter) advance(total runningTotal, usage record.Usage, awaited bool) bool {
	before := *c
	c.total = total
	c.inherited = false
	if usage.Tokens() == 0 {
		return false
	}
	c.last = usage
	totalChanged := total != before.total
	usageChanged := usage != before.last
	switch {
	case awaited:
		return totalChanged || usageChanged
	case before.inherited:
		return false
	}
	return before.addsUp(usage, total) || (totalChanged && usageChanged)
}

// addsUp reports whether the counter's total and one more call's usage make next.
// A total that is less than its own last call is corrupt, and proves nothing.
func (c *counter) addsUp(usage record.Usage, next runningTotal) bool {
	if c.total.input < uint64(c.last.Input) {
		return false
	}
	return next == runningTotal{input: c.total.input + uint64(usage.Input), output: c.total.output + uint64(usage.Output)}
}
