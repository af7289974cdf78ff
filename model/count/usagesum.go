package count

import "github.com/tracewalk/tracewalk/model/record"

// usageSum is a record.Usage that can hold the counts of any number of calls.
type usageSum struct {
	input, output                         int64
	cacheRead, cacheWrite, cacheWriteHour int64
	reasoning                             int64
}

func sumOf(usage *record.Usage) usageSum {
	return usageSum{
		input: int64(usage.Input), output: int64(usage.Output), reasoning: int64(usage.Reasoning),
		cacheRead: int64(usage.CacheRead), cacheWrite: int64(usage.CacheWrite), cacheWriteHour: int64(usage.CacheWriteHour),
	}
}

func (a usageSum) plus(b usageSum) usageSum  { return a.plusTimes(1, b) }
func (a usageSum) minus(b usageSum) usageSum { return a.plusTimes(-1, b) }

func (a usageSum) plusTimes(factor int64, b usageSum) usageSum {
	a.input += factor * b.input
	a.output += factor * b.output
	a.cacheRead += factor * b.cacheRead
	a.cacheWrite += factor * b.cacheWrite
	a.cacheWriteHour += factor * b.cacheWriteHour
	a.reasoning += factor * b.reasoning
	return a
}

func (a usageSum) tokens() int64   { return a.input + a.output }
func (a usageSum) newInput() int64 { return a.input - a.cacheRead - a.cacheWrite }

// agreesWith reports whether two reports, which both have tokens, can be of the same calls.
// Producers differ on whether input includes the cache and output the reasoning, and some
// give only one count, or only a total, which is kept as input.
func (a usageSum) agreesWith(b usageSum) bool {
	if a.tokens() == 0 || b.tokens() == 0 {
		return false
	}
	isTotalOfOther := a.tokens() == b.tokens() && min(a.output, b.output) == 0
	return isTotalOfOther || a.inputAgreesWith(b) && a.outputAgreesWith(b)
}

func (a usageSum) inputAgreesWith(b usageSum) bool {
	return equalOrUnknown(a.input, b.input) || a.newInput() == b.input || a.input == b.newInput()
}

func (a usageSum) outputAgreesWith(b usageSum) bool {
	return equalOrUnknown(a.output, b.output) || a.output-a.reasoning == b.output || a.output == b.output-b.reasoning
}

// beyond returns what the counts of one span hold beyond those of some calls. It returns
// false if they hold nothing more, or less of something.
func (a usageSum) beyond(calls usageSum) (record.Usage, bool) {
	rest := a.minus(calls)
	if rest.input <= 0 || rest.output < 0 {
		return record.Usage{}, false
	}
	part := func(count, whole int64) uint32 { return uint32(min(max(count, 0), whole)) }
	usage := record.Usage{Input: uint32(rest.input), Output: uint32(rest.output)}
	usage.CacheRead = part(rest.cacheRead, rest.input)
	usage.CacheWrite = part(rest.cacheWrite, rest.input-int64(usage.CacheRead))
	usage.CacheWriteHour = part(rest.cacheWriteHour, int64(usage.CacheWrite))
	usage.Reasoning = part(rest.reasoning, rest.output)
	return usage, true
}
