package model

import (
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// maxStepsAroundMCP is how many plain steps, such as the client's span and an HTTP request,
// may lie between a tool and the MCP server's span.
const maxStepsAroundMCP = 6

// foldIntoTool makes an MCP span a plain step, if it repeats the tool call around it.
func (l *linker) foldIntoTool(t *tree, position int32) {
	outer := l.nearestKindAbove(t, position)
	if outer == nil {
		return
	}
	n := &t.nodes[position]
	e := l.view.entryAt(t, position)
	labels := *l.view.labels.At(e.labels)
	if !count.RepeatsTool(&labels, outer, l.view.symbols) {
		return
	}
	count.AsStepOfTool(&labels, outer)
	if !n.marks.has(markFilled) {
		t.setFill(&fill{
			position: position, entry: *e, rare: *l.view.rareAt(t, position, e), measures: l.view.measuresAt(t, position, e),
		})
	}
	t.fillAt(position).entry.labels = l.store.labels.InternShared(&labels, labels.Hash())
}

// nearestKindAbove returns the labels of the nearest ancestor that is no plain step, or nil.
func (l *linker) nearestKindAbove(t *tree, position int32) *record.Labels {
	for range maxStepsAroundMCP + 1 {
		position = t.nodes[position].parent
		if position == isRoot {
			break
		}
		if labels := l.view.labels.At(l.view.entryAt(t, position).labels); labels.Kind != record.KindNone {
			return labels
		}
	}
	return nil
}
