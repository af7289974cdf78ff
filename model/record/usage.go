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

// Less returns u less other, part by part. No part goes below zero.
func (u Usage) Less(other Usage) Usage {
	minus := func(x, y uint32) uint32 { return x - min(x, y) }
	rest := Usage{
		Output:     minus(u.Output, other.Output),
		Reasoning:  minus(u.Reasoning, other.Reasoning),
		CacheRead:  minus(u.CacheRead, other.CacheRead),
		CacheWrite: minus(u.CacheWrite, other.CacheWrite),
	}
	rest.CacheWriteHour = min(minus(u.CacheWriteHour, other.CacheWriteHour), rest.CacheWrite)
	rest.Input = minus(u.NewInput(), other.NewInput()) + rest.CacheRead + rest.CacheWrite
	return rest
}
