package contexts

import (
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Loss is a call that paid again for a prefix that the call before had sent.
type Loss struct {
	Span model.Span
	Call int // its Number
	// Tokens were not read from the cache. Cost is what reading them would have saved.
	Tokens int64
	Cost   float64
	Cause  Cause
	// Idle is the time since the call before, or 0 if that is unknown.
	Idle time.Duration
	// Place is where the prefix changed, as far as that is known.
	Place Place

	isCacheOff bool    // as in Advice.IsOff
	saving     float64 // is Cost, less what writing to the cache would then cost
}

// Cause is why a cache was lost. Its value is its name in JSON.
type Cause string

// The causes.
const (
	Expired       Cause = "expired"
	ModelChanged  Cause = "model_changed"
	PrefixChanged Cause = "prefix_changed"
	Unknown       Cause = "unknown"
)

// Place is the first part of a prompt that differs from the prompt before.
type Place struct {
	// Part is "" if it is not known, or is only known to be in the history.
	Part Kind
	// IsDropped says that the part was taken out, rather than changed.
	IsDropped bool
	// Line counts from 1, and is 0 if it is not known.
	Line int
	// Before and After are that line in the two prompts. They are raw content.
	Before, After string
}

// LostCost is what the context's cache losses cost together. It takes time in proportion to their number.
func (c *Context) LostCost() (dollars float64) {
	for _, loss := range c.Losses {
		dollars += loss.Cost
	}
	return dollars
}

// Losses returns the loss of each call that lost the cache.
func (b *Bill) Losses() map[model.Handle]*Loss {
	losses := map[model.Handle]*Loss{}
	for _, c := range b.Contexts {
		for _, loss := range c.Losses {
			losses[loss.Span.Handle()] = loss
		}
	}
	return losses
}

// CacheLifetime is how long a cache lasts, at least, after the call that wrote to it.
func CacheLifetime(usage record.Usage) time.Duration {
	if usage.CacheWriteHour > 0 {
		return time.Hour
	}
	return 5 * time.Minute
}

// shortestCached is the fewest tokens that most models cache. Fewer may also be lost to rounding.
const shortestCached = 1024

// coarseModels are parts of the names of models that may cache no fewer than 4,096 tokens.
var coarseModels = []string{"gemini", "haiku", "opus-4-5", "opus-4.5", "opus-4-6", "opus-4.6"}

// cacheState is what a chain's calls show of their cache.
type cacheState struct {
	isUsed   bool // some call read from it or wrote to it
	lifetime time.Duration
}

func cacheOf(chain []*step) cacheState {
	return cacheState{
		isUsed:   slices.ContainsFunc(chain, func(s *step) bool { return s.usage.CacheRead > 0 || s.usage.CacheWrite > 0 }),
		lifetime: CacheLifetime(record.Usage{}),
	}
}

func (c *cacheState) note(s *step) {
	if s.usage.CacheWrite > 0 {
		c.lifetime = CacheLifetime(s.usage)
	}
}

// findLoss returns the current call's loss, or nil.
func (r *replayer) findLoss(changed change, price *pricing) *Loss {
	const sureByLength = 4 // so many calls do not rise one after another by chance
	s := r.step
	if r.before == nil || !s.span.HasCacheCount() {
		return nil
	}
	if changed.cut == Compaction || r.before.isCompacted || r.isDeepFall() {
		return nil
	}
	hasCache := price.CacheRead < price.Input || price.Input == 0 && r.cache.isUsed
	isLinked := s.isSure || r.before.isSure || len(r.chain) >= sureByLength
	read := int64(s.usage.CacheRead)
	lost := changed.kept - read
	if !hasCache || !isLinked || s.span.PriceSource() == model.PriceResponseCache {
		return nil
	}
	if lost < r.smallestLoss() {
		return nil
	}
	loss := &Loss{Span: s.span, Call: r.number, Tokens: lost, Cost: price.aboveCached(read, changed.kept)}
	loss.isCacheOff = isCacheOff(s, price)
	loss.saving = loss.Cost
	if loss.isCacheOff {
		loss.saving = max(loss.Cost-float64(s.input()-changed.kept)*(price.CacheWrite-price.Input)/million, 0)
	}
	loss.Idle = timeBetween(r.before.span, s.span)
	loss.Cause, loss.Place = r.causeOf(changed, loss.Idle)
	return loss
}

// isCacheOff reports whether a call wrote nothing to a cache of the kind that charges for that.
func isCacheOff(s *step, price *pricing) bool {
	return price.CacheWrite > price.Input && s.usage.CacheWrite == 0
}

// timeBetween compares two calls' ends as well as their starts, since a log may only infer a start.
func timeBetween(before, after model.Span) time.Duration {
	var gap int64
	if before.Start() != 0 {
		gap = after.Start() - before.Start()
	}
	if before.End() != 0 {
		gap = max(gap, after.End()-before.End())
	}
	return time.Duration(max(gap, 0))
}

// smallestLoss is the fewest tokens that the current call would surely have found in the cache.
func (r *replayer) smallestLoss() int64 {
	name := r.step.span.Unmasked().Model()
	isCoarse := slices.ContainsFunc(coarseModels, func(part string) bool { return strings.Contains(name, part) })
	wasWritten := r.before != nil && r.before.usage.CacheWrite > 0
	if isCoarse && !wasWritten {
		return 4 * shortestCached
	}
	return shortestCached
}

// loggedCauses has the reasons in Anthropic's cache diagnostics that name a cause.
var loggedCauses = map[string]struct {
	cause Cause
	part  Kind
}{
	"model_changed":    {cause: ModelChanged},
	"system_changed":   {PrefixChanged, System},
	"tools_changed":    {PrefixChanged, Tools},
	"messages_changed": {cause: PrefixChanged},
}

func (s *step) missReason() string {
	return s.span.Trace().Snapshot().Symbols().Text(s.span.Measures()[field.CacheMissReason].Word())
}

func (r *replayer) causeOf(changed change, idle time.Duration) (Cause, Place) {
	place, hasChanged := r.firstChange(changed.byPrompts)
	logged, isLogged := loggedCauses[r.step.missReason()]
	textAgrees := hasChanged && logged.cause == PrefixChanged && (logged.part == "" || logged.part == place.Part)
	isAtStart := place.Part == System || place.Part == Tools
	switch {
	case textAgrees:
		return PrefixChanged, place
	case isLogged:
		return logged.cause, Place{Part: logged.part}
	case !r.before.sameModel(r.step):
		return ModelChanged, Place{}
	case isAtStart:
		return PrefixChanged, place
	case idle > r.cache.lifetime:
		return Expired, Place{}
	case hasChanged:
		return PrefixChanged, place
	case changed.kept < r.before.input() && r.readsOpening():
		return PrefixChanged, Place{IsDropped: true}
	}
	return Unknown, Place{}
}

// readsOpening reports whether the current call read all that a change in its history would spare.
// A cache that must be written to may hold only whole prompts.
func (r *replayer) readsOpening() bool {
	usage := r.step.usage
	return usage.CacheWrite > 0 || r.chain[0].input()-int64(usage.CacheRead) < r.smallestLoss()
}

// firstChange compares the current prompt with the one before. Unless both are whole, it
// compares only their tools and system prompts.
func (r *replayer) firstChange(areWhole bool) (Place, bool) {
	before, after := r.before.said, r.step.said
	if before == nil || after == nil {
		return Place{}, false
	}
	sameText := func(a, b *conversation.Message) bool { return a.Hash == b.Hash }
	if !slices.EqualFunc(before.Tools, after.Tools, sameText) {
		return Place{Part: Tools}, true
	}
	for i, old := range before.Prompt[:min(len(before.Prompt), len(after.Prompt))] {
		now := after.Prompt[i]
		areSystem := old.Role == conversation.System && now.Role == conversation.System
		if !areWhole && !areSystem {
			break
		}
		if sameText(old.Message, now.Message) {
			continue
		}
		place := Place{Part: kindOf(&r.said.Entries[old.Entry])}
		isOlderMessage := slices.ContainsFunc(before.Prompt[i+1:], func(p conversation.Part) bool { return p.Entry == now.Entry })
		if old.Role != now.Role || isOlderMessage {
			place.IsDropped = true
			return place, true
		}
		place.Line = conversation.FirstChangedLine(old.Text, now.Text)
		place.Before = lineOf(old.Text, place.Line)
		place.After = lineOf(now.Text, place.Line)
		return place, true
	}
	return Place{}, false
}

// lineOf returns a line by its number from 1, or "" if the text has fewer.
func lineOf(text string, number int) string {
	for line := range strings.SplitSeq(text, "\n") {
		number--
		if number == 0 {
			return line
		}
	}
	return ""
}
