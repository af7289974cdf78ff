package conversation

import (
	"math"
	"slices"
)

// Equal text does not make two messages one: a user may say "yes" twice. So a prompt is
// first laid against the end of the history that it continues. What comes before that
// overlap is old. What comes after it is new, unless it has entered the run since.

// matcher finds the entries of one list of messages.
type matcher struct {
	*builder
	at       place
	messages []*Message
	nodes    []*node // for each message
	asked    []*node // the tool calls in the list that have had no result so far
}

// match returns the entry of each message, and adds those that are new. It also returns
// the overlap by which it told them apart.
func (b *builder) match(at place, messages []*Message) ([]*node, overlap) {
	b.prompts++
	m := matcher{builder: b, at: at, messages: messages, nodes: make([]*node, len(messages))}
	found := m.matchByText()
	// Calls are found first, so that a new message ahead of one can be put before it.
	for i, message := range messages {
		if m.nodes[i] == nil && message.Role == ToolCall {
			m.take(i, m.matchLoosely(message))
		}
	}
	for i, message := range messages {
		if m.nodes[i] == nil && message.Role != ToolCall {
			m.take(i, m.matchLoosely(message))
		}
		if m.nodes[i] == nil {
			m.take(i, m.addNew(i))
		}
		m.trackCalls(i)
	}
	return m.nodes, found
}

func (m *matcher) take(i int, n *node) {
	if n != nil {
		n.matchedBy = m.prompts
		m.nodes[i] = n
	}
}

func (m *matcher) matchByText() overlap {
	history := make([]*Message, 0, len(m.messages))
	places := make([]int, 0, len(m.messages)) // of the history, in the messages
	for i, message := range m.messages {
		if isHistory(message) {
			history = append(history, message)
			places = append(places, i)
		}
	}
	// The words that a turn ends with are its own, even if an earlier turn had the same.
	ownFrom := ownWords(history)
	turn := m.at.scope.turn
	found := m.at.scope.findOverlap(history, func(last *node) int {
		if last.turn == turn {
			return len(history)
		}
		return ownFrom
	})
	oldEnd := len(history)
	bound := math.MaxInt
	if found.thread != nil {
		repeated := found.thread.nodes[found.threadEnd-found.length : found.threadEnd]
		oldEnd = found.promptEnd - found.length
		bound = repeated[0].order
		for i, n := range repeated {
			m.take(places[oldEnd+i], n)
		}
	}
	for i := oldEnd - 1; i >= 0; i-- {
		n := m.findOld(history[i], bound, i >= ownFrom)
		m.take(places[i], n)
		if n != nil {
			bound = n.order
		}
	}
	if found.thread != nil {
		since := found.thread.nodes[found.threadEnd-1].order
		for i := found.promptEnd; i < len(history); i++ {
			m.take(places[i], m.findSince(history[i], since, i >= ownFrom))
		}
	}
	return found
}

// ownWords returns where a history's last words begin: those of the user or the assistant,
// with any media after them. If it ends otherwise, that is its length.
func ownWords(history []*Message) int {
	for i, m := range slices.Backward(history) {
		if m.Role != User && m.Role != Assistant {
			return i + 1
		}
		if !m.IsMedia {
			return i
		}
	}
	return 0
}

// isFree reports whether a node may be the entry of a message.
func (m *matcher) isFree(n *node, message *Message, thisTurnOnly bool) bool {
	turnFits := !thisTurnOnly || n.turn == m.at.scope.turn
	return turnFits && n.matchedBy != m.prompts && idsAgree(&n.Message, message)
}

// findOld returns the latest entry of a message that is not after a bound, or else any.
func (m *matcher) findOld(message *Message, bound int, thisTurnOnly bool) (later *node) {
	for _, n := range slices.Backward(m.byHash[message.Hash]) {
		if !m.isFree(n, message, thisTurnOnly) {
			continue
		}
		if n.order <= bound {
			return n
		}
		later = n
	}
	return later
}

// findSince returns the first entry of a message that came after a moment, or that no
// prompt has had yet, as the reply of a call that ran alongside.
func (m *matcher) findSince(message *Message, since int, thisTurnOnly bool) (first *node) {
	for _, n := range slices.Backward(m.byHash[message.Hash]) {
		awaitsPrompt := !n.sent && n.turn == m.at.scope.turn
		if n.order <= since && (!awaitsPrompt || first != nil) {
			break
		}
		if n.scope == m.at.scope && m.isFree(n, message, thisTurnOnly) {
			first = n
		}
	}
	return first
}

// callOf returns the tool call that a result in the list answers, or nil.
func (m *matcher) callOf(result *Message) *node {
	for _, fits := range []func(*node) bool{
		func(call *node) bool { return result.CallID != "" && call.CallID == result.CallID },
		func(call *node) bool { return idsAgree(&call.Message, result) && call.Tool == result.Tool },
		func(call *node) bool { return idsAgree(&call.Message, result) },
	} {
		if i := slices.IndexFunc(m.asked, fits); i >= 0 {
			return m.asked[i]
		}
	}
	return m.byCallID[result.CallID] // the provider may keep the history, so that only results are sent
}

// trackCalls keeps m.asked up to date with a message.
func (m *matcher) trackCalls(i int) {
	n := m.nodes[i]
	switch {
	case n.Role == ToolResult:
		m.asked = remove(m.asked, n.answers)
	case n.Role != ToolCall:
	case i > 0 && m.messages[i-1].Role.IsModel():
		m.asked = append(m.asked, n)
	default:
		m.asked = append(m.asked[:0], n)
	}
}

func (m *matcher) addNew(i int) (n *node) {
	message := m.messages[i]
	if next := m.belongsBefore(i); next != nil {
		n = m.insert(m.at, message, next)
	} else {
		n = m.add(m.at, message)
	}
	switch message.Role {
	case System:
		m.systems = appendRecent(m.systems, n)
	case ToolResult:
		if call := m.callOf(message); call != nil && call.result == nil {
			n.answer(call)
		}
	}
	return n
}

// systemAfterCall returns the system prompt that this list has just put between a tool call
// and its result, or nil. In a hand-off, the next agent's prompt is the first to have that result.
func (m *matcher) systemAfterCall(result *Message) *node {
	if result.Role != ToolResult || m.messages[0].Role != System {
		return nil
	}
	system := m.nodes[0]
	call := m.callOf(result)
	isNewHere := !system.sent && system.scope == m.at.scope
	if call == nil || !isNewHere || system.order < call.order {
		return nil
	}
	return system
}

// belongsBefore returns the entry that a new message goes ahead of, or nil for the end.
// A wrapper or a tool's span may have shown a message before any prompt gave what led up to it.
func (m *matcher) belongsBefore(i int) *node {
	if system := m.systemAfterCall(m.messages[i]); system != nil {
		return system
	}
	offset := slices.IndexFunc(m.nodes[i:], func(n *node) bool { return n != nil })
	if offset < 0 {
		return nil
	}
	next := m.nodes[i+offset]
	if next.sent || next.isReply || next.scope != m.at.scope {
		return nil
	}
	// What was put together after a retrieval, such as a prompt that quotes it, stays after it.
	isLast := next == m.at.scope.nodes[len(m.at.scope.nodes)-1]
	isEarlierTalk := slices.ContainsFunc(m.messages[i:i+offset+1], func(message *Message) bool { return message.Role.IsModel() })
	isSystemBeforeUser := m.messages[i].Role == System && next.Role == User
	if isLast || isEarlierTalk && !isSystemBeforeUser {
		return next
	}
	return nil
}
