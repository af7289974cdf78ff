package model

import (
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// hangSteps puts the records that have no place of their own under the only root, or else
// under one made for them. A trace of nothing but a ledger's rows is grouped by agent too.
func (l *linker) hangSteps(key TraceKey) {
	var root int32
	var roots, steps, rows int
	for i, it := range l.items {
		switch it.parent {
		case isRoot:
			root = int32(i)
			roots++
		case isStep:
			steps++
			if l.view.flags(l.view.entries.At(it.handle)).Has(record.LedgerRow) {
				rows++
			}
		}
	}
	if steps == 0 {
		return
	}
	if count.StepsNeedRoot(roots, l.isSurelyCall(l.items[root].handle), rows > 0) {
		root = l.add(item{handle: rootOfTag | Handle(key), parent: isRoot, marks: markGroup})
	}
	if roots == 0 && rows == steps {
		l.groupByAgent(root)
	}
	for i, it := range l.items {
		if it.parent == isStep {
			l.setParent(int32(i), root)
		}
	}
}

// isSurelyCall reports whether a span is known to be a model call before roles are given.
func (l *linker) isSurelyCall(h Handle) bool {
	s := l.store
	return h.isStored() && (s.labels.At(s.entry(h).labels).Kind.IsCall() || l.filledBy[h] != nil)
}

// groupByAgent puts each step that names an agent under a stand-in for that agent, and those under root.
func (l *linker) groupByAgent(root int32) {
	firstGroup := int32(len(l.items))
	for i := range firstGroup {
		step := l.items[i]
		if step.parent != isStep {
			continue
		}
		agent := l.agentOf(step.handle)
		if agent == 0 {
			continue
		}
		if missing := int(agent) + 1 - len(l.agentGroups); missing > 0 {
			l.agentGroups = append(l.agentGroups, make([]int32, missing)...)
		}
		if l.agentGroups[agent] == 0 {
			l.agentGroups[agent] = l.add(item{handle: parentOfTag | step.handle, marks: markGroup})
		}
		l.setParent(i, l.agentGroups[agent])
	}
	// Only now is it known when each group began.
	for group := firstGroup; int(group) < len(l.items); group++ {
		l.setParent(group, root)
		l.agentGroups[l.agentOf(l.items[group].handle&^handleTags)] = 0
	}
}

func (l *linker) agentOf(h Handle) record.Symbol {
	return l.view.scopes.At(l.view.entries.At(h).scope).Agent
}
