package conversation

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model"
)

// Origin is where a phrase first entered a run, and how it travelled.
type Origin struct {
	Mention
	// Carried are the later messages that have the phrase, in order.
	Carried []Mention
	// Traces are those that say the phrase or send it to a model, each at least once.
	Traces []model.TraceKey
	// Sought is the phrase in each spelling that counts.
	Sought phrase.Set
}

// Mention is a message that holds a phrase.
type Mention struct {
	// Entry is an index in Entries, or None for the definition of a tool.
	Entry int
	// Message has the phrase. It is the entry's own, or a revision or another form of it.
	Message *Message
	Span    model.Span
	// Tool and Agent are the entry's. A definition has its own tool, and its call's agent.
	Tool, Agent string
	// Basis says what a model had to go on, if a model wrote the message.
	Basis Basis
	// IsAnswer marks the conversation's Answer.
	IsAnswer bool

	order int
}

// Basis says whether a model that wrote a phrase had been given it.
type Basis uint8

// The bases.
const (
	NotByModel Basis = iota
	// Given means that the phrase was in the model's input.
	Given
	// NotGiven means that the whole prompt is recorded, and the phrase is not in it.
	NotGiven
	// NotSeenGiven means that the phrase is in none of the input that is recorded, but
	// some of it is not, such as a coding agent's system prompt.
	NotSeenGiven
	// FromHistory means that the message came in a prompt, and its own call is not recorded.
	FromHistory
)

// FindOrigin returns where a phrase first entered the conversation, or nil if it is not
// there. Letter case, white space, Markdown's emphasis and JSON's escapes make no difference.
// "14 days" and "14-day" are the same.
// Whole numbers are preferred, so that "4 days" leads to "14 days" only if nothing else has it.
func (c *Conversation) FindOrigin(text string) *Origin {
	sought := phrase.Spellings(text)
	mentions := c.mentions(sought.InWithWholeNumbers)
	if len(mentions) == 0 {
		mentions = c.mentions(sought.In)
	}
	if len(mentions) == 0 {
		return nil
	}
	return &Origin{Mention: mentions[0], Carried: mentions[1:], Traces: c.tracesWith(mentions), Sought: sought}
}

func (c *Conversation) tracesWith(mentions []Mention) (traces []model.TraceKey) {
	mentioned := map[int]bool{}
	for _, m := range mentions {
		mentioned[m.Entry] = true
		traces = append(traces, m.Span.Trace().Key())
	}
	for _, call := range c.Calls {
		if slices.ContainsFunc(call.Prompt, func(part Part) bool { return mentioned[part.Entry] }) {
			traces = append(traces, call.Span.Trace().Key())
		}
	}
	return traces
}

// mentions lists the messages whose text has something, in the order that they entered the run.
func (c *Conversation) mentions(has func(text string) bool) (found []Mention) {
	known := map[*Message]bool{} // prompts share their messages
	holds := func(m *Message) bool {
		held, ok := known[m]
		if !ok {
			held = has(m.Text)
			known[m] = held
		}
		return held
	}
	answer := c.Answer()
	for i := range c.Entries {
		if mention, ok := c.Entries[i].mention(has); ok {
			mention.Entry = i
			mention.IsAnswer = i == answer
			mention.Tool = c.Entries[i].Tool
			mention.Agent = c.Entries[i].Agent
			found = append(found, mention)
		}
	}
	if mention, ok := c.definitionMention(holds); ok {
		found = slices.Insert(found, 0, mention)
	}
	slices.SortStableFunc(found, func(a, b Mention) int { return cmp.Compare(a.order, b.order) })
	for i := range found {
		found[i].Basis = c.basis(found[i], found[:i], holds)
	}
	return found
}

func (e *Entry) mention(has func(string) bool) (Mention, bool) {
	for _, m := range []*Message{&e.Message, e.AsSent} {
		if m != nil && has(m.Text) {
			return Mention{Message: m, Span: e.Span, order: e.order}, true
		}
	}
	for _, revision := range e.Revisions {
		if has(revision.Text) {
			return Mention{Message: revision.Message, Span: revision.Span, order: revision.order}, true
		}
	}
	return Mention{}, false
}

// definitionMention finds the first tool's description that has something. It entered just
// ahead of the reply of the call that was offered it.
func (c *Conversation) definitionMention(holds func(*Message) bool) (Mention, bool) {
	for _, call := range c.Calls {
		if i := slices.IndexFunc(call.Tools, holds); i >= 0 && len(call.Reply) > 0 {
			tool := call.Tools[i]
			order := c.Entries[call.Reply[0]].order
			return Mention{Entry: None, Message: tool, Span: call.Span, Tool: tool.Tool, Agent: call.Span.Agent(), order: order}, true
		}
	}
	return Mention{}, false
}

func (c *Conversation) basis(m Mention, earlier []Mention, holds func(*Message) bool) Basis {
	if !m.Message.Role.IsModel() {
		return NotByModel
	}
	e := &c.Entries[m.Entry]
	if e.Call == None || len(c.Calls[e.Call].Prompt) == 0 {
		switch {
		case len(earlier) > 0:
			return Given
		case e.Call == None && e.Span.IsCall():
			return FromHistory
		}
		return NotSeenGiven
	}
	call := c.Calls[e.Call]
	inPrompt := slices.ContainsFunc(call.Prompt, func(part Part) bool { return holds(part.Message) })
	// A tool that the provider ran gives its result within the reply.
	inReply := slices.ContainsFunc(earlier, func(other Mention) bool { return other.Span == m.Span && other.Basis == NotByModel })
	if inPrompt || inReply || slices.ContainsFunc(call.Tools, holds) {
		return Given
	}
	if slices.ContainsFunc(call.Prompt, func(part Part) bool { return part.IsMedia }) {
		return NotSeenGiven
	}
	return NotGiven
}
