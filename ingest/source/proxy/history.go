package proxy

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// history is a run of calls of which each continues the one before. It is shown as an agent.
type history struct {
	trace record.Symbol
	span  record.ID
	agent record.Symbol
	last  *call
}

// prompt is the outline of a request's messages, by which its history is found.
type prompt struct {
	system record.Key // all the instructions
	// prefixes has a key for the first message, one for the first two, and so on. It leaves
	// out instructions, which may change on every call, and reasoning, which may be dropped.
	prefixes []record.Key
	// quoted is the last thing that the model is shown to have said, or nil.
	quoted *conversation.Message

	previousResponse, conversation record.Key
}

func newPrompt(r request, messages []*conversation.Message) prompt {
	p := prompt{previousResponse: r.previousResponse, conversation: r.conversation, quoted: lastSaid(messages)}
	var prefix record.Key
	for _, m := range messages {
		switch m.Role {
		case conversation.System:
			p.system = p.system.With(uint64(m.Hash))
		case conversation.Reasoning:
		default:
			prefix = prefix.With(uint64(m.Hash))
			p.prefixes = append(p.prefixes, prefix)
		}
	}
	return p
}

// sent is what a call keeps of its prompt.
type sent struct {
	system, messages, conversation record.Key
	length                         int
}

func (p *prompt) sent() sent {
	s := sent{system: p.system, conversation: p.conversation, length: len(p.prefixes)}
	if s.length > 0 {
		s.messages = p.prefixes[s.length-1]
	}
	return s
}

// lastSaid returns the model's last text or request for a tool, or nil.
func lastSaid(messages []*conversation.Message) *conversation.Message {
	for _, m := range slices.Backward(messages) {
		if m.Role == conversation.Assistant || m.Role == conversation.ToolCall {
			return m
		}
	}
	return nil
}

// evidence is how sure it is that a request continues a call. Higher is surer.
type evidence uint8

const (
	unrelated evidence = iota
	// answersTool is a request that quotes the call's request for a tool, and nothing else in common.
	answersTool
	// extendsPrompt has the call's instructions and messages, and more, but not its reply.
	extendsPrompt
	// quotesReply has the call's instructions and reply, as when old messages are trimmed.
	quotesReply
	// changesInstructions has the call's messages and reply, as after a handoff.
	changesInstructions
	// followsOn has the call's instructions, messages and reply, or repeats a call that failed.
	followsOn
	// namesCall gives the id of the call's response or conversation.
	namesCall
)

// mayContinue is a test that needs no reply. It spares reading those of calls under way.
func (p *prompt) mayContinue(c *call) bool {
	return p.quoted != nil || p.previousResponse != 0 || p.extends(c.sent)
}

func (p *prompt) extends(s sent) bool {
	return s.length > 0 && len(p.prefixes) > s.length && p.prefixes[s.length-1] == s.messages
}

func (p *prompt) continues(c *call) evidence {
	namesResponse := p.previousResponse != 0 && p.previousResponse == c.responseID
	namesConversation := p.conversation != 0 && p.conversation == c.sent.conversation
	sameSystem := p.system == c.sent.system
	extends := p.extends(c.sent)
	quotes := p.quoted != nil && c.said != nil && isSameMessage(p.quoted, c.said)
	switch {
	case namesResponse, namesConversation:
		return namesCall
	case c.failed && p.sent() == c.sent, sameSystem && extends && quotes:
		return followsOn
	case extends && quotes:
		return changesInstructions
	case sameSystem && quotes:
		return quotesReply
	case sameSystem && extends:
		return extendsPrompt
	case quotes && c.said.Role == conversation.ToolCall:
		return answersTool
	}
	return unrelated
}

// isSameMessage goes by the ids of two tool calls if both have one, since a framework may
// rewrite the arguments.
func isSameMessage(a, b *conversation.Message) bool {
	sameID := a.CallID != "" && a.CallID == b.CallID && a.Tool == b.Tool
	return sameID || a.Hash == b.Hash
}

// maxHistories is how many histories can be continued. The one that has been idle longest goes first.
const maxHistories = 2000

// histories lists the most recently used last.
type histories []*history

// take removes and returns the history that a prompt continues, or nil. It calls refresh
// for each call whose reply it needs.
func (all *histories) take(p *prompt, refresh func(*call)) *history {
	best := -1
	surest := unrelated
	for i, h := range slices.Backward(*all) {
		if p.mayContinue(h.last) {
			refresh(h.last)
		}
		if e := p.continues(h.last); e > surest {
			best = i
			surest = e
		}
	}
	if best < 0 {
		return nil
	}
	h := (*all)[best]
	*all = slices.Delete(*all, best, best+1)
	return h
}

func (all *histories) add(h *history) {
	if len(*all) == maxHistories {
		*all = slices.Delete(*all, 0, 1)
	}
	*all = append(*all, h)
}
