package sessions

import (
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/record"
)

// Context is what the session's own last call sent to the model. Sub-agents have contexts of
// their own. It is zero before the first call, and from a compaction until the next, and if the log
// does not give that call's own input.
type Context struct {
	Model  string
	Tokens uint32
	Window uint32 // 0 if it is unknown

	cachedUntil int64 // 0 if the call used no cache
	// mayOutlast says that the provider only promises the cache until then, and often keeps it longer.
	mayOutlast bool
}

// Fill is the share of the window that is used, or false if that is unknown.
func (c Context) Fill() (float64, bool) {
	// A context beyond its window shows that the program uses a larger one than the list gives.
	if c.Tokens == 0 || c.Tokens > c.Window {
		return 0, false
	}
	return float64(c.Tokens) / float64(c.Window), true
}

// Cache says whether the next call would find its context in the provider's cache. Its text is
// the one that JSON gives.
type Cache string

// The states of a cache.
const (
	NoCache      Cache = "none"
	Warm         Cache = "warm"
	Expired      Cache = "expired"
	MaybeExpired Cache = "unknown"
)

// Cache returns the state of the cache now. If it is Warm, left is how long it is sure to stay so.
func (c Context) Cache(now time.Time) (cache Cache, left time.Duration) {
	left = time.Unix(0, c.cachedUntil).Sub(now)
	switch {
	case c.cachedUntil == 0:
		return NoCache, 0
	case left > 0:
		return Warm, left
	case c.mayOutlast && -left < longestRetention:
		return MaybeExpired, 0
	}
	return Expired, 0
}

// longestRetention is how long OpenAI may keep a prefix, for some models.
const longestRetention = 24 * time.Hour

func isCompaction(span model.Span) bool {
	return span.Kind() == record.KindEvent && span.Name() == "compaction"
}

// latestContext finds the context at the end of a session's turns.
func latestContext(turns []model.Trace) Context {
	var last model.Span
	var found bool
	var lastWrite record.Usage
	for _, turn := range turns {
		if turn.Root().Kind() != record.KindTurn {
			continue
		}
		for step := range turn.Root().Children() {
			usage := step.Usage()
			switch {
			case isCompaction(step):
				found = false
			case usage.Input > 0 && !step.Labels().Flags.Has(record.Summed):
				last = step
				found = true
			}
			// A call that only reads the cache renews it for as long as it was written for.
			if usage.CacheWrite > 0 {
				lastWrite = usage
			}
		}
	}
	if !found || hasAssumedInput(last) {
		return Context{}
	}
	return contextOf(last, contexts.CacheLifetime(lastWrite))
}

// hasAssumedInput reports whether a call's input is a guess, such as its share of a session's.
func hasAssumedInput(call model.Span) bool {
	for position, doubt := range call.Trace().SpanDoubts() {
		if position == call.Position() && doubt.Kind == record.Assumed && doubt.Figures&record.OnInput != 0 {
			return true
		}
	}
	return false
}

func contextOf(call model.Span, lifetime time.Duration) Context {
	usage := call.Usage()
	c := Context{Model: call.Model(), Tokens: usage.Input, Window: call.ContextWindow()}
	if usage.CacheRead+usage.CacheWrite > 0 {
		c.cachedUntil = call.Time() + int64(lifetime)
		c.mayOutlast = !strings.Contains(call.Unmasked().Model(), "claude")
	}
	return c
}
