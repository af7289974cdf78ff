package live

import (
	"maps"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// A spike is several times larger than anything recent, and large enough to matter.
// Context that grows step by step is therefore no spike.
const (
	spikeFactor = 5

	callsNeeded       = 5 // before a call can be a spike
	callsKept         = 50
	smallestCallSpike = 10_000 // tokens

	minutesNeeded      = 5 // before a minute can be a spike
	minutesKept        = 60
	smallestRateSpike  = 50_000 // tokens
	fewestCallsInSpike = 10
)

// spikeDetector finds calls, and minutes, that spend far more than usual.
type spikeDetector struct {
	recentSizes map[caller][]int64 // the tokens of each caller's latest calls
	minutes     map[int64]*minute  // by their number since 1970
}

// caller says whose calls are compared with one another.
type caller struct{ agent, model record.Symbol }

type minute struct {
	calls   int64
	tokens  int64 // without cache reads
	usual   int64 // the tokens of the busiest minute known before it, or 0 if too few were
	alerted bool
}

func newSpikeDetector() *spikeDetector {
	return &spikeDetector{recentSizes: map[caller][]int64{}, minutes: map[int64]*minute{}}
}

// observe takes in a call, and returns an alert if it is a spike or makes its minute one.
func (d *spikeDetector) observe(call model.Span) (Alert, bool) {
	if len(d.recentSizes) > mostCallers {
		clear(d.recentSizes)
	}
	key := caller{agent: call.Scope().Agent, model: call.Labels().Model}
	tokens := call.Usage().Tokens()
	earlier := d.recentSizes[key]
	d.recentSizes[key] = append(lastN(earlier, callsKept-1), tokens)

	m := d.minuteOf(LandedAt(call))
	m.calls++
	m.tokens += tokens - int64(call.Usage().CacheRead)

	switch {
	case isCallSpike(tokens, earlier):
		m.alerted = true
		return Alert{Kind: CallSpike, Span: call, Count: tokens, Usual: slices.Max(earlier)}, true
	case !m.alerted && m.isSpike():
		m.alerted = true
		return Alert{Kind: RateSpike, Span: call, Count: m.tokens, Usual: m.usual}, true
	}
	return Alert{}, false
}

func isCallSpike(tokens int64, earlier []int64) bool {
	return tokens >= smallestCallSpike && len(earlier) >= callsNeeded && tokens >= spikeFactor*slices.Max(earlier)
}

func (m *minute) isSpike() bool {
	return m.usual > 0 && m.calls >= fewestCallsInSpike && m.tokens >= max(smallestRateSpike, spikeFactor*m.usual)
}

// minuteOf returns the minute that a time is in. A call without a time gets one of its own.
func (d *spikeDetector) minuteOf(at int64) *minute {
	if at == 0 {
		return new(minute)
	}
	number := at / int64(time.Minute)
	if m := d.minutes[number]; m != nil {
		return m
	}
	maps.DeleteFunc(d.minutes, func(other int64, _ *minute) bool { return max(other-number, number-other) > minutesKept })
	m := new(minute)
	if len(d.minutes) >= minutesNeeded {
		for _, other := range d.minutes {
			m.usual = max(m.usual, other.tokens)
		}
	}
	d.minutes[number] = m
	return m
}
