package contexts

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
)

// Advice is a cause of cost that could be avoided.
type Advice struct {
	Kind AdviceKind
	// Span is where to look: the tool that ran, or the call that shows it best.
	Span model.Span
	// Times counts the calls that it bears on or, for a RepeatedResult, the repeats.
	Times int
	// Input is the tokens that it took over all calls, and Cost their dollars. For a cache, Cost
	// is only what hits would have saved.
	Input int64
	Cost  float64
	// Saving is the dollars that following the advice would save.
	Saving float64

	// Source is the LargeResult, or the first of the RepeatedResult.
	Source *Source
	// Loss is the largest of those that a LostCache or a NeverCached stands for.
	Loss *Loss
	// Tools are the raw names of the UnusedTools.
	Tools []string
	// IsOff says of a NeverCached or an UncachedPrompt that the model caches only when asked to, and the calls do not ask.
	IsOff bool
}

// AdviceKind says what an Advice is about. Its value is its name in JSON.
type AdviceKind string

// The kinds of advice.
const (
	LargeResult    AdviceKind = "large_result"    // one result takes much of the input
	RepeatedResult AdviceKind = "repeated_result" // a tool gave again what the context still held
	LostCache      AdviceKind = "lost_cache"      // the losses of one cause and place
	NeverCached    AdviceKind = "never_cached"    // nearly every call lost the cache, for no known cause
	UncachedPrompt AdviceKind = "uncached_prompt" // many contexts began with one long prompt, and none found it cached
	UnusedTools    AdviceKind = "unused_tools"    // definitions were sent and never called
)

// LargeResultKept is the part of a LargeResult that its Saving supposes to be kept.
const LargeResultKept = 0.1

// Advice needs enough tokens and calls to be more than noise.
const (
	largeShare        = 0.25
	largeTokens       = 2000
	noticeableShare   = 0.02
	noticeableTokens  = 200
	fewestCallsToTell = 3
)

// advise needs the context's sources in the order in which they came.
func (c *Context) advise() []Advice {
	advice := slices.Concat(c.largeResults(), c.repeatedResults(), c.lostCaches())
	rank(advice, c.Spend)
	return advice
}

func (c *Context) largeResults() (advice []Advice) {
	for _, s := range c.Sources {
		isResult := s.Kind == ToolResult || s.Kind == Document
		if isResult && s.Tokens >= largeTokens && s.Calls > 1 && c.Share(s.Input, s.Cost) >= largeShare {
			advice = append(advice, Advice{
				Kind: LargeResult, Span: s.Span, Source: s, Times: s.Calls,
				Input: s.Input, Cost: s.Cost, Saving: s.Cost * (1 - LargeResultKept),
			})
		}
	}
	return advice
}

// repeatedResults leaves out a result whose earlier copies had all left the context.
func (c *Context) repeatedResults() (advice []Advice) {
	type copies struct {
		Advice
		heldUntil int
	}
	var all []*copies
	byContent := map[uint64]*copies{}
	for _, s := range c.Sources {
		if s.content == 0 || s.Tokens < noticeableTokens {
			continue
		}
		earlier := byContent[s.content]
		switch {
		case earlier == nil:
			earlier = &copies{Advice: Advice{Kind: RepeatedResult, Source: s}}
			byContent[s.content] = earlier
			all = append(all, earlier)
		case s.stays[0].from < earlier.heldUntil:
			earlier.add(Advice{Span: s.Span, Times: 1, Input: s.Input, Cost: s.Cost, Saving: s.Cost})
		}
		earlier.heldUntil = max(earlier.heldUntil, s.stays[len(s.stays)-1].to)
	}
	for _, each := range all {
		if each.Times > 0 && c.Share(each.Input, each.Cost) >= noticeableShare {
			advice = append(advice, each.Advice)
		}
	}
	return advice
}

// add makes a stand for other too.
func (a *Advice) add(other Advice) {
	if a.Times == 0 || other.Loss != nil && other.Loss.Tokens > a.Loss.Tokens {
		a.Span = other.Span
		a.Loss = other.Loss
	}
	a.Times += other.Times
	a.Input += other.Input
	a.Cost += other.Cost
	a.Saving += other.Saving
}

func (c *Context) lostCaches() []Advice {
	var each []Advice
	unknown := 0
	isOff := true
	for _, loss := range c.Losses {
		each = append(each, Advice{
			Kind: LostCache, Span: loss.Span, Loss: loss, Times: 1, Input: loss.Tokens, Cost: loss.Cost, Saving: loss.saving,
		})
		if loss.Cause == Unknown {
			unknown++
			isOff = isOff && loss.isCacheOff
		}
	}
	advice := joinAlike(each)
	isNearlyEveryCall := unknown >= fewestCallsToTell && unknown*4 >= (c.Calls-1)*3
	for i := range advice {
		if advice[i].Loss.Cause == Unknown && isNearlyEveryCall {
			advice[i].Kind = NeverCached
			advice[i].IsOff = isOff
		}
	}
	return advice
}

// joinAlike makes one advice of those on the cache or on tools' definitions that would say the same.
func joinAlike(advice []Advice) (joined []Advice) {
	type subject struct {
		kind             AdviceKind
		cause            Cause
		part             Kind
		isDropped, isOff bool
		tools            string
	}
	places := map[subject]int{}
	for _, a := range advice {
		if a.Source != nil {
			joined = append(joined, a)
			continue
		}
		key := subject{kind: a.Kind, isOff: a.IsOff, tools: strings.Join(a.Tools, " ")}
		if a.Loss != nil {
			key.cause = a.Loss.Cause
			key.isDropped = a.Loss.Place.IsDropped
		}
		if a.Loss != nil && !key.isDropped {
			key.part = a.Loss.Place.Part
		}
		if i, isKnown := places[key]; isKnown {
			joined[i].add(a)
		} else {
			places[key] = len(joined)
			joined = append(joined, a)
		}
	}
	return joined
}

func joinAdvice(b *Bill) []Advice {
	var all []Advice
	for _, c := range b.Contexts {
		all = append(all, c.Advice...)
	}
	joined := slices.DeleteFunc(append(joinAlike(all), uncachedPrompts(b.Contexts)...), func(a Advice) bool {
		return a.Loss == nil && b.Share(a.Input, a.Cost) < noticeableShare
	})
	rank(joined, b.Spend)
	return joined
}
