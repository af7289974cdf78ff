package wording

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
)

func TestTokens(t *testing.T) {
	for n, want := range map[int]string{
		0: "0", 610: "610", 3000: "3.0k", 9949: "9.9k", 9950: "10k", 135_000: "135k", 999_500: "1.0M", 2_128_585_037: "2.1B",
	} {
		expectText(t, Tokens(n), want)
	}
	expectText(t, Count(-123_456), "-123,456")
	expectText(t, Flow(model.Totals{Input: 3000, Output: 610}), "3.0k→610")
	expectText(t, inputParts(model.Totals{Input: 135_000, CacheRead: 123_000}), "135,000 in (12,000 new + 123,000 cached)")
	expectText(t, TokenParts(model.Totals{Input: 1500, Output: 400, Reasoning: 90}), "1,500 in, 400 out (90 reasoning)")
}

func TestMoney(t *testing.T) {
	for amount, want := range map[float64]string{
		0: "$0", 0.01815: "$0.0182", 0.00585: "$0.0059", 0.000024: "$0.000024", 0.99999: "$1.00", 4665.238: "$4,665.24", -0.002: "-$0.0020",
	} {
		expectText(t, Dollars(amount), want)
	}
	expectText(t, exactDollars(0.01815), "$0.018150")
	for want, totals := range map[string]model.Totals{
		"": {}, "$?": {Calls: 2, Unpriced: 2}, "≥$0.5000": {Calls: 2, Unpriced: 1, Cost: 0.5}, "local": {Calls: 1, Local: 1},
		"≥$0": {Calls: 2, Unpriced: 1, Local: 1},
	} {
		expectText(t, Cost(totals), want)
	}
}

func TestTheWorkingOfACost(t *testing.T) {
	trace := modeltest.Snapshot(
		modeltest.Span{ID: "r"},
		modeltest.Span{ID: "a", Parent: "r", Model: "m", In: 1500, Out: 400},
		modeltest.Span{ID: "b", Parent: "r", Model: "m", In: 1, Cost: 0.25},
		modeltest.Span{ID: "c", Model: "unpriced", In: 1},
	).Trace(0)
	expectText(t, SpanCost(trace.Root()), "Σ$0.2605")
	expectText(t, Working(trace.Span(1)), "1,500 in × $3.00 + 400 out × $15.00 per million = $0.0105")
	expectText(t, Working(trace.Span(2))+" "+PriceOrigin(trace.Span(2)), "$0.2500 as recorded in the trace")
	expectText(t, PriceOrigin(trace.Span(3)), "no price for unpriced: add --price unpriced=IN/OUT, or run tracewalk prices update")
	expectText(t, PriceFlag("it's $(mine)"), `--price 'it'\''s $(mine)=IN/OUT'`)
	expectText(t, Rate(0.075), "$0.075")
}

func TestDuration(t *testing.T) {
	for text, want := range map[string]string{
		"0s": "", "400ns": "<1µs", "999.7us": "1ms", "410ms": "410ms", "999.6ms": "1.00s", "4.21s": "4.21s", "9.999s": "10.0s",
		"59.97s": "1m00s", "125s": "2m05s", "3h20m": "3h20m", "50h": "2d02h", "-2s": "-2.00s",
	} {
		d, err := time.ParseDuration(text)
		if err != nil {
			t.Fatal(err)
		}
		expectText(t, Duration(d), want)
	}
}

func TestPercentNeverRoundsToAllOrNothing(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 0.0001: "<0.1%", 0.045: "4.5%", 0.7308: "73%", 0.999: ">99%", 1: "100%"} {
		expectText(t, Percent(share), want)
	}
}

func TestCostsInAColumnLineUp(t *testing.T) {
	usual, cheap := CostsOf(model.Totals{Calls: 4, Cost: 0.02}), CostsOf(model.Totals{Calls: 4, Cost: 0.0004})
	for amount, want := range map[float64][2]string{
		0.0111: {"$0.0111", "$0.011100"}, 0.000074: {"$0.0001", "$0.000074"}, 0.00002: {"<$0.0001", "$0.000020"}, 12.5: {"$12.50", "$12.50"}, 0: {"$0", "$0"},
	} {
		expectText(t, usual.Cost(model.Totals{Calls: 1, Cost: amount}), want[0])
		expectText(t, cheap.Cost(model.Totals{Calls: 1, Cost: amount}), want[1])
	}
	expectText(t, usual.Cost(model.Totals{Calls: 2, Unpriced: 1, Cost: 0.00002}), "≥$0")
}

func TestALabelAddsWhatTheNameLeavesOut(t *testing.T) {
	trace := modeltest.Snapshot(
		modeltest.Span{ID: "r", Name: "server.events.queue.EventQueue.close", Agent: "planner"},
		modeltest.Span{ID: "a", Parent: "r", Name: "generate", Agent: "critic", Model: "llama3.2", In: 1},
		modeltest.Span{ID: "b", Parent: "r", Name: "generate", Model: "llama3.2", In: 1},
		modeltest.Span{ID: "c", Parent: "r", Name: "chat gpt-4o", Model: "gpt-4o-2024-08-06", In: 1},
	).Trace(0)
	for i, want := range []string{"….events.queue.EventQueue.close", "generate  critic · llama3.2", "generate  llama3.2", "chat gpt-4o"} {
		expectText(t, Label(trace.Span(i), 31), want)
	}
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
