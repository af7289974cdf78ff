package codex

import (
	"github.com/tracewalk/tracewalk/model/record"
)

// counter tells the token_count of a new call from one that only repeats the last. It
// does not trust the running total alone, or one corrupt figure would add or lose a call.
type counter struct {
	total   total
	last    record.Usage
	unknown bool // the total continues one that is not in the file
}

// advance takes in a count, and reports whether it is a new call's. Awaited says that
// the model has written items which have no count yet.
func (c *counter) advance(now total, usage record.Usage, awaited bool) bool {
	before := *c
	if c.total, c.unknown = now, false; usage.Tokens() == 0 {
		return false
	}
	c.last = usage
	moved, differs := now != before.total, usage != before.last
	sound := before.total.input >= uint64(before.last.Input)
	addsUp := sound && now == total{before.total.input + uint64(usage.Input), before.total.output + uint64(usage.Output)}
	if awaited {
		return moved || differs
	}
	return !before.unknown && (addsUp || moved && differs)
}
