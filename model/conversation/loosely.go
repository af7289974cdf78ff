package conversation

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// matchLoosely finds the entry of a message that has no fixed place, or that is spelled
// otherwise than where it first appeared.
func (m *matcher) matchLoosely(message *Message) (n *node) {
	switch message.Role {
	case System:
		return m.findSystem(m.at, message)
	case Reasoning:
		return m.findOld(message, math.MaxInt, false)
	case ToolCall:
		n = m.findCall(message)
	case ToolResult:
		if call := m.callOf(message); call != nil {
			n = call.result
		}
	case Assistant:
		if m.at.span.IsCall() { // a wrapper that adds to an answer says something new
			n = m.findReworded(message)
		}
	case User:
		n = m.findPassedOn(message)
	}
	if n == nil || n.matchedBy == m.prompts {
		return nil
	}
	m.index(message, n)
	switch {
	case n.Text == "":
		n.Text = message.Text
		n.textHash = message.textHash
		n.Hash = n.hash()
	case n.Role != ToolCall && n.AsSent == nil && n.textHash != message.textHash:
		n.AsSent = message
	}
	return n
}

// findCall finds a tool call whose arguments a tool's span gave in another form, or not at all.
func (m *matcher) findCall(message *Message) *node {
	for _, n := range m.at.scope.unsent {
		sameID := n.CallID != "" && n.CallID == message.CallID
		isFromSpan := n.HasRun && n.Span == n.Run
		if n.Tool == message.Tool && (sameID || isFromSpan) && n.matchedBy != m.prompts {
			n.CallID = cmp.Or(message.CallID, n.CallID)
			return n
		}
	}
	return nil
}

// longestByChance is the length up to which two texts may well agree by chance.
const longestByChance = 20

// findReworded finds a reply that a framework has cut, or added to, before sending it back.
func (m *matcher) findReworded(message *Message) *node {
	text := strings.TrimSpace(message.Text)
	for _, n := range slices.Backward(m.at.scope.answers) {
		if n.sent || !n.isReply {
			continue
		}
		reply := strings.TrimSpace(n.Text)
		if min(len(text), len(reply)) > longestByChance && (strings.Contains(text, reply) || strings.Contains(reply, text)) {
			return n
		}
	}
	return nil
}

// findPassedOn finds what another agent or a tool gave, which a prompt has as the user's.
func (m *matcher) findPassedOn(message *Message) *node {
	for _, role := range []Role{Assistant, ToolResult, Document} {
		n := m.findOld(message.as(role), math.MaxInt, true)
		if n != nil && (!n.sent || len(message.Text) > longestByChance) {
			return n
		}
	}
	return nil
}
