package contexts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
)

// replayer goes through the calls of one chain.
type replayer struct {
	ledger
	context *Context
	goal    goal
	chain   []*step
	said    *conversation.Conversation // nil unless it was read

	number       int // of the current call, from 1
	before, step *step
	peak         *step // the charged call with the most input

	reasoning reasoningFate
	cache     cacheState
	known     map[sourceKey]*Source // the sources that prompts have shown
}

// change is what happened to a context just before a call.
type change struct {
	cut Cut
	// kept is how many of the earlier call's tokens were sent again.
	kept int64
	// byPrompts says that the two calls' recorded prompts account for it.
	byPrompts bool
}

// arrival is something that entered a context, before its size is known.
type arrival struct {
	source  *Source
	chars   int // 0 if unknown
	message messageKey
}

func replay(chain []*step, said *conversation.Conversation, g goal) *Context {
	r := replayer{context: new(Context), goal: g, chain: chain, said: said, reasoning: fateOfReasoning(chain), cache: cacheOf(chain)}
	for i, s := range chain {
		r.number = i + 1
		r.step = s
		var changed change
		if i == 0 {
			r.open()
		} else {
			changed = r.advance()
		}
		if s.isWanted {
			r.record(changed)
		}
		r.cache.note(s)
		r.before = s
	}
	if r.context.Calls > 0 {
		r.finish()
	}
	return r.context
}

func (r *replayer) open() {
	if r.step.said != nil {
		r.openByPrompt()
	} else {
		r.addOther(Opening, r.step.input())
	}
	for i := range r.held {
		r.held[i].isOpening = true
	}
}

func (r *replayer) advance() change {
	if changed, ok := r.advanceByPrompts(); ok {
		return changed
	}
	return r.advanceByCounts()
}

// record adds the current call to the context, and charges it.
func (r *replayer) record(changed change) {
	s, c := r.step, r.context
	price := pricingOf(s.span, s.usage)
	r.charge(&price)
	c.Calls++
	c.Input += s.input()
	c.Cached += int64(min(s.usage.CacheRead, s.usage.Input))
	c.Cost += price.between(0, s.input())
	if !price.Known {
		c.Unpriced++
	}
	if r.goal == onlyResults {
		return
	}
	if s.span.PriceSource() == model.PriceLocal {
		c.Local++
	}
	if s.span.HasCacheCount() {
		c.CacheCounted++
	}
	if s.input() >= c.Peak {
		c.Peak = s.input()
		r.peak = s
	}
	if r.before == nil {
		c.preamble = r.uncachedPreamble(&price)
	}
	call := Call{Span: s.span, Number: r.number, Cut: changed.cut, Loss: r.findLoss(changed, &price)}
	c.Series = append(c.Series, call)
	if call.Loss != nil {
		c.Losses = append(c.Losses, call.Loss)
	}
}

// windowOf is the most that a call's model takes. A window that the call exceeds is not the one that it had.
func windowOf(s *step) int64 {
	window := int64(s.span.ContextWindow())
	if window < s.input() {
		return 0
	}
	return window
}

func (r *replayer) finish() {
	c := r.context
	r.remove(func(*holding) bool { return true })
	c.Sources = slices.DeleteFunc(c.Sources, func(s *Source) bool { return s.Input == 0 })
	for _, s := range c.Sources {
		s.sumStays()
	}
	if r.goal != wholeBill {
		return
	}
	c.Window = windowOf(r.peak)
	c.Agent = c.Series[0].Span.Agent()
	c.Advice = c.advise()
	c.offered = definitionsOf(r.step.said)
	slices.SortStableFunc(c.Sources, func(x, y *Source) int { return cmp.Compare(y.Input, x.Input) })
}

// sumStays sets Tokens and Calls. Stays overlap where a source has several messages.
func (s *Source) sumStays() {
	slices.SortFunc(s.stays, func(x, y stay) int { return x.from - y.from })
	end := 0
	for _, stay := range s.stays {
		if stay.from == s.stays[0].from {
			s.Tokens += stay.tokens
		}
		s.Calls += max(stay.to-max(stay.from, end), 0)
		end = max(end, stay.to)
	}
	s.Cost = max(s.Cost, 0) // corrections may leave a rounding error
}

// newSource makes a source that the current call is the first to send.
func (r *replayer) newSource(kind Kind, name string, span model.Span) *Source {
	s := &Source{Kind: kind, Name: name, Span: span, Call: r.number}
	if kind == Assistant || kind == ToolResult {
		s.Call--
	}
	r.context.Sources = append(r.context.Sources, s)
	return s
}

func (r *replayer) addOther(name string, tokens int64) {
	if tokens > 0 {
		r.add(holding{source: r.newSource(Other, name, r.step.span), tokens: tokens})
	}
}

// room is the tokens of the current call that no holding accounts for.
func (r *replayer) room() int64 { return r.step.input() - r.total }

// share divides tokens among arrivals by the lengths of their texts, or evenly if none has a length.
func (r *replayer) share(tokens int64, arrivals []arrival) {
	var chars int64
	for _, a := range arrivals {
		chars += int64(max(a.chars, 1))
	}
	isShared := slices.ContainsFunc(arrivals, func(a arrival) bool { return a.source != arrivals[0].source })
	for _, a := range arrivals {
		own := int64(max(a.chars, 1))
		part := tokens * own / chars
		tokens -= part
		chars -= own
		a.source.Estimated = a.source.Estimated || isShared
		r.add(holding{source: a.source, tokens: part, message: a.message})
	}
}

// fill gives the room first to the earlier call's reply, whose size is known, and then to the rest.
func (r *replayer) fill(reply, rest []arrival) {
	if len(reply) > 0 {
		if r.room() < r.before.reply() || r.before.usage.Output == 0 {
			r.fillWithoutReplySize(reply, rest)
			return
		}
		r.addReasoning(rest)
		r.share(r.before.reply(), reply)
	}
	if len(rest) == 0 {
		r.addOther("", r.room())
		return
	}
	if !r.before.sameModel(r.step) { // another model may count the same history differently
		markEstimated(rest)
	}
	r.share(r.room(), rest)
}

// fillWithoutReplySize is fill where the output is not recorded, or was not all sent back.
func (r *replayer) fillWithoutReplySize(reply, rest []arrival) {
	all := slices.Concat(reply, rest)
	hasResult := slices.ContainsFunc(rest, func(a arrival) bool { return a.source.Kind != User })
	markEstimated(all)
	switch {
	case reply[0].chars > 0:
		r.share(r.room(), all)
	case r.before.usage.Output == 0 && len(rest) > 0:
		r.share(r.room(), rest)
	case r.before.usage.Output == 0 || hasResult:
		r.addOther("", r.room())
	default:
		r.share(r.room(), reply)
	}
}

func markEstimated(arrivals []arrival) {
	for _, a := range arrivals {
		a.source.Estimated = true
	}
}

// reasoningFate says whether a model's reasoning is sent back to it with its tools' results.
type reasoningFate struct {
	isSent bool
	// isShown is false if that is only what such a program usually does.
	isShown bool
}

// fateOfReasoning decides once for a chain. Coding agents send reasoning back, and Claude requires
// it, while the chat completions that most programs use cannot.
func fateOfReasoning(chain []*step) reasoningFate {
	isReasoning := func(part conversation.Part) bool { return part.Role == conversation.Reasoning }
	fate := reasoningFate{isSent: chain[0].lane.isLog || strings.Contains(chain[0].span.Unmasked().Model(), "claude")}
	for i, s := range chain[1:] {
		before := chain[i]
		if before.reasoning() == 0 || !before.sameTurn(s) {
			continue
		}
		if fits(before, s) && s.input() < before.usage.Tokens() {
			return reasoningFate{isShown: true}
		}
		if s.said != nil && slices.ContainsFunc(s.said.Prompt, isReasoning) {
			fate = reasoningFate{isSent: true, isShown: true}
		}
	}
	return fate
}

// addReasoning adds the earlier call's reasoning if it was sent back. Where that is not shown,
// the sizes of the other arrivals are in doubt.
func (r *replayer) addReasoning(others []arrival) {
	const negligible = 30 // as one part in so many
	tokens := r.before.reasoning()
	if tokens == 0 || !r.before.sameTurn(r.step) {
		return
	}
	if !r.reasoning.isShown && tokens*negligible > r.room() {
		markEstimated(others)
	}
	if r.reasoning.isSent && r.room() >= int64(r.before.usage.Output) {
		r.add(holding{source: r.newSource(Assistant, Reasoning, r.before.span), tokens: tokens})
	}
}

// dropReasoning takes out the reasoning of earlier turns, if a new turn has no room for it.
func (r *replayer) dropReasoning() {
	if !r.before.sameTurn(r.step) && r.room() < r.before.reply() {
		r.remove(func(h *holding) bool { return h.source.Kind == Assistant && h.source.Name == Reasoning })
	}
}
