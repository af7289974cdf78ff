package model

import (
	"cmp"
	"slices"
)

// linker builds trees. It keeps its buffers from one trace to the next.
type linker struct {
	store *Store
	// unjoined leaves rows and sub-agents out, to show what rows could match.
	unjoined bool

	family   []uint32
	items    []item
	logs     []Handle
	fillers  map[Handle][]Handle
	standIns map[standIn]int32
	children []int32 // items, grouped by parent and in order
	offsets  []int32 // where each item's children end; the roots come first
	stack    []frame
	below    []spending

	scopes  map[Scope]uint32
	tariffs []Tariff // by Labels
}

// item is a span on its way into a tree.
type item struct {
	at     int64 // orders it among its siblings; 0 is unknown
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

// standIn names a span that is not stored: a missing parent or an agent's group.
type standIn struct {
	trace uint32
	id    ID
	agent Symbol
}

// link builds the tree of a trace. It returns nil if there is nothing to show.
func (l *linker) link(home uint32) *tree {
	l.gather(home)
	l.hangSteps(home)
	l.cutCycles()
	shown := l.sortChildren()
	if shown == 0 && len(l.logs) == 0 {
		return nil
	}
	t := &tree{id: l.store.traces.at(home).id, home: home, nodes: make([]node, 0, shown), treeExtras: noExtras}
	if len(l.logs) > 0 {
		t.extras().logs = slices.Clone(l.logs)
	}
	l.walk(t)
	l.count(t)
	return t
}

// gather makes an item of every record that shows in the tree, and finds its parent.
func (l *linker) gather(home uint32) {
	s := l.store
	l.items, l.logs, l.fillers = l.items[:0], l.logs[:0], nil
	l.resetStandIns()
	if l.family = s.family(l.family, home); l.unjoined {
		l.family = l.family[:1]
	}
	size := 0
	for _, ti := range l.family {
		size += len(s.traces.at(ti).members)
	}
	l.items = slices.Grow(l.items, size+scanLimit)
	for _, ti := range l.family {
		for _, h := range s.traces.at(ti).members {
			l.items = append(l.items, l.itemOf(h))
		}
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

func (l *linker) resetStandIns() {
	if len(l.standIns) > scanLimit {
		l.standIns = nil // clearing a large map for every small trace would be quadratic
	}
	clear(l.standIns)
}

func (l *linker) itemOf(h Handle) item {
	s := l.store
	e := s.entry(h)
	flags, rare := s.flags(e), s.rare.at(e.rare)
	it := item{handle: h, parent: isRoot, at: cmp.Or(e.times(flags))}
	switch {
	case flags.Has(Attachment) && e.usage.Tokens() == 0:
		it.parent = isHidden
		l.logs = append(l.logs, h)
	case flags.Has(Row) && l.unjoined, rare.movedTo != 0, rare.twin != 0 && flags.Has(Row|Echo):
		it.parent = isHidden
	case flags.Has(Anonymous) && e.parent == 0:
		it.parent = isStep
	}
	if rare.twin != 0 {
		it.role = roleRepeat
	}
	return it
}

// findParents links the members of one trace, whose items begin at base. Those
// without a parent go under top.
func (l *linker) findParents(ti uint32, base, top int32) {
	s := l.store
	t := s.traces.at(ti)
	lastID, lastParent := ID(0), top
	for i, h := range t.members {
		child := base + int32(i)
		if l.items[child].parent != isRoot {
			continue
		}
		if id := s.entry(h).parent; id != lastID {
			lastID, lastParent = id, top
			if id != 0 {
				position, found := s.find(t, id)
				if lastParent = base + int32(position); !found || l.items[lastParent].parent == isHidden {
					lastParent = l.standIn(standIn{trace: ti, id: id}, h, rolePlaceholder, top)
				}
			}
		}
		l.adopt(lastParent, child)
	}
}

func (l *linker) adopt(parent, child int32) {
	l.items[child].parent = parent
	if parent >= 0 && !l.items[parent].handle.stored() {
		l.items[parent].at = earliest(l.items[parent].at, l.items[child].at)
	}
}

// standIn returns the item that stands in for the parent of child, adding it if new.
func (l *linker) standIn(key standIn, child Handle, r role, parent int32) int32 {
	i, ok := l.standIns[key]
	if !ok {
		if l.standIns == nil {
			l.standIns = map[standIn]int32{}
		}
		i = int32(len(l.items))
		l.standIns[key] = i
		l.items = append(l.items, item{handle: parentOfTag | child, parent: parent, role: r})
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
			l.items = append(l.items, item{handle: h, parent: isStep, at: cmp.Or(e.times(s.flags(e)))})
			continue
		}
		if l.fillers == nil {
			l.fillers = map[Handle][]Handle{}
		}
		l.fillers[twin] = append(l.fillers[twin], h)
	}
}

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
			if steps++; s.flags(s.entry(it.handle)).Has(Row) {
				rows++
			}
		}
	}
	if steps == 0 {
		return
	}
	if roots != 1 {
		root = int32(len(l.items))
		l.items = append(l.items, item{handle: rootOfTag | Handle(home), parent: isRoot, role: roleGroup})
	}
	for i := range int32(len(l.items)) {
		if h := l.items[i].handle; l.items[i].parent == isStep {
			l.adopt(root, i)
			if agent := s.scopes.at(s.entry(h).scope).Agent; roots == 0 && rows == steps && agent != 0 {
				l.adopt(l.standIn(standIn{agent: agent}, h, roleGroup, root), i)
			}
		}
	}
}

// cutCycles makes a root of the earliest span of each cycle.
func (l *linker) cutCycles() {
	const onPath, cleared = 1, 2
	items := l.items
	for first := range int32(len(items)) {
		i := first
		for ; i >= 0 && items[i].mark == 0; i = items[i].parent {
			items[i].mark = onPath
		}
		cut := int32(-1)
		if i >= 0 && items[i].mark == onPath {
			cut = i
			for other := items[i].parent; other != i; other = items[other].parent {
				if l.before(other, cut) {
					cut = other
				}
			}
		}
		for i = first; i >= 0 && items[i].mark == onPath; i = items[i].parent {
			items[i].mark = cleared
		}
		if cut >= 0 {
			items[cut].parent = isRoot
			items[cut].role |= roleCycleCut
		}
	}
}

// before orders items by time and then by id, so that arrival plays no part.
func (l *linker) before(a, b int32) bool {
	x, y := l.items[a], l.items[b]
	if x.at != y.at {
		return x.at < y.at
	}
	text := func(h Handle) string { return l.store.symbols.IDText(l.store.entry(h &^ handleTags).id) }
	return text(x.handle) < text(y.handle)
}

// sortChildren groups items by parent, and returns how many are shown. Siblings
// go by time if all of them have one, and else stay in order of arrival.
func (l *linker) sortChildren() int {
	l.offsets = zeroed(l.offsets, len(l.items)+2)
	for _, it := range l.items {
		if it.parent != isHidden {
			l.offsets[it.parent+2]++
		}
	}
	for i := 1; i < len(l.offsets); i++ {
		l.offsets[i] += l.offsets[i-1]
	}
	l.children = zeroed(l.children, int(l.offsets[len(l.offsets)-1]))
	for i, it := range l.items {
		if it.parent != isHidden {
			l.children[l.offsets[it.parent+1]] = int32(i)
			l.offsets[it.parent+1]++
		}
	}
	from := int32(0)
	for _, to := range l.offsets {
		if to-from > 1 {
			l.sortSiblings(l.children[from:to])
		}
		from = to
	}
	return len(l.children)
}

func (l *linker) sortSiblings(siblings []int32) {
	sorted, previous := true, int64(0)
	for _, i := range siblings {
		at := l.items[i].at
		if at == 0 {
			return
		}
		sorted, previous = sorted && previous <= at, at
	}
	if !sorted {
		slices.SortFunc(siblings, func(a, b int32) int {
			if order := cmp.Compare(l.items[a].at, l.items[b].at); order != 0 {
				return order
			}
			return cmp.Compare(a, b)
		})
	}
}

// frame is an open span in a depth-first walk, with its children still to come.
type frame struct {
	position int32
	next, to int32
}

// walk lays the items out depth first.
func (l *linker) walk(t *tree) {
	stack := append(l.stack[:0], frame{position: isRoot, to: l.offsets[0]})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.next == top.to {
			if top.position >= 0 {
				t.nodes[top.position].end = int32(len(t.nodes))
			}
			stack = stack[:len(stack)-1]
			continue
		}
		i := l.children[top.next]
		top.next++
		position := int32(len(t.nodes))
		t.nodes = append(t.nodes, node{
			handle: l.items[i].handle, role: l.items[i].role,
			parent: top.position, end: position + 1, depth: int32(len(stack) - 1),
		})
		if from, to := l.offsets[i], l.offsets[i+1]; from < to {
			stack = append(stack, frame{position, from, to})
		}
	}
	l.stack = stack
}

func zeroed[T any](buffer []T, size int) []T {
	buffer = slices.Grow(buffer[:0], size)[:size]
	clear(buffer)
	return buffer
}
