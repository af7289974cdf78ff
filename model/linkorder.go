package model

import (
	"cmp"
	"slices"
)

// sortChildren groups the items by parent, in l.children, and returns how many are shown.
// It is a counting sort, in which the roots are group 0 and the children of item i group i+1.
func (l *linker) sortChildren() int {
	// First each element is made the start of its group. Filling the group moves it to the end.
	next := zeroed(l.childrenEnd, len(l.items)+2)
	for _, it := range l.items {
		if it.parent != isHidden {
			next[groupOf(it.parent)+1]++
		}
	}
	for group := 1; group < len(next); group++ {
		next[group] += next[group-1]
	}
	shown := int(next[len(next)-1])
	l.children = zeroed(l.children, shown)
	for i, it := range l.items {
		if it.parent != isHidden {
			group := groupOf(it.parent)
			l.children[next[group]] = int32(i)
			next[group]++
		}
	}
	l.childrenEnd = next

	start := int32(0)
	for _, end := range l.childrenEnd {
		if end-start > 1 {
			l.sortSiblings(l.children[start:end])
		}
		start = end
	}
	return shown
}

func groupOf(parent int32) int32 { return parent - isRoot }

// sibling is an item with the time that it is sorted by.
type sibling struct {
	time int64
	item int32
}

// sortSiblings orders items by time if all of them have one. Otherwise they stay in order of arrival.
func (l *linker) sortSiblings(items []int32) {
	isSorted := true
	var previous int64
	for _, i := range items {
		time := l.items[i].time
		if time == 0 {
			return
		}
		isSorted = isSorted && previous <= time
		previous = time
	}
	if isSorted {
		return
	}
	l.siblings = zeroed(l.siblings, len(items))
	for rank, i := range items {
		l.siblings[rank] = sibling{l.items[i].time, i}
	}
	slices.SortFunc(l.siblings, func(a, b sibling) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.item, b.item))
	})
	for rank, sorted := range l.siblings {
		items[rank] = sorted.item
	}
}

// openSpan is a span whose children are being laid out. Those still to come are children[next:end].
type openSpan struct {
	position  int32
	next, end int32
}

// layOut writes the items into nodes, depth first, and returns how many it reached from the roots.
func (l *linker) layOut(nodes []node) int {
	ancestors := l.stack[:0]
	current := openSpan{position: isRoot, end: l.childrenEnd[groupOf(isRoot)]}
	position := int32(0)
	for current.next < current.end || len(ancestors) > 0 {
		if current.next == current.end {
			nodes[current.position].end = position
			current = ancestors[len(ancestors)-1]
			ancestors = ancestors[:len(ancestors)-1]
			continue
		}
		i := l.children[current.next]
		current.next++
		n := &nodes[position]
		n.handle = l.items[i].handle
		n.marks = l.items[i].marks
		n.parent = current.position
		n.end = position + 1
		n.depth = int32(len(ancestors))
		group := groupOf(i)
		if first := l.childrenEnd[group-1]; first < l.childrenEnd[group] {
			ancestors = append(ancestors, current)
			current = openSpan{position, first, l.childrenEnd[group]}
		}
		position++
	}
	l.stack = ancestors
	return int(position)
}

// visit is how far the search for cycles has come with an item.
type visit uint8

const (
	unvisited visit = iota
	onPath          // on the path that is being followed upwards
	visited
)

// cutCycles makes a root of the earliest span of each cycle of parents.
func (l *linker) cutCycles() {
	items := l.items
	for first := range int32(len(items)) {
		last := first
		for last >= 0 && items[last].visit == unvisited {
			items[last].visit = onPath
			last = items[last].parent
		}
		isCycle := last >= 0 && items[last].visit == onPath
		for i := first; i >= 0 && items[i].visit == onPath; i = items[i].parent {
			items[i].visit = visited
		}
		if isCycle {
			cut := &items[l.earliestInCycle(last)]
			cut.parent = isRoot
			cut.marks |= markCycleCut
		}
	}
}

func (l *linker) earliestInCycle(start int32) int32 {
	earliest := start
	for i := l.items[start].parent; i != start; i = l.items[i].parent {
		if l.isBefore(i, earliest) {
			earliest = i
		}
	}
	return earliest
}

// isBefore orders items by time and then by id, so that the order of arrival plays no part.
func (l *linker) isBefore(a, b int32) bool {
	if order := cmp.Compare(l.items[a].time, l.items[b].time); order != 0 {
		return order < 0
	}
	idText := func(i int32) string {
		return l.view.symbols.IDText(l.view.entries.At(l.items[i].handle &^ handleTags).id)
	}
	return idText(a) < idText(b)
}
