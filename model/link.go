package model

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// linker builds trees. It keeps its buffers from one trace to the next.
type linker struct {
	store *Store
	// unjoined leaves rows and sub-agents out, to show what rows could match.
	unjoined bool
	// inBulk says that there are enough traces to link for their nodes to share a slab.
	inBulk bool
	slab   []node

	family   []uint32
	items    []item
	members  int32   // how many of the items are the family's own; the rest were added
	added    []int64 // when each added item began
	logs     []Handle
	fillers  map[Handle][]Handle
	missing  map[missingParent]int32
	groups   agentGroups
	children []int32 // items, grouped by parent and in order
	offsets  []int32 // where each item's children end; the roots come first
	siblings []sibling
	stack    []frame
	levels   []level

	stretches []stretch

	scopes  [256]uint32 // recent ones, which spare it the lock
	tariffs [256]recentTariff
}

// item is a span on its way into a tree.
type item struct {
	handle Handle
	parent int32
	role   role
	mark   uint8
}

// The parents of items that have no parent item.
const (
	isRoot   = -1
	isHidden = -2
	isStep   = -3 // to be hung under the root
)

type missingParent struct {
	trace uint32
	id    record.ID
}

// link builds the tree of a trace. It returns nil if there is nothing to show.
func (l *linker) link(home uint32) *tree {
	l.gather(home)
	l.hangSteps(home)
	shown := l.sortChildren()
	if shown == 0 && len(l.logs) == 0 {
		return nil
	}
	t := &tree{id: l.store.traces.at(home).id, home: home, nodes: l.nodesFor(home, shown), treeExtras: noExtras}
	if len(l.logs) > 0 {
		t.extras().logs = slices.Clone(l.logs)
	}
	// What a walk from the roots does not reach hangs in a cycle.
	if l.walk(t); len(t.nodes) < shown {
		l.cutCycles()
		l.sortChildren()
		l.walk(t)
	}
	l.count(t)
	return t
}

const slabSize = 4096

// nodesFor returns room for a tree. Only a trace's first comes from a slab, since one
// tree that lasts keeps all of that from being freed.
func (l *linker) nodesFor(home uint32, size int) []node {
	if earlier := l.store.trees; !l.inBulk || size > slabSize/16 || int(home) < len(earlier) && earlier[home] != nil {
		return fresh[node](size)[:0]
	}
	if size > len(l.slab) {
		l.slab = fresh[node](slabSize)
	}
	nodes := l.slab[:0:size]
	l.slab = l.slab[size:]
	return nodes
}

// gather makes an item of every record that shows in the tree, and finds its parent.
func (l *linker) gather(home uint32) {
	s := l.store
	l.items, l.logs, l.fillers = l.items[:0], l.logs[:0], nil
	l.missing = emptied(l.missing)
	if l.family = s.family(l.family, home); l.unjoined {
		l.family = l.family[:1]
	}
	size := 0
	for _, ti := range l.family {
		size += len(s.traces.at(ti).members)
	}
	l.items, l.members, l.added = slices.Grow(l.items, size+size/64+scanLimit), int32(size), l.added[:0]
	for _, ti := range l.family {
		l.addMembers(s.traces.at(ti).members)
	}
	if len(l.family) > 1 {
		l.hideInlined(home)
	}
	base := int32(0)
	var bases map[uint32]int32
	for _, ti := range l.family {
		t, top := s.traces.at(ti), int32(isRoot)
		if ti != home {
			host := s.entry(t.links.host)
			position, _ := s.find(s.traces.at(host.trace), host.id)
			if top = bases[host.trace] + int32(position); l.items[top].parent == isHidden {
				top = isRoot
			}
			if bases == nil {
				bases = map[uint32]int32{}
			}
			bases[ti] = base
		}
		l.findParents(ti, base, top)
		base += int32(len(t.members))
		if t.links != nil && !l.unjoined {
			l.welcome(t.links.guests)
		}
	}
}

// emptied clears a small map. Clearing a large one for every later trace would be quadratic.
func emptied[K comparable](m map[K]int32) map[K]int32 {
	if m == nil || len(m) > scanLimit {
		return map[K]int32{}
	}
	clear(m)
	return m
}

func (l *linker) addMembers(members []Handle) {
	s, first := l.store, len(l.items)
	l.items = l.items[:first+len(members)]
	for i, h := range members {
		e, it := s.entry(h), &l.items[first+i]
		flags, rare := s.flags(e), s.rare.at(e.rare)
		*it = item{handle: h, parent: isRoot}
		switch {
		case flags.Has(record.Attachment) && e.usage.Tokens() == 0:
			it.parent = isHidden
			l.logs = append(l.logs, h)
		case flags.Has(record.Row) && l.unjoined, rare.movedTo != 0, rare.twin != 0 && flags.Has(record.Row|record.Echo):
			it.parent = isHidden
		case flags&(record.Anonymous|record.Placed) == record.Anonymous && e.parent == 0:
			it.parent = isStep
		}
		if rare.twin != 0 || flags.Has(record.Repeat) {
			it.role = roleRepeat
		}
	}
}

// findParents links the members of one trace, whose items begin at base. Those
// without a parent go under top.
func (l *linker) findParents(ti uint32, base, top int32) {
	s := l.store
	t := s.traces.at(ti)
	lastID, lastParent := record.ID(0), top
	for i, h := range t.members {
		child := base + int32(i)
		if l.items[child].parent != isRoot {
			continue
		}
		id := s.entry(h).parent
		if t.links != nil && t.links.halves {
			id = s.parentAmongHalves(t, s.entry(h))
		}
		if id != lastID {
			lastID, lastParent = id, top
			if id != 0 {
				position, found := s.find(t, id)
				if lastParent = base + int32(position); !found || l.items[lastParent].parent == isHidden {
					lastParent = l.placeholder(missingParent{ti, id}, h, top)
				}
			}
		}
		l.adopt(lastParent, child)
	}
}

func (l *linker) adopt(parent, child int32) {
	if l.items[child].parent = parent; parent >= l.members && !l.items[parent].handle.stored() {
		// An added item that is only a stand-in begins with its first child.
		l.added[parent-l.members] = earliest(l.added[parent-l.members], l.timeOf(child))
	}
}

// add adds an item that is not a member of the family.
func (l *linker) add(it item, at int64) int32 {
	l.items, l.added = append(l.items, it), append(l.added, at)
	return int32(len(l.items) - 1)
}

// timeOf returns what orders an item among its siblings. 0 is unknown.
func (l *linker) timeOf(i int32) int64 {
	if i >= l.members {
		return l.added[i-l.members]
	}
	e := l.store.entry(l.items[i].handle)
	return either(e.times(l.store.flags(e)))
}

var noParent = [...]record.ID{record.KeyOf("0").ID(), record.KeyOf("-1").ID()}

// placeholder returns the item of a missing parent, adding it if child is its first.
func (l *linker) placeholder(key missingParent, child Handle, top int32) int32 {
	// Where no span has such an id, it is a way to write "no parent".
	if key.id == noParent[0] || key.id == noParent[1] {
		return top
	}
	i, ok := l.missing[key]
	if !ok {
		i = l.add(item{handle: parentOfTag | child, parent: top, role: rolePlaceholder}, 0)
		l.missing[key] = i
	}
	return i
}

// welcome takes in the records that fill in a span of this tree, or join it as steps.
func (l *linker) welcome(guests map[Handle]struct{}) {
	s := l.store
	for _, h := range sortedKeys(guests) {
		e := s.entry(h)
		twin := s.rare.at(e.rare).twin
		if twin == 0 {
			l.add(item{handle: h, parent: isStep}, either(e.times(s.flags(e))))
			continue
		}
		if l.fillers == nil {
			l.fillers = map[Handle][]Handle{}
		}
		l.fillers[twin] = append(l.fillers[twin], h)
	}
}
