package conversation

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
)

// Places tells which entry stands for a span, so that a reader can go from one to the other.
type Places struct {
	c       *Conversation
	own     map[model.Handle]int // the last entry that a span said or ran
	within  map[model.Handle]int // the last entry of the spans below it
	ofTrace map[model.TraceKey][]int
}

// Places takes time in proportion to the conversation.
func (c *Conversation) Places() *Places {
	p := &Places{c: c, own: map[model.Handle]int{}, within: map[model.Handle]int{}, ofTrace: map[model.TraceKey][]int{}}
	for i := range c.Entries {
		if e := &c.Entries[i]; e.HasRun {
			p.own[e.Run.Handle()] = i
		}
		step := c.Entries[i].Step()
		p.own[step.Handle()] = i
		p.ofTrace[step.Trace().Key()] = append(p.ofTrace[step.Trace().Key()], i)
	}
	for _, call := range c.Calls {
		if len(call.Reply) > 0 {
			p.own[call.Span.Handle()] = slices.Max(call.Reply)
		}
	}
	for i := range slices.Backward(c.Entries) {
		for span, ok := c.Entries[i].Step(), true; ok; span, ok = span.Parent() {
			if _, known := p.within[span.Handle()]; known {
				break
			}
			p.within[span.Handle()] = i
		}
	}
	return p
}

// Step is the span to look at for an entry: the tool that gave a result, or else the span
// where the message first appeared.
func (e *Entry) Step() model.Span {
	if e.HasRun && e.Role == ToolResult {
		return e.Run
	}
	return e.Span
}

// Of returns the entry with which a span ends: the end of a call's reply, a tool's result, or
// the last thing said below a wrapper. For a span that says nothing, it is that of the call or
// tool that it is part of, or else the entry before it. It is None only if the conversation has no entries.
func (p *Places) Of(span model.Span) int {
	for outer, ok := span, true; ok; outer, ok = outer.Parent() {
		if i, isStep := p.own[outer.Handle()]; isStep && (outer.IsCall() || outer.IsTool()) {
			return i
		}
		last, holdsEntries := p.within[outer.Handle()]
		if holdsEntries && outer.Handle() == span.Handle() {
			return last
		}
		if holdsEntries {
			break
		}
	}
	return p.before(span)
}

// before returns the last entry whose step began no later than a span, or else the first.
func (p *Places) before(span model.Span) int {
	entries := p.ofTrace[span.Trace().Key()]
	if len(entries) == 0 {
		return p.beforeTrace(span.Trace())
	}
	for _, i := range slices.Backward(entries) {
		e := &p.c.Entries[i]
		step := e.Step()
		isEarlier := step.Time() < span.Time() || step.Time() == span.Time() && step.Position() < span.Position()
		// What a wrapper says at its end comes after the spans within it.
		if isEarlier && (e.Role != Assistant || step.IsCall()) {
			return i
		}
	}
	return entries[0]
}

// beforeTrace returns the last entry of the turns before one that says nothing, or else the first.
func (p *Places) beforeTrace(trace model.Trace) int {
	for _, earlier := range slices.Backward(p.c.Traces) {
		if entries := p.ofTrace[earlier.Key()]; len(entries) > 0 && earlier.Compare(trace) < 0 {
			return entries[len(entries)-1]
		}
	}
	return min(0, len(p.c.Entries)-1)
}

// In returns the entries of one trace, in order. The result must not be changed.
func (p *Places) In(trace model.Trace) []int { return p.ofTrace[trace.Key()] }

// Outcome returns a trace's answer or, if it did not get as far as one, its last entry
// outside sub-agents. It is None only if the conversation has no entries.
func (p *Places) Outcome(trace model.Trace) int {
	last := None
	for _, i := range slices.Backward(p.In(trace)) {
		e := &p.c.Entries[i]
		if e.Parent != None {
			continue
		}
		last = max(last, i)
		if e.Role == Assistant {
			return i
		}
		// A tool that the program runs by itself, as to send the answer, does not reopen the turn.
		if e.Role == User || e.Role == ToolCall && e.Call != None {
			break
		}
	}
	if last == None {
		return p.before(trace.Root())
	}
	return last
}
