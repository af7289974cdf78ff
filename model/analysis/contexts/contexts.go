// Package contexts explains what the input of model calls was spent on. An agent pays for each
// thing in its context again on every later call, unless a cache spares it most of the price.
//
// Sizes come from the recorded counts: what entered between two calls is the rise in input, less
// the earlier output. Text only says what came and went, and shares a rise among several sources.
//
//   - read.go runs the stages below, and measure.go fetches the results whose text matters.
//   - steps.go lists a session's calls.
//   - link.go decides which call goes on from which. Each chain is a [Context].
//   - replay.go goes through a chain. counts.go and prompts.go say what each call gained and
//     lost, without and with its messages.
//   - ledger.go charges each call's input to the sources that it held, at the rates of price.go.
//   - loss.go finds the calls that lost the cache, and advice.go and preamble.go what to change.
//   - groups.go sums sources of a kind, for tables and charts. parts.go divides a bill by trace,
//     additions.go by tool, compare.go compares two, and finder.go lists only the losses.
//   - rank.go orders any parts of a bill by their share.
package contexts

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
)

// Bill explains the input of some traces' calls. Each call that has input is in exactly one of
// its contexts. It never changes.
type Bill struct {
	Spend
	// Contexts has the costliest first.
	Contexts []*Context
	// Advice is that of all contexts, the costliest first. Cache losses of one cause are joined.
	Advice []Advice
}

// Spend sums the input side of some calls.
type Spend struct {
	Calls int
	// Input includes Cached, the tokens that were read from a cache.
	Input, Cached int64
	// Cost is the dollars paid for Input. It leaves out the Unpriced calls.
	Cost     float64
	Unpriced int
	// Local counts the calls to a local model, and CacheCounted those that record a cache count.
	Local, CacheCounted int
}

func (s *Spend) add(other Spend) {
	s.Calls += other.Calls
	s.Input += other.Input
	s.Cached += other.Cached
	s.Cost += other.Cost
	s.Unpriced += other.Unpriced
	s.Local += other.Local
	s.CacheCounted += other.CacheCounted
}

// IsPriced reports whether Cost is the whole price, and so can rank the parts of the spend.
func (s Spend) IsPriced() bool { return s.Cost > 0 && s.Unpriced == 0 }

// Share is a part's share of the cost, or of the input unless the spend IsPriced.
func (s Spend) Share(input int64, cost float64) float64 {
	if s.IsPriced() {
		return cost / s.Cost
	}
	return float64(input) / float64(max(s.Input, 1))
}

// Context is one agent's run of calls on one history.
type Context struct {
	Spend
	// Agent is "" if it is not known.
	Agent string
	// Series has the calls in order.
	Series []Call
	// Peak is the largest input. Window is the most that the model takes, or 0 if that is unknown.
	Peak, Window int64
	// Sources add up to Input and Cost. The one with the largest Input is first.
	Sources []*Source
	// Losses are in order of their calls.
	Losses []*Loss
	// Advice has the costliest first.
	Advice []Advice

	preamble *preamble
	offered  []definition
}

// ID is that of the span of the first call.
func (c *Context) ID() string { return c.Series[0].Span.ID() }

// Call is one call of a context.
type Call struct {
	Span model.Span
	// Number counts from 1, at the context's first call, even if that is in a turn that was not asked for.
	Number int
	// Cut says whether history was taken out just before the call.
	Cut Cut
	// Loss is nil unless the call lost the cache.
	Loss *Loss
}

// Cut is a way in which a history gets shorter.
type Cut uint8

// The cuts.
const (
	NoCut      Cut = iota
	Trim           // some of the history was dropped
	Compaction     // most of it was dropped, or replaced by a summary
)

// Kind says what a source is. Its value is its name in JSON.
type Kind string

// The kinds of source.
const (
	System     Kind = "system"
	Tools      Kind = "tools" // their definitions
	User       Kind = "user"
	Assistant  Kind = "assistant"
	ToolResult Kind = "tool_result"
	Document   Kind = "document"
	Summary    Kind = "summary"
	Other      Kind = "other" // what cannot be placed
)

// The names of sources that are not a tool's result.
const (
	// Reasoning is the part of an Assistant's reply that is counted as reasoning.
	Reasoning = "reasoning"
	// Opening is the Other that a first call was sent, as far as its messages are not recorded.
	Opening = "opening"
	// Remainder is the Other that took the place of a history, where no summary is recorded.
	Remainder = "remainder"
	// Parallel is the Other that several tools gave at once, where their sizes are not recorded.
	Parallel = "parallel_results"
)

// Source is one thing that a context held.
type Source struct {
	Kind Kind
	// Name is the tool of a ToolResult, one of the names above, or "". It may be raw text.
	Name string
	// Span is the tool that ran, the call that replied, the turn that was asked, or else the
	// call that first sent the source.
	Span model.Span
	// Call is the Number of the call that asked for a result or wrote a reply, or else of the
	// first that sent the source. It is 0 for a result or a reply that the context began with.
	Call int
	// Tokens is its size. Input is that summed over the Calls that sent it, which paid Cost for it.
	Tokens int64
	Calls  int
	Input  int64
	Cost   float64
	// Estimated says that the counts alone do not give its size.
	Estimated bool

	stays    []stay
	entryKey uint64 // the Key of its entry in the conversation, or 0
	// content is equal for the results of one tool that had the same input and said the same.
	// It is 0 if that is unknown.
	content uint64
}

// stay is a stretch of a context's Series, up to but without the call at to, in which a source had one size.
type stay struct {
	from, to int
	tokens   int64
}

// EntryIn returns the index of the source's message in the conversation of its session, or
// conversation.None if that is not recorded.
func (s *Source) EntryIn(c *conversation.Conversation) int {
	found := conversation.None
	for i := range c.Entries {
		e := &c.Entries[i]
		if s.entryKey != 0 && e.Key == s.entryKey {
			return i
		}
		isAtSpan := e.Span.Handle() == s.Span.Handle() || e.HasRun && e.Run.Handle() == s.Span.Handle()
		isInTrace := s.Kind == Summary && e.Span.Trace().Key() == s.Span.Trace().Key()
		if found == conversation.None && kindOf(e) == s.Kind && (isAtSpan || isInTrace) {
			found = i
		}
	}
	return found
}

func kindOf(e *conversation.Entry) Kind {
	switch {
	case e.IsSummary:
		return Summary
	case e.Role.IsModel():
		return Assistant
	}
	return Kind(e.Role) // the other roles are spelled as their kinds
}
