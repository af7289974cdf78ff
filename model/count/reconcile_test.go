package count_test

import (
	"cmp"
	"testing"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestReconcile(t *testing.T) {
	type (
		usage    = record.Usage
		reported = count.Reported
	)
	// both marks the input and the output as given.
	both := func(r reported) reported {
		r.HasInput, r.HasOutput = true, true
		return r
	}
	plain := usage{Input: 100, Output: 10}
	parts := usage{Input: 100, Output: 10, CacheRead: 30, CacheWrite: 20, Reasoning: 4}
	partsWith := func(input, output uint32) usage {
		u := parts
		u.Input, u.Output = input, output
		return u
	}
	for _, c := range []struct {
		name     string
		reported reported
		want     usage
	}{
		{"parts are inside by default", both(reported{Usage: new(parts)}), parts},
		{"the cache is known to be beside", both(reported{Usage: new(parts), Total: 110, CachePlacement: count.Beside}), partsWith(150, 10)},
		{"the reasoning is known to be beside", both(reported{Usage: new(parts), Total: 110, ReasoningPlacement: count.Beside}), partsWith(100, 14)},
		{"the cache is likely beside", both(reported{Usage: new(parts), CachePlacement: count.LikelyBeside}), partsWith(150, 10)},
		{"the reasoning is likely beside", both(reported{Usage: new(parts), ReasoningPlacement: count.LikelyBeside}), partsWith(100, 14)},
		{"the total refutes what is likely", both(reported{Usage: new(parts), Total: 110, CachePlacement: count.LikelyBeside, ReasoningPlacement: count.LikelyBeside}), parts},

		{"the cache exceeds the input", both(reported{Usage: &usage{Input: 5, CacheRead: 6}}), usage{Input: 11, CacheRead: 6}},
		{"the cache is all of the input", both(reported{Usage: &usage{Input: 6, CacheRead: 6}}), usage{Input: 6, CacheRead: 6}},
		{"the reasoning exceeds the output", both(reported{Usage: &usage{Output: 5, Reasoning: 6}}), usage{Output: 11, Reasoning: 6}},
		{"the reasoning is all of the output", both(reported{Usage: &usage{Output: 6, Reasoning: 6}}), usage{Output: 6, Reasoning: 6}},
		{"only the hour's cache write is given", both(reported{Usage: &usage{Input: 9, CacheWriteHour: 6}}), usage{Input: 9, CacheWrite: 6, CacheWriteHour: 6}},

		{"the total shows the cache beside", both(reported{Usage: new(parts), Total: 160}), partsWith(150, 10)},
		{"the total shows the reasoning beside", both(reported{Usage: new(parts), Total: 114}), partsWith(100, 14)},
		{"the total shows both beside", both(reported{Usage: new(parts), Total: 164}), partsWith(150, 14)},
		{"the total shows nothing", both(reported{Usage: new(plain), Total: 117, MayBeCall: true}), plain},
		{"the total is too small", reported{Usage: &usage{Input: 100}, HasInput: true, Total: 90}, usage{Input: 100}},
		{"the total is the input alone", reported{Usage: &usage{Input: 100, Reasoning: 4}, HasInput: true, Total: 100}, usage{Input: 100, Output: 4, Reasoning: 4}},

		{"a call has only a total", reported{Total: 110, MayBeCall: true}, usage{Input: 110}},
		{"something else has only a total", reported{Total: 110}, usage{}},
		{"the input is missing", reported{Usage: &usage{Output: 10}, HasOutput: true, Total: 110}, plain},
		{"the output is missing", reported{Usage: &usage{Input: 100}, HasInput: true, Total: 110}, plain},
		{
			"a missing output includes its reasoning",
			reported{Usage: &usage{Input: 100, Reasoning: 4}, HasInput: true, Total: 110, ReasoningPlacement: count.Beside},
			usage{Input: 100, Output: 10, Reasoning: 4},
		},
		{
			"a cache beside the input is no missing output",
			reported{Usage: &usage{Input: 100, CacheRead: 30}, HasInput: true, Total: 130, CachePlacement: count.Beside},
			usage{Input: 130, CacheRead: 30},
		},

		{"the model hides its reasoning", both(reported{Usage: new(plain), Total: 117, HidesReasoning: true}), usage{Input: 100, Output: 17, Reasoning: 7}},
		{"reasoning that is beside is not listed", both(reported{Usage: new(plain), Total: 117, ReasoningPlacement: count.LikelyBeside}), usage{Input: 100, Output: 17, Reasoning: 7}},
		{
			"hidden reasoning with all of the input cached",
			both(reported{Usage: &usage{Input: 100, Output: 10, CacheRead: 100}, Total: 117, HidesReasoning: true}),
			usage{Input: 100, Output: 17, CacheRead: 100, Reasoning: 7},
		},
		{"listed reasoning is not replaced", both(reported{Usage: new(parts), Total: 117, HidesReasoning: true}), parts},
		{"a total alone is no reasoning", reported{Total: 117, HidesReasoning: true}, usage{}},
		{
			"a gap with the cache known to be beside is no reasoning",
			both(reported{Usage: &usage{Input: 100, Output: 10, CacheRead: 30}, Total: 147, HidesReasoning: true, CachePlacement: count.Beside}),
			usage{Input: 130, Output: 10, CacheRead: 30},
		},
		{
			"a gap with a cache larger than the input is no reasoning",
			both(reported{Usage: &usage{Input: 100, Output: 10, CacheRead: 300}, Total: 417, HidesReasoning: true}),
			usage{Input: 400, Output: 10, CacheRead: 300},
		},
	} {
		c.reported.Usage = cmp.Or(c.reported.Usage, new(usage))
		count.Reconcile(&c.reported)
		if got := *c.reported.Usage; got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestWhatARecordShowsOfItsParts(t *testing.T) {
	for _, c := range []struct {
		usage                            record.Usage
		hasCache, showsCache, showsThink bool
	}{
		{usage: record.Usage{Input: 5, Output: 5}},
		{usage: record.Usage{Input: 5, CacheRead: 5}, hasCache: true},
		{usage: record.Usage{Input: 5, CacheRead: 3, CacheWrite: 3}, hasCache: true, showsCache: true},
		{usage: record.Usage{CacheWriteHour: 6}, hasCache: true},
		{usage: record.Usage{Output: 5, Reasoning: 10}},
		{usage: record.Usage{Output: 5, Reasoning: 11}, showsThink: true},
		{usage: record.Usage{Reasoning: 11}},
	} {
		r := count.Reported{Usage: &c.usage}
		if r.HasCache() != c.hasCache || r.ShowsCacheBeside() != c.showsCache || r.ShowsReasoningBeside() != c.showsThink {
			t.Errorf("%+v", c)
		}
	}
}
