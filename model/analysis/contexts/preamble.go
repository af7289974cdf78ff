package contexts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// A preamble is the tools' definitions and the system prompt. Many runs of a program share one,
// so advice on it must look beyond a single context.

// preamble is what a context's first call was sent ahead of its history, and did not read from a cache.
type preamble struct {
	key    record.Key // equal for the same model and text
	call   model.Span
	tokens int64
	saving float64 // by a hit
	isOff  bool    // as in Advice.IsOff
}

// uncachedPreamble returns that of the current call, which is the first, or nil if a cache could not have had it.
func (r *replayer) uncachedPreamble(price *pricing) *preamble {
	s := r.step
	if s.said == nil || !s.span.HasCacheCount() || s.usage.CacheRead > 0 || price.CacheRead >= price.Input {
		return nil
	}
	p := &preamble{key: record.Key(s.model), call: s.span, isOff: isCacheOff(s, price)}
	for _, tool := range s.said.Tools {
		p.key = p.key.With(uint64(tool.Hash))
	}
	for _, part := range s.said.Prompt {
		if part.Role == conversation.System {
			p.key = p.key.With(uint64(part.Hash))
		}
	}
	p.tokens = r.sum(func(h *holding) bool { return h.source.Kind == System || h.source.Kind == Tools })
	p.saving = price.aboveCached(0, p.tokens)
	if p.tokens < r.smallestLoss() {
		return nil
	}
	return p
}

// uncachedPrompts finds the preambles that were paid for again while a cache would have had them.
func uncachedPrompts(all []*Context) (advice []Advice) {
	var sent []*preamble
	for _, c := range all {
		if c.preamble != nil && c.preamble.call.Time() != 0 {
			sent = append(sent, c.preamble)
		}
	}
	slices.SortFunc(sent, func(x, y *preamble) int {
		return cmp.Or(cmp.Compare(x.key, y.key), cmp.Compare(x.call.Time(), y.call.Time()))
	})
	for i, p := range sent {
		if i == 0 || sent[i-1].key != p.key {
			advice = append(advice, Advice{Kind: UncachedPrompt, IsOff: p.isOff})
		} else if timeBetween(sent[i-1].call, p.call) <= CacheLifetime(p.call.Usage()) {
			advice[len(advice)-1].add(Advice{Span: p.call, Times: 1, Input: p.tokens, Cost: p.saving, Saving: p.saving})
		}
	}
	return slices.DeleteFunc(advice, func(a Advice) bool { return a.Times < fewestCallsToTell })
}

// definition is a tool that a context's last call was offered.
type definition struct {
	name  string
	chars int
}

func definitionsOf(call *conversation.Call) (offered []definition) {
	if call == nil {
		return nil
	}
	for _, m := range call.Tools {
		offered = append(offered, definition{strings.Clone(m.Tool), charsOf(m)})
	}
	return offered
}

// noteCalledTools adds the tools that a conversation called to a set.
func noteCalledTools(said *conversation.Conversation, isCalled map[string]bool) {
	for i := range said.Entries {
		if e := &said.Entries[i]; e.Role == conversation.ToolCall && !isCalled[e.Tool] {
			isCalled[strings.Clone(e.Tool)] = true
		}
	}
}

// adviseOnTools adds the advice on definitions, given the tools that any run called.
func (c *Context) adviseOnTools(isCalled map[string]bool) {
	i := slices.IndexFunc(c.Sources, func(s *Source) bool { return s.Kind == Tools })
	if i < 0 || c.Sources[i].Calls < fewestCallsToTell {
		return
	}
	definitions := c.Sources[i]
	a := Advice{Kind: UnusedTools, Span: definitions.Span, Times: definitions.Calls}
	var allChars, unusedChars int
	for _, tool := range c.offered {
		allChars += tool.chars
		if tool.name != "" && !isCalled[tool.name] {
			unusedChars += tool.chars
			a.Tools = append(a.Tools, tool.name)
		}
	}
	part := float64(unusedChars) / float64(max(allChars, 1))
	a.Input = int64(float64(definitions.Input) * part)
	a.Cost = definitions.Cost * part
	a.Saving = a.Cost
	if float64(definitions.Tokens)*part >= noticeableTokens && c.Share(a.Input, a.Cost) >= noticeableShare {
		c.Advice = append(c.Advice, a)
		rank(c.Advice, c.Spend)
	}
}
