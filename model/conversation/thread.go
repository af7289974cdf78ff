package conversation

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// thread is the history of one agent after its latest call: that call's prompt and reply,
// without the messages that are not always sent again.
type thread struct {
	call   int // its index in Calls
	hashes []record.Key
	nodes  []*node
	sent   int   // how many of them were the prompt
	system *node // the first system prompt, or nil
}

// isHistory reports whether a message has a fixed place in a history. A system prompt may
// change from call to call, and reasoning may not be sent back.
func isHistory(m *Message) bool { return m.Role != System && m.Role != Reasoning && m.Hash != 0 }

func newThread(call int, messages []*Message, nodes []*node, sent int) *thread {
	t := &thread{call: call, hashes: make([]record.Key, 0, len(messages)), nodes: make([]*node, 0, len(messages))}
	for i, m := range messages {
		if m.Role == System && t.system == nil {
			t.system = nodes[i]
		}
		if !isHistory(m) {
			continue
		}
		t.hashes = append(t.hashes, m.Hash)
		t.nodes = append(t.nodes, nodes[i])
		if i < sent {
			t.sent++
		}
	}
	return t
}

// overlap is a stretch of a prompt that repeats the end of a thread, or of its last prompt.
type overlap struct {
	thread    *thread // nil if there is none
	threadEnd int
	promptEnd int
	length    int
}

// continueThread puts a call's thread in the place of the one that it went on from, and
// returns the index of that one's call, or None.
func (s *scope) continueThread(from overlap, next *thread) (previous int) {
	const mostThreads = 32
	if next.sent == 0 {
		return None
	}
	previous = None
	// Agents that are only asked the same question share no history.
	if t := from.thread; t != nil && (t.system == next.system || from.threadEnd > t.sent) {
		previous = t.call
		s.threads = slices.DeleteFunc(s.threads, func(other *thread) bool { return other == t })
	}
	s.threads = slices.Insert(s.threads[:min(len(s.threads), mostThreads)], 0, next)
	return previous
}

// findOverlap returns the longest stretch of a history that repeats the end of a thread.
// Only the first usable messages of the history are tried.
func (s *scope) findOverlap(history []*Message, usable func(last *node) int) (best overlap) {
	for _, t := range s.threads {
		if len(t.nodes) <= best.length {
			continue
		}
		found := t.overlapAt(len(t.nodes), history[:usable(t.nodes[len(t.nodes)-1])])
		// A reply such as "ok" may be in the history by chance, when the call is only tried again.
		isChance := found.length <= len(t.nodes)-t.sent && found.length < found.promptEnd
		isChance = isChance && t.nodes[len(t.nodes)-1].Role != ToolCall
		if found.length == 0 || isChance {
			if again := t.overlapAt(t.sent, history[:usable(t.nodes[t.sent-1])]); again.length > found.length {
				found = again
			}
		}
		if found.length > best.length {
			best = found
		}
	}
	return best
}

// overlapAt returns the longest stretch of a history that repeats the thread up to an end.
// Of equally long ones it returns the last.
func (t *thread) overlapAt(end int, history []*Message) (best overlap) {
	for promptEnd := len(history); promptEnd > best.length && best.length < end; promptEnd-- {
		length := 0
		for length < min(end, promptEnd) && t.has(end-1-length, history[promptEnd-1-length]) {
			length++
		}
		if length > best.length {
			best = overlap{thread: t, threadEnd: end, promptEnd: promptEnd, length: length}
		}
	}
	return best
}

func (t *thread) has(at int, m *Message) bool {
	return t.hashes[at] == m.Hash && idsAgree(&t.nodes[at].Message, m)
}

// idsAgree is false for two tool calls, or two results, that say the same but have different ids.
func idsAgree(a, b *Message) bool { return a.CallID == b.CallID || a.CallID == "" || b.CallID == "" }
