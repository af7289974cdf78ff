package record

// Usage is the token count of one model call. Input includes cache reads and
// writes, CacheWrite includes CacheWriteHour, and Output includes Reasoning.
type Usage struct {
	Input, Output         uint32
	CacheRead, CacheWrite uint32
	CacheWriteHour        uint32
	Reasoning             uint32
}

// MaxTokens is the largest believable count for one call. Readers report a
// larger one instead of summing it.
const MaxTokens = 1_000_000_000

// Tokens is input plus output.
func (u Usage) Tokens() int64 { return int64(u.Input) + int64(u.Output) }

// NewInput is the input that was neither read from nor written to a cache.
func (u Usage) NewInput() uint32 { return u.Input - min(u.Input, u.CacheRead+u.CacheWrite) }

// filledFrom returns u with the counts it lacks taken from other, as far as
// they fit inside u's own.
func (u Usage) filledFrom(other Usage) Usage {
	if u.Input == 0 {
		u.Input = other.Input
	}
	// One report of a call may leave out the reasoning that another includes.
	if u.Output == 0 || u.Reasoning == 0 && u.Output+other.Reasoning == other.Output {
		u.Output = other.Output
	}
	if u.CacheRead == 0 && other.CacheRead+u.CacheWrite <= u.Input {
		u.CacheRead = other.CacheRead
	}
	if u.CacheWrite == 0 && other.CacheWrite+u.CacheRead <= u.Input {
		u.CacheWrite = other.CacheWrite
	}
	if u.CacheWriteHour == 0 && other.CacheWriteHour <= u.CacheWrite {
		u.CacheWriteHour = other.CacheWriteHour
	}
	if u.Reasoning == 0 && other.Reasoning <= u.Output {
		u.Reasoning = other.Reasoning
	}
	return u
}
