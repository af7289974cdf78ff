package conversation

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// builder collects the messages of a conversation as the spans are visited.
type builder struct {
	main    *scope
	turns   int // how many have begun, in all scopes
	count   int // of nodes
	prompts int // how many lists of messages have been matched
	hasText bool

	byHash   map[record.Key][]*node // oldest first
	byCallID map[string]*node       // the latest tool call with each id
	systems  []*node                // the system prompts, the one sent last at the end
	calls    []*callNodes
}

func newBuilder() *builder {
	return &builder{main: &scope{}, byHash: map[record.Key][]*node{}, byCallID: map[string]*node{}}
}

// scope is the main conversation, or what happens inside one run of a tool.
type scope struct {
	outer *scope
	call  *node // the tool call, or nil in the main conversation
	nodes []*node

	turn      int
	asked     bool                // the turn has a user's message
	answers   []*node             // what the assistant has said in the turn
	threads   []*thread           // the one continued last comes first
	waiting   []*node             // tool calls that no tool's span has run
	unsent    []*node             // tool calls that no prompt has had
	asking    *callNodes          // the last model call, if its reply may lack the tool calls that it made
	documents map[record.Key]bool // those found since the last model call
}

// node is an entry while its place is not yet final.
type node struct {
	Entry
	scope *scope
	turn  int
	index int // in Entries, at the end

	before  []*node // entries that a later prompt showed to belong ahead of this one
	inside  *scope  // of a tool call: what happened while the tool ran
	result  *node   // of a tool call
	answers *node   // of a result or a document: its tool call

	answered *answered // of a user's message; nil until a call has given the final answer to it

	isReply   bool // a call recorded it as its output
	sent      bool // some call's prompt has had it
	matchedBy int  // the number of the last list of messages that had it
}

// callNodes is a Call whose entries have no indexes yet.
type callNodes struct {
	Call
	index         int
	prompt, reply []*node
}

// place is the span that is being visited, and where its messages go.
type place struct {
	span  model.Span
	scope *scope
	agent string
}

func (b *builder) beginTurn(s *scope) {
	b.turns++
	s.turn = b.turns
	s.asked = false
	s.answers = nil
	s.documents = nil
	s.asking = nil
	s.waiting = slices.DeleteFunc(s.waiting, func(call *node) bool { return call.result != nil })
}

// add makes an entry at the end of a scope.
func (b *builder) add(at place, m *Message) *node {
	n := b.newNode(at, m)
	at.scope.nodes = append(at.scope.nodes, n)
	return n
}

// insert makes an entry ahead of another, as if it had entered the run just before it.
func (b *builder) insert(at place, m *Message, next *node) *node {
	n := b.newNode(at, m)
	n.order = next.order
	next.before = append(next.before, n)
	return n
}

func (b *builder) newNode(at place, m *Message) *node {
	b.count++
	s := at.scope
	n := &node{scope: s, turn: s.turn}
	n.Entry = Entry{Message: *m, Span: at.span, Agent: at.agent, Call: None, order: b.count}
	b.index(m, n)
	switch m.Role {
	case User:
		s.asked = true
	case Assistant:
		s.answers = append(s.answers, n)
	case ToolCall:
		s.waiting = appendRecent(s.waiting, n)
		s.unsent = appendRecent(s.unsent, n)
		if m.CallID != "" {
			b.byCallID[m.CallID] = n
		}
	}
	return n
}

// index lets a message find a node.
func (b *builder) index(m *Message, n *node) {
	b.byHash[m.Hash] = append(b.byHash[m.Hash], n)
	b.hasText = b.hasText || m.Text != ""
}

// appendRecent keeps a list short enough to search, by forgetting its oldest items.
func appendRecent(list []*node, n *node) []*node {
	const most = 128
	return append(list[max(len(list)-most, 0):], n)
}

func remove(list []*node, n *node) []*node {
	if i := slices.Index(list, n); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

// answer makes n the result of a tool call.
func (n *node) answer(call *node) {
	n.cameFrom(call)
	n.CallID = cmp.Or(call.CallID, n.CallID)
	call.result = n
	// Clocks may put a tool's span after the prompt that has its result, so the call of a
	// reply goes on waiting for that span.
	if !call.isReply {
		call.scope.waiting = remove(call.scope.waiting, call)
	}
}

// cameFrom ties a result or a document to its tool call.
func (n *node) cameFrom(call *node) {
	n.answers = call
	n.Tool = cmp.Or(call.Tool, n.Tool)
	n.Agent = call.Agent
	n.Run = call.Run
	n.HasRun = call.HasRun
}

// conversation puts the nodes in their final order.
func (b *builder) conversation(traces []model.Trace) *Conversation {
	c := &Conversation{Traces: traces, Calls: make([]Call, len(b.calls))}
	if len(traces) > 0 {
		c.ID = cmp.Or(traces[0].Snapshot().Text(traces[0].Scope().Session), traces[0].ID())
	}
	if !b.hasText {
		for i, call := range b.calls {
			c.Calls[i] = Call{Span: call.Span, Tools: call.Tools, Previous: None}
		}
		return c
	}
	c.Entries = b.entries()
	for i, call := range b.calls {
		for part, n := range call.prompt {
			call.Prompt[part].Entry = n.index
		}
		for _, n := range call.reply {
			call.Reply = append(call.Reply, n.index)
		}
		c.Calls[i] = call.Call
	}
	return c
}

func (b *builder) entries() []Entry {
	ordered := make([]*node, 0, b.count)
	var pending []*node // the next one last
	push := func(nodes []*node) {
		for _, n := range slices.Backward(nodes) {
			pending = append(pending, n)
		}
	}
	push(b.main.nodes)
	for len(pending) > 0 {
		n := pending[len(pending)-1]
		if len(n.before) > 0 {
			push(n.before)
			n.before = nil
			continue
		}
		pending = pending[:len(pending)-1]
		n.index = len(ordered)
		ordered = append(ordered, n)
		if n.inside != nil {
			push(n.inside.nodes)
		}
	}
	entries := make([]Entry, len(ordered))
	perSpan := map[model.Handle]uint64{}
	for i, n := range ordered {
		n.Parent = indexOf(n.scope.call)
		n.Answers = indexOf(n.answers)
		if n.Parent != None {
			n.Depth = n.scope.call.Depth + 1
		}
		n.Key = uint64(n.Span.Handle())<<32 | perSpan[n.Span.Handle()]
		perSpan[n.Span.Handle()]++
		entries[i] = n.Entry
	}
	return entries
}

func indexOf(n *node) int {
	if n == nil {
		return None
	}
	return n.index
}
