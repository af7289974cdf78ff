package model

import "github.com/tracewalk/tracewalk/model/record"

// hangSteps puts the records that have no place of their own under the only root,
// or else under one made for them. A ledger's rows alone are grouped by agent too.
func (l *linker) hangSteps(home uint32) {
	s := l.store
	root, roots, steps, rows := int32(0), 0, 0, 0
	for i, it := range l.items {
		switch it.parent {
		case isRoot:
			root, roots = int32(i), roots+1
		case isStep:
			if steps++; s.flags(s.entry(it.handle)).Has(record.Row) {
				rows++
			}
		}
	}
	if steps == 0 {
		return
	}
	if roots != 1 || rows > 0 && l.isCall(l.items[root].handle) {
		root = l.add(item{handle: rootOfTag | Handle(home), parent: isRoot, role: roleGroup}, 0)
	}
	byAgent := roots == 0 && rows == steps
	l.groups = agentGroups{}
	for i := range int32(len(l.items)) {
		if l.items[i].parent != isStep {
			continue
		}
		h, parent := l.items[i].handle, root
		if agent := s.scopes.At(s.entry(h).scope).Agent; byAgent && agent != 0 {
			parent = l.groupOf(agent, h, root)
		}
		l.adopt(parent, i)
	}
	for group := root + 1; byAgent && int(group) < len(l.items); group++ {
		l.adopt(root, group)
	}
}

// isCall reports whether a record is surely a model call, which a row below it would
// turn into a wrapper.
func (l *linker) isCall(h Handle) bool {
	s := l.store
	return h.stored() && (s.labels.At(s.entry(h).labels).Kind.IsCall() || l.fillers[h] != nil)
}

// groupOf returns the item of an agent's group, adding it if row is its first.
func (l *linker) groupOf(agent record.Symbol, row Handle, root int32) int32 {
	recent := &l.groups.recent[agent%record.Symbol(len(l.groups.recent))]
	if recent.agent == agent {
		return recent.item
	}
	if recent.agent != 0 {
		if l.groups.others == nil {
			l.groups.others = map[record.Symbol]int32{}
		}
		l.groups.others[recent.agent] = recent.item
	}
	group, ok := l.groups.others[agent]
	if !ok {
		group = l.add(item{handle: parentOfTag | row, parent: root, role: roleGroup}, 0)
	}
	recent.agent, recent.item = agent, group
	return group
}

// agentGroups finds the groups of one run. Few runs have more agents than recent holds.
type agentGroups struct {
	recent [32]struct {
		agent record.Symbol
		item  int32
	}
	others map[record.Symbol]int32
}
