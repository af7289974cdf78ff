package live

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/rule"
)

// AlertKind is what an Alert is about.
type AlertKind uint8

// The kinds of alert.
const (
	// Loop is a tool that is called Count times with the same input.
	Loop AlertKind = iota
	// Echo is Count calls in a row with the same token counts, where no tools are recorded.
	Echo
	// CallSpike is a call of Count tokens, where its agent's largest of late had Usual.
	CallSpike
	// RateSpike is a minute of Count uncached tokens, where the busiest of late had Usual.
	RateSpike
	// Breach is a broken rule.
	Breach
)

// Alert is something in new data that needs a look now.
type Alert struct {
	Kind         AlertKind
	Span         model.Span // unless it is a Breach
	Count, Usual int64
	Result       *rule.Result // of a Breach
}

// A spike is several times anything of late, and large enough to matter. Context that
// grows step by step is none.
const (
	spikeFactor = 5

	callsKnown, callsKept = 5, 50
	smallestCallSpike     = 10_000

	minutesKnown, minutesKept = 5, 60
	smallestRateSpike         = 50_000
	fewestCallsInSpike        = 10

	// maxSpenders bounds what is remembered where every agent or run has a new name.
	maxSpenders = 10_000
)

// spender is whose calls are compared with one another.
type spender struct{ run, agent, model record.Symbol }

type spikes struct {
	sizes   map[spender][]int64 // its latest calls
	minutes map[int64]*minute
}

type minute struct {
	tokens, calls int64
	usual         int64 // the busiest before it, or 0 while too few are known
	told          bool
}

// see appends an alert if a call is a spike, or makes its minute one.
func (s *spikes) see(alerts []Alert, span model.Span) []Alert {
	if s.sizes == nil || len(s.sizes) > maxSpenders {
		s.sizes = map[spender][]int64{}
	}
	key, tokens := spender{agent: span.Scope().Agent, model: span.Labels().Model}, span.Usage().Tokens()
	sizes, m := s.sizes[key], s.minuteOf(LandedAt(span))
	s.sizes[key] = append(last(sizes, callsKept-1), tokens)
	m.calls++
	m.tokens += tokens - int64(span.Usage().CacheRead)
	switch {
	case tokens >= smallestCallSpike && len(sizes) >= callsKnown && tokens >= spikeFactor*slices.Max(sizes):
		m.told = true
		return append(alerts, Alert{Kind: CallSpike, Span: span, Count: tokens, Usual: slices.Max(sizes)})
	case !m.told && m.usual > 0 && m.calls >= fewestCallsInSpike && m.tokens >= max(smallestRateSpike, spikeFactor*m.usual):
		m.told = true
		return append(alerts, Alert{Kind: RateSpike, Span: span, Count: m.tokens, Usual: m.usual})
	}
	return alerts
}

func (s *spikes) minuteOf(at int64) *minute {
	if at == 0 {
		return new(minute)
	}
	number := at / int64(time.Minute)
	if m := s.minutes[number]; m != nil {
		return m
	}
	if s.minutes == nil {
		s.minutes = map[int64]*minute{}
	}
	maps.DeleteFunc(s.minutes, func(other int64, _ *minute) bool { return max(other-number, number-other) > minutesKept })
	m := new(minute)
	if len(s.minutes) >= minutesKnown {
		for _, other := range s.minutes {
			m.usual = max(m.usual, other.tokens)
		}
	}
	s.minutes[number] = m
	return m
}

// echoRepeats is how many alike calls make a loop. A ledger shows no more of one than that.
const echoRepeats = 6

type echoes struct{ streaks map[spender]echo }

type echo struct {
	usage   record.Usage
	repeats int64
}

// see appends an alert if a call is the one that makes a streak of alike ones a loop.
func (e *echoes) see(alerts []Alert, span model.Span) []Alert {
	if !onlyCalls(span.Trace()) || span.Usage().Output == 0 {
		return alerts
	}
	if e.streaks == nil || len(e.streaks) > maxSpenders {
		e.streaks = map[spender]echo{}
	}
	key := spender{span.Trace().IDSymbol(), span.Scope().Agent, span.Labels().Model}
	streak, usage := e.streaks[key], record.Usage{Input: span.Usage().Input, Output: span.Usage().Output}
	if streak.usage != usage {
		streak = echo{usage: usage}
	}
	streak.repeats++
	if e.streaks[key] = streak; streak.repeats == echoRepeats {
		alerts = append(alerts, Alert{Kind: Echo, Span: span, Count: echoRepeats})
	}
	return alerts
}

func onlyCalls(trace model.Trace) bool { return trace.Totals().Spans == trace.Totals().Calls }

// A large trace is searched again only when it has grown by some share, which keeps
// the work in proportion to the new spans.
const (
	largeTrace  = 5000
	regrowShare = 20
)

// loops alerts on the loops that the analysis finds.
type loops struct {
	oldUpTo  model.Handle // the newest span of history
	told     map[model.Handle]bool
	searched map[model.TraceKey]int // the size of each large trace at the time
}

func (l *loops) find(ctx context.Context, alerts []Alert, changed iter.Seq[model.Trace]) []Alert {
	if l.told == nil {
		l.told, l.searched = map[model.Handle]bool{}, map[model.TraceKey]int{}
	}
	var traces []model.Trace
	for trace := range changed {
		if size := l.searched[trace.Key()]; onlyCalls(trace) || trace.Len() < size+size/regrowShare {
			continue
		}
		if traces = append(traces, trace); trace.Len() > largeTrace {
			l.searched[trace.Key()] = trace.Len()
		}
	}
	set, _ := analysis.NewSet(ctx, traces) // inputs that can no longer be read show no loop
	for i := range traces {
		if !set.HasLoop(i) {
			continue
		}
		a := set.Analyse(i)
		for _, finding := range a.Findings() {
			if first := finding.Span; finding.Kind == analysis.Loop && !l.told[first.Handle()] && l.goesOn(a, first) {
				l.told[first.Handle()] = true
				alerts = append(alerts, Alert{Kind: Loop, Span: first, Count: int64(finding.Repeats)})
			}
		}
	}
	return alerts
}

// goesOn reports whether the loop that began at first has a call that is not history.
func (l *loops) goesOn(a *analysis.Analysis, first model.Span) bool {
	for span := range a.Trace().Spans() {
		if a.IsRepeat(span) && span.Handle() > l.oldUpTo && span.Name() == first.Name() && span.Agent() == first.Agent() {
			return true
		}
	}
	return false
}
