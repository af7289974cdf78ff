package conversation

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// None is the index of no entry and of no call.
const None = -1

// Conversation is what some traces said: each message once, in order. It never changes.
type Conversation struct {
	// ID is the session's, or else that of the first trace.
	ID     string
	Traces []model.Trace
	// OnlySpan is the span that Only has narrowed the conversation to, or nil.
	OnlySpan *model.Span
	// Entries is empty if no text was recorded.
	Entries []Entry
	// Calls are the chat calls in order of time, sub-agents' included.
	Calls []Call
}

// Entry is a message at its place in a conversation. A step that failed with nothing to
// say has an entry with no text.
type Entry struct {
	Message
	// Span is where the message first appeared.
	Span model.Span
	// Agent is whose work it is, or "" if that is not known.
	Agent string
	// Key names the entry in later readings of a trace that grows.
	Key uint64

	// Parent is the tool call that started the sub-agent whose message this is, or None.
	// A sub-agent's entries come right after that call, and Depth counts the calls above.
	Parent, Depth int
	// Answers is the tool call that a result or a document came from, or None.
	Answers int
	// Call is the index in Calls of the call whose reply this is part of, or None.
	Call int
	// Run is the span of the tool that ran for this call or result, if HasRun.
	Run    model.Span
	HasRun bool

	// IsSummary marks a user's message that a log says took the place of the history.
	IsSummary bool
	// IsQueued marks a prompt that was typed while the agent worked.
	IsQueued bool
	// Revisions are the slight changes that later calls made to a system prompt.
	Revisions []Revision
	// AsSent is a result or a reply as a later prompt had it, if that differs from what its
	// own span recorded. It is nil otherwise.
	AsSent *Message

	// order rises with the moment at which a message entered the run.
	order int
}

// Revision is a system prompt that differs only slightly from an earlier one.
type Revision struct {
	*Message
	Span model.Span // the call that first sent it
	Line int        // the first line that differs, from 1

	order int
}

// Call is a call to a model with what it was sent.
type Call struct {
	Span model.Span
	// Tools are the definitions that the model was offered.
	Tools []*Message
	// Prompt has every message that was sent, in order. It is empty if the call's own span
	// does not record its prompt, as in a coding agent's log.
	Prompt []Part
	// Reply has the indexes of the entries that the model wrote.
	Reply []int
	// Previous is the index of the call whose history the Prompt goes on from, or None.
	Previous int
}

// Part is a message as one prompt had it, with its own text and hash.
type Part struct {
	*Message
	Entry int // the index of the entry that shows it
}

// Answer returns the index of the last thing that the assistant said, sub-agents aside, or None.
func (c *Conversation) Answer() int {
	for i := range slices.Backward(c.Entries) {
		if e := &c.Entries[i]; e.Role == Assistant && e.Parent == None && e.Text != "" {
			return i
		}
	}
	return None
}

// Totals adds up the traces, or is those of OnlySpan.
func (c *Conversation) Totals() model.Totals {
	if c.OnlySpan != nil {
		return c.OnlySpan.Totals()
	}
	return model.TotalsOf(c.Traces)
}

// EndsReply reports whether an entry is the last of a call's reply, where the call's cost belongs.
func (c *Conversation) EndsReply(entry int) bool {
	call := c.Entries[entry].Call
	return call != None && slices.Max(c.Calls[call].Reply) == entry
}

// EndedStep returns the call or tool whose last entry this is. Its cost and problems belong beside it.
func (c *Conversation) EndedStep(entry int) (model.Span, bool) {
	e := &c.Entries[entry]
	if c.EndsReply(entry) {
		return c.Calls[e.Call].Span, true
	}
	return e.Run, e.HasRun && e.Role == ToolResult
}

// EntriesOf returns the indexes of the entries that a span said, ran or was sent, in order.
// For a span that only holds others, they are those of the spans below it.
func (c *Conversation) EntriesOf(span model.Span) (entries []int) {
	for _, call := range c.Calls {
		if call.Span.Handle() == span.Handle() {
			for _, part := range call.Prompt {
				entries = append(entries, part.Entry)
			}
		}
	}
	isWithin := func(inner model.Span) bool {
		return inner.Trace().Same(span.Trace()) && span.Position() <= inner.Position() && inner.Position() < span.SubtreeEnd()
	}
	for i := range c.Entries {
		if e := &c.Entries[i]; isWithin(e.Span) || e.HasRun && isWithin(e.Run) {
			entries = append(entries, i)
		}
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

// Only returns the part of a conversation that EntriesOf gives for a span. A call's prompt
// is in the very words that it was sent.
func (c *Conversation) Only(span model.Span) *Conversation {
	only := &Conversation{ID: span.ID(), Traces: []model.Trace{span.Trace()}, OnlySpan: &span}
	sent := map[int]*Message{}
	for _, call := range c.Calls {
		if call.Span.Handle() == span.Handle() {
			for _, part := range call.Prompt {
				sent[part.Entry] = part.Message
			}
		}
	}
	kept := c.EntriesOf(span)
	newIndex := func(old int) int {
		if i, found := slices.BinarySearch(kept, old); found {
			return i
		}
		return None
	}
	calls := map[int]int{}
	for i, old := range kept {
		e := c.Entries[old]
		e.Parent = newIndex(e.Parent)
		e.Answers = newIndex(e.Answers)
		e.Depth = 0
		if e.Parent != None {
			e.Depth = only.Entries[e.Parent].Depth + 1
		}
		if m := sent[old]; m != nil {
			e.Text = m.Text
			e.Revisions = nil
			e.Call = None
		}
		if e.Call != None {
			if _, known := calls[e.Call]; !known {
				calls[e.Call] = len(only.Calls)
				only.Calls = append(only.Calls, Call{Span: c.Calls[e.Call].Span, Tools: c.Calls[e.Call].Tools, Previous: None})
			}
			e.Call = calls[e.Call]
			only.Calls[e.Call].Reply = append(only.Calls[e.Call].Reply, i)
		}
		only.Entries = append(only.Entries, e)
	}
	return only
}
