package conversation

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// addCall adds what is new in a call's prompt, and then its reply, which is always new.
func (b *builder) addCall(s *step) {
	prompt, reply := divide(withRole(s.Input, User), withRole(s.Output, Assistant))
	s.scope.documents = nil
	nodes, from := b.matchPrompt(s, prompt)
	noteAnswer(s, prompt, nodes, reply)
	call := &callNodes{index: len(b.calls), Call: Call{Span: s.span, Tools: s.Tools, Prompt: make([]Part, len(prompt))}, prompt: nodes}
	for i, n := range nodes {
		call.Prompt[i].Message = prompt[i]
		if !n.sent && n.Role == ToolCall {
			n.scope.unsent = remove(n.scope.unsent, n)
		}
		n.sent = true
	}
	if len(reply) == 0 && s.span.Failed() {
		reply = []*Message{{Role: Assistant}}
	}
	for _, m := range reply {
		n := b.add(s.place, m)
		n.Call = call.index
		n.isReply = true
		if m.Role == ToolResult { // of a tool that the provider ran itself
			if asked := s.scope.waitingCall(m); asked != nil {
				n.answer(asked)
				s.scope.waiting = remove(s.scope.waiting, asked)
			}
		}
		call.reply = append(call.reply, n)
	}
	next := newThread(call.index, slices.Concat(prompt, reply), slices.Concat(nodes, call.reply), len(prompt))
	call.Previous = s.scope.continueThread(from, next)
	b.calls = append(b.calls, call)
	s.scope.asking = nil
	showsCalls := slices.ContainsFunc(reply, func(m *Message) bool { return m.Role == ToolCall })
	if !showsCalls && (len(reply) == 0 || s.span.Finish() == record.FinishToolCall) {
		s.scope.asking = call
	}
}

// divide finds a call's prompt and reply where one list holds both, and drops the parts of
// a reply that a log wrote twice.
func divide(input, output []*Message) (prompt, reply []*Message) {
	if len(output) == 0 {
		end := len(input)
		for end > 1 && input[end-1].Role.IsModel() {
			end--
		}
		return input[:end], input[end:]
	}
	for i, m := range output {
		if m.Role == User || m.Role == System {
			reply = nil // the output began with the history
			continue
		}
		repeatsLast := i > 0 && m.Role != ToolCall && m.Hash == output[i-1].Hash
		if !repeatsLast && !slices.ContainsFunc(reply, m.isSameCall) {
			reply = append(reply, m)
		}
	}
	return input, reply
}

// beginTool ties a tool's span to the call that asked for it. If no reply has shown that
// call, the span's own arguments stand for it.
func (b *builder) beginTool(s *step) {
	asked := *s.Input[0]
	asked.Tool = cmp.Or(s.span.Tool(), s.span.Name())
	asked.Hash = asked.hash()
	if outer := s.scope.call; outer != nil && outer.Tool == asked.Tool && len(s.scope.nodes) == 0 {
		// Two layers have each made a span for one run of the tool.
		s.inside.call = outer
		s.inside.outer = s.scope.outer
		outer.inside = s.inside
		b.beginTurn(s.inside)
		return
	}
	call := s.scope.waitingCall(&asked)
	if call == nil {
		call = b.add(s.place, &asked)
		if asking := s.scope.asking; asking != nil {
			call.Call = asking.index
			call.Agent = cmp.Or(asking.Span.Agent(), call.Agent)
			asking.reply = append(asking.reply, call)
		}
	}
	s.scope.waiting = remove(s.scope.waiting, call)
	call.Run = s.span
	call.HasRun = true
	call.inside = s.inside
	s.inside.call = call
	b.beginTurn(s.inside)
}

// waitingCall returns the tool call that a tool's span or a result most likely belongs to, or nil.
func (s *scope) waitingCall(m *Message) *node {
	if len(s.waiting) == 0 {
		return nil
	}
	latest := s.waiting[len(s.waiting)-1].Span
	for _, fits := range []func(*node) bool{
		func(n *node) bool { return m.CallID != "" && n.CallID == m.CallID && n.Span == latest },
		func(n *node) bool { return m.CallID != "" && n.CallID == m.CallID },
		func(n *node) bool { return n.Hash == m.Hash && n.Span == latest },
		func(n *node) bool { return n.Hash == m.Hash },
		func(n *node) bool { return n.Tool == m.Tool && n.Span == latest },
		func(n *node) bool { return m.textHash != 0 && n.textHash == m.textHash },
	} {
		if i := slices.IndexFunc(s.waiting, fits); i >= 0 {
			return s.waiting[i]
		}
	}
	return nil
}

func (b *builder) endTool(s *step) {
	call := s.inside.call
	at := s.place
	at.scope = call.scope
	switch {
	case call.result != nil:
		call.result.cameFrom(call)
		if len(s.Output) > 0 && call.result.Span.IsCall() {
			call.result.Span = s.span // it only seemed to appear in a prompt first
		}
	case len(s.Output) > 0 && s.Output[0].Role == Document:
		b.addDocuments(place{s.span, s.inside, s.agent}, s.Output)
	case len(s.Output) > 0:
		b.add(at, s.Output[0]).answer(call)
	case s.span.Failed():
		b.add(at, &Message{Role: ToolResult}).answer(call)
	}
}

// addDocuments adds what a retrieval found. A retriever and the store below it, or a
// reranker after it, report the same documents, so each shows once between two calls.
func (b *builder) addDocuments(at place, documents []*Message) {
	call := at.scope.call
	if call != nil && len(at.scope.nodes) == 0 {
		at.scope = call.scope // the tool itself retrieves, and is no sub-agent
	} else {
		call = nil
	}
	if at.scope.documents == nil {
		at.scope.documents = map[record.Key]bool{}
	}
	for _, m := range documents {
		if at.scope.documents[m.Hash] {
			continue
		}
		at.scope.documents[m.Hash] = true
		n := b.add(at, m)
		if call != nil {
			n.cameFrom(call)
		}
	}
}
