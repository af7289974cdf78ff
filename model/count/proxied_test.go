package count

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestSpanIsCountedAtTheProxiedCallThatItTimed(t *testing.T) {
	report := func(handle Handle, model string, from, to time.Duration, usage record.Usage) CallReport {
		return CallReport{Handle: handle, Model: model, Usage: usage, Time: Interval{int64(from * time.Millisecond), int64(to * time.Millisecond)}}
	}
	full := record.Usage{Input: 100, Output: 30, CacheRead: 60, Reasoning: 20}
	failed := report(5, "gpt-4o", 7000, 7100, record.Usage{})
	failed.Failed = true
	calls := NewProxiedCalls([]CallReport{
		failed,
		report(4, "gpt-4o", 5000, 5900, record.Usage{}),
		report(3, "gpt-4o", 4000, 4900, record.Usage{}),
		report(2, "gpt-4o-2024-08-06", 1100, 2100, full),
		report(1, "gpt-4o-2024-08-06", 1000, 2000, full),
		report(6, "gpt-4o", 9000, 9002, full),
	})
	for name, test := range map[string]struct {
		span CallReport
		want Handle
	}{
		"the same counts":                  {report(0, "alias", 990, 2010, full), 1},
		"the nearer of two":                {report(0, "alias", 1090, 2110, full), 2},
		"input without the cache":          {report(0, "alias", 990, 2010, record.Usage{Input: 40, Output: 30}), 1},
		"output without the reasoning":     {report(0, "alias", 990, 2010, record.Usage{Input: 100, Output: 10}), 1},
		"another input":                    {report(0, "gpt-4o", 8990, 9010, record.Usage{Input: 99, Output: 30}), 0},
		"another output":                   {report(0, "gpt-4o", 8990, 9010, record.Usage{Input: 100, Output: 31}), 0},
		"before it":                        {report(0, "gpt-4o", 100, 900, full), 0},
		"after it":                         {report(0, "gpt-4o", 9100, 9900, full), 0},
		"a clock that is a little ahead":   {report(0, "gpt-4o", 9005, 9008, full), 6},
		"a clock that is a little behind":  {report(0, "gpt-4o", 8995, 8998, full), 6},
		"an end before its start":          {report(0, "gpt-4o", 9000, 1000, full), 0},
		"no counts":                        {report(0, "gpt-4o", 990, 2010, record.Usage{}), 1},
		"no counts, a provider's prefix":   {report(0, "openai/gpt-4o", 6990, 7110, record.Usage{}), 5},
		"no counts, another model":         {report(0, "llama3", 6990, 7110, record.Usage{}), 0},
		"counts that the call lacks":       {report(0, "gpt-4o", 3990, 4910, full), 3},
		"counts of two calls that lack it": {report(0, "gpt-4o", 3990, 5910, full), 0},
		"counts, though the call failed":   {report(0, "gpt-4o", 6990, 7110, full), 0},
	} {
		if got := calls.CountedAt(&test.span); got != test.want {
			t.Errorf("%s: counted at %d, want %d", name, got, test.want)
		}
	}
}
