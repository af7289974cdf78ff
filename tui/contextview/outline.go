package contextview

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/wording"
)

// none is the index of no entry.
const none = -1

// outline is the bill of a session, with nothing folded. It is built off the UI thread and never changes.
type outline struct {
	trace model.TraceKey // the one that was asked for
	turns []model.Trace
	bill  *contexts.Bill
	err   error // why some messages could not be read

	// arguments has what each tool was asked. It is nil unless content showed.
	arguments map[model.Handle]string

	entries []entry // each is followed by those below it
	indexOf map[entryKey]int
	losses  []int // the entries of single losses, in order
}

// level is what an entry stands for.
type level uint8

const (
	contextLevel level = iota // listed only where there are several
	groupLevel
	sourceLevel
	lossesLevel // all the cache losses of a context
	lossLevel
)

// entryKey names an entry in later outlines of a session that grows.
type entryKey struct {
	level   level
	context model.Handle // of its first call
	kind    contexts.Kind
	name    string
	span    model.Handle
	call    int
	tokens  int64 // tells the documents of one retrieval apart
}

// entry is one line of the table.
type entry struct {
	key    entryKey
	parent int // an index of the entries, or none
	end    int // the index after those below it
	depth  int

	context *chartedContext
	group   int              // of a group, its index in the context's groups
	source  *contexts.Source // of a source, or of a group of one
	loss    *contexts.Loss
}

// chartedContext is a context with its groups and the data of its chart.
type chartedContext struct {
	*contexts.Context
	groups   []contexts.Group
	stack    chart.Stack
	lostCost float64
}

// span returns the span that an entry leads to, if it stands for just one.
func (e *entry) span() (model.Span, bool) {
	switch {
	case e.source != nil:
		return e.source.Span, true
	case e.loss != nil:
		return e.loss.Span, true
	case e.key.level == contextLevel:
		return e.context.Series[0].Span, true
	}
	return model.Span{}, false
}

// readOutline explains the session of a trace. It builds on an earlier outline, which may be nil.
func readOutline(ctx context.Context, trace model.Trace, withArguments bool, earlier *outline) *outline {
	turns := conversation.Around(trace)
	var o *outline
	if earlier != nil && slices.EqualFunc(turns, earlier.turns, model.Trace.Same) {
		o = new(*earlier)
	} else {
		o = newOutline(ctx, turns)
	}
	o.trace = trace.Key()
	if withArguments && o.arguments == nil {
		said, _ := conversation.Read(ctx, turns) // a tool that cannot be read goes without
		o.arguments = wording.Arguments(said.ToolRuns())
	}
	return o
}

func newOutline(ctx context.Context, turns []model.Trace) *outline {
	o := &outline{turns: turns, indexOf: map[entryKey]int{}}
	o.bill, o.err = contexts.Read(ctx, turns)
	for _, c := range o.bill.Contexts {
		o.addContext(c)
	}
	return o
}

func (o *outline) addContext(plain *contexts.Context) {
	c := &chartedContext{Context: plain, groups: plain.Groups(), lostCost: plain.LostCost()}
	c.stack = chart.StackOf(plain, c.groups, wording.ContextWords{OnScreen: true})
	top := none
	if len(o.bill.Contexts) > 1 {
		top = o.add(none, entry{context: c, key: entryKey{level: contextLevel}})
	}
	for i, g := range c.groups {
		heading := entry{context: c, group: i, key: entryKey{level: groupLevel, kind: g.Kind, name: g.Name}}
		if len(g.Sources) == 1 {
			heading.source = g.Sources[0]
			o.add(top, heading)
			continue
		}
		parent := o.add(top, heading)
		for _, s := range g.Sources {
			key := entryKey{level: sourceLevel, kind: s.Kind, name: s.Name, span: s.Span.Handle(), call: s.Call, tokens: s.Tokens}
			o.add(parent, entry{context: c, source: s, key: key})
		}
	}
	if len(c.Losses) > 1 {
		top = o.add(top, entry{context: c, key: entryKey{level: lossesLevel}})
	}
	for _, loss := range c.Losses {
		index := o.add(top, entry{context: c, loss: loss, key: entryKey{level: lossLevel, call: loss.Call}})
		o.losses = append(o.losses, index)
	}
}

// add appends an entry below a parent, which may be none, and returns its index.
func (o *outline) add(parent int, e entry) int {
	index := len(o.entries)
	e.parent = parent
	e.end = index + 1
	for above := parent; above != none; above = o.entries[above].parent {
		o.entries[above].end = e.end
		e.depth++
	}
	e.key.context = e.context.Series[0].Span.Handle()
	o.indexOf[e.key] = index
	o.entries = append(o.entries, e)
	return index
}

// continues reports whether o is a later version of the same session as earlier.
func (o *outline) continues(earlier *outline) bool {
	return slices.ContainsFunc(o.turns, func(turn model.Trace) bool { return turn.Key() == earlier.trace })
}

// find returns the index of an entry of an earlier outline or, if that is gone, of the nearest
// above it, or else 0.
func (o *outline) find(earlier *outline, index int) int {
	for ; index != none; index = earlier.entries[index].parent {
		if found, ok := o.indexOf[earlier.entries[index].key]; ok {
			return found
		}
	}
	return 0
}
