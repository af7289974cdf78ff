package model

import (
	"cmp"
	"slices"
)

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
	if x, y := l.timeOf(a), l.timeOf(b); x != y {
		return x < y
	}
	text := func(h Handle) string { return l.store.symbols.IDText(l.store.entry(h &^ handleTags).id) }
	return text(l.items[a].handle) < text(l.items[b].handle)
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

type sibling struct {
	at   int64
	item int32
}

func (l *linker) sortSiblings(items []int32) {
	sorted, previous := true, int64(0)
	for _, i := range items {
		at := l.timeOf(i)
		if at == 0 {
			return
		}
		sorted, previous = sorted && previous <= at, at
	}
	if sorted {
		return
	}
	l.siblings = zeroed(l.siblings, len(items))
	for n, i := range items {
		l.siblings[n] = sibling{l.timeOf(i), i}
	}
	slices.SortFunc(l.siblings, func(a, b sibling) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.item, b.item)) })
	for n, s := range l.siblings {
		items[n] = s.item
	}
}

// frame is an open span in a depth-first walk, with its children still to come.
type frame struct {
	position int32
	next, to int32
}

// walk lays the items out depth first.
func (l *linker) walk(t *tree) {
	nodes, stack := t.nodes[:cap(t.nodes)], l.stack[:0]
	top, position := frame{position: isRoot, to: l.offsets[0]}, int32(0)
	for {
		if top.next == top.to {
			if len(stack) == 0 {
				break
			}
			nodes[top.position].end = position
			top, stack = stack[len(stack)-1], stack[:len(stack)-1]
			continue
		}
		i := l.children[top.next]
		top.next++
		n, it := &nodes[position], &l.items[i]
		n.handle, n.role, n.parent, n.end, n.depth = it.handle, it.role, top.position, position+1, int32(len(stack))
		if from, to := l.offsets[i], l.offsets[i+1]; from < to {
			stack, top = append(stack, top), frame{position, from, to}
		}
		position++
	}
	t.nodes, l.stack = nodes[:position], stack
}

func zeroed[T any](buffer []T, size int) []T {
	buffer = slices.Grow(buffer[:0], size)[:size]
	clear(buffer)
	return buffer
}
