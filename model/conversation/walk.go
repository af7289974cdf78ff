package conversation

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// step is a span with what it said, and what the spans around it tell of it.
type step struct {
	place
	*Exchange
	kind   stepKind
	parent *step
	inside *scope // of a tool: the scope of the spans below it

	// These count the model calls at or below the span, and those of them that record each side.
	calls, prompts, replies int
	// outputAbove says that a wrapper above it, in its scope, records an output.
	outputAbove bool
	start, end  int64
}

// stepKind is what a span is to a conversation.
type stepKind uint8

const (
	wrapper stepKind = iota // it holds other steps, or only passes work on
	modelCall
	tool
	retrieval
	silent
)

// moment is the start or the end of a step, or an aside during it.
type moment struct {
	time  int64
	step  *step
	isEnd bool
	aside *aside
}

// walk adds the messages of a trace, as a new turn.
func (b *builder) walk(trace model.Trace, exchangeOf func(model.Span) *Exchange) {
	b.beginTurn(b.main)
	steps := b.stepsOf(trace, exchangeOf)
	for _, m := range momentsOf(steps) {
		switch s := m.step; {
		case m.aside != nil:
			n := b.add(s.place, m.aside.Message)
			n.IsSummary = m.aside.isSummary
			n.IsQueued = !m.aside.isSummary
		case s.kind == modelCall && !m.isEnd:
			b.addCall(s)
		case s.kind == tool && !m.isEnd:
			b.beginTool(s)
		case s.kind == tool:
			b.endTool(s)
		case s.kind == retrieval && m.isEnd:
			b.addDocuments(s.place, s.Output)
		case s.kind == wrapper && !m.isEnd:
			b.beginWrapper(s)
		case s.kind == wrapper:
			b.endWrapper(s)
		}
	}
}

func (b *builder) stepsOf(trace model.Trace, exchangeOf func(model.Span) *Exchange) []step {
	steps := make([]step, trace.Len())
	for span := range trace.Spans() {
		s := &steps[span.Position()]
		s.place = place{span: span, scope: b.main, agent: span.Agent()}
		s.Exchange = exchangeOf(span)
		s.kind = stepKindOf(span, s.Exchange)
		if parent, ok := span.Parent(); ok {
			s.parent = &steps[parent.Position()]
			s.scope = cmp.Or(s.parent.inside, s.parent.scope)
			s.outputAbove = s.parent.kind == wrapper && (s.parent.outputAbove || len(s.parent.Output) > 0)
		}
		if s.kind == tool {
			s.inside = &scope{outer: s.scope}
		}
	}
	silenceCopies(steps)
	for i := range slices.Backward(steps) {
		steps[i].countCalls()
	}
	nameAgents(steps)
	return steps
}

func stepKindOf(span model.Span, x *Exchange) stepKind {
	switch kind := kindOf(span); {
	case kind == record.KindTool:
		return tool
	case kind == record.KindRetrieval:
		return retrieval
	case kind == record.KindEmbedding:
		return silent
	case span.IsCall(), span.IsRepeat():
		return modelCall
	case kind == record.KindNone || kind == record.KindChat:
		// A log may have prompts and answers, but no model or usage that would mark a call.
		hasBothSides := len(x.Input) > 0 && len(x.Output) > 0
		if hasBothSides && !span.HasChildren() && span.Trace().Totals().Calls == 0 {
			return modelCall
		}
	}
	return wrapper
}

// silenceCopies leaves out a second span of a call whose reply the trace already has.
func silenceCopies(steps []step) {
	if !slices.ContainsFunc(steps, func(s step) bool { return s.span.IsRepeat() }) {
		return
	}
	replies := map[record.Key]bool{}
	for _, s := range steps {
		if s.span.IsCall() && len(s.Output) > 0 {
			replies[s.Output[0].textHash] = true
		}
	}
	for i, s := range steps {
		if s.span.IsRepeat() && (len(s.Output) == 0 || replies[s.Output[0].textHash]) {
			steps[i].kind = silent
		}
	}
}

// countCalls adds a step to its parent's counts. The steps below it have been added to it.
func (s *step) countCalls() {
	if s.kind == modelCall {
		s.calls++
		s.prompts += min(len(s.Input), 1)
		s.replies += min(len(s.Output), 1)
	}
	if s.parent != nil {
		s.parent.calls += s.calls
		s.parent.prompts += s.prompts
		s.parent.replies += s.replies
	}
}

// nameAgents takes the nodes of a graph for its agents, where a trace names none. They are
// the workflows right below the root, if calls are made under several of different names.
func nameAgents(steps []step) {
	var nodes []*step
	differ := false
	for child := range steps[0].span.Children() {
		if s := &steps[child.Position()]; s.calls > 0 && child.Kind() == record.KindWorkflow {
			nodes = append(nodes, s)
			differ = differ || child.Name() != nodes[0].span.Name()
		}
	}
	if !differ {
		return
	}
	for _, s := range nodes {
		for i := s.span.Position(); i < s.span.SubtreeEnd(); i++ {
			steps[i].agent = cmp.Or(steps[i].agent, s.span.Name())
		}
	}
}

// momentsOf lists the starts and ends of steps in order of time. Whatever the clocks say,
// a step lies within its parent, and one with no time stays where the tree has it.
func momentsOf(steps []step) []moment {
	moments := make([]moment, 0, 2*len(steps))
	var now int64
	var open *step // the innermost step that has not ended
	endUpTo := func(parent *step) {
		for ; open != parent; open = open.parent {
			now = open.end
			moments = append(moments, moment{time: now, step: open, isEnd: true})
			if open.parent != nil {
				open.parent.end = max(open.parent.end, now)
			}
		}
	}
	for i := range steps {
		s := &steps[i]
		endUpTo(s.parent)
		s.start = cmp.Or(s.span.Time(), now)
		if s.parent != nil {
			s.start = max(s.start, s.parent.start)
		}
		s.end = max(s.span.End(), s.start)
		now = s.start
		open = s
		moments = append(moments, moment{time: now, step: s})
		for i := range s.asides {
			moments = append(moments, moment{time: max(s.asides[i].time, now), step: s, aside: &s.asides[i]})
		}
	}
	endUpTo(nil)
	slices.SortStableFunc(moments, func(a, b moment) int { return cmp.Compare(a.time, b.time) })
	advanceAsides(moments)
	return moments
}
