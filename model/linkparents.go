package model

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// findParents puts each member under the parent that it names, and the roots of a sub-agent
// under the span that started it. It also takes in the records that were joined to these traces.
func (l *linker) findParents() {
	l.hideRedactedCopies()
	var firstItems map[TraceKey]int32 // of the sub-agents; that of the outermost trace is 0
	if len(l.traces) > 1 {
		firstItems = make(map[TraceKey]int32, len(l.traces))
	}
	first := int32(0)
	for i, key := range l.traces {
		t := l.store.trace(key)
		top := int32(isRoot)
		if i > 0 {
			firstItems[key] = first
			top = l.starterItem(t, firstItems)
		}
		l.findParentsIn(key, first, top)
		first += int32(len(t.members))
		if joined := t.readLinks().joined; len(joined) > 0 && !l.spansOnly {
			l.addJoined(joined)
		}
	}
}

// starterItem returns the item of the span that started a sub-agent, or isRoot if it is hidden.
func (l *linker) starterItem(subAgent *storedTrace, firstItems map[TraceKey]int32) int32 {
	s := l.store
	starter := s.entry(subAgent.links.starter)
	member, _ := s.memberIndex(s.trace(starter.trace), starter.id)
	i := firstItems[starter.trace] + int32(member)
	if l.items[i].parent == isHidden {
		return isRoot
	}
	return i
}

// findParentsIn links the members of one trace, whose items begin at first. Those without a
// parent go under top.
func (l *linker) findParentsIn(key TraceKey, first, top int32) {
	t := l.store.trace(key)
	hasZipkinIDs := t.readLinks().hasZipkinIDs
	namesakes := l.store.parentsAmongNamesakes(key)
	// Siblings tend to arrive together, so the last parent is often the next one too.
	var lastID record.ID
	parent := top
	for member, h := range t.members {
		child := first + int32(member)
		if l.items[child].parent != isRoot {
			continue
		}
		id := l.view.entries.At(h).parent
		if hasZipkinIDs {
			id = l.zipkinParent(key, h)
		}
		if namesakes != nil {
			id = l.parentAmong(namesakes, h, id)
		}
		if id != lastID {
			lastID = id
			parent = l.shownItem(t, first, id)
			if parent == isHidden {
				parent = l.placeholder(missingParent{key, id}, h, top)
			}
		}
		l.setParent(child, parent)
	}
}

// shownItem returns the item of the member with an id, or isHidden if none shows. The
// trace's items begin at first.
func (l *linker) shownItem(t *storedTrace, first int32, id record.ID) int32 {
	if id == 0 {
		return isHidden
	}
	member, found := l.store.memberIndex(t, id)
	i := first + int32(member)
	if !found || l.items[i].parent == isHidden {
		return isHidden
	}
	return i
}

func (l *linker) zipkinParent(key TraceKey, h Handle) record.ID {
	s := l.store
	e := s.entry(h)
	return count.ZipkinParent(e.id, e.parent, s.flags(e), func(id record.ID) (record.Flags, bool) {
		found := s.find(key, id)
		return s.flags(s.entry(found)), found != 0
	})
}

// parentAmong returns the id of a span's parent, given the id that it names.
func (l *linker) parentAmong(namesakes map[record.ID]count.Parents, h Handle, named record.ID) record.ID {
	e := l.store.entry(h)
	return cmp.Or(namesakes[named].Of(e.interval(l.store.flags(e)), l.store.fileOfBlock[e.block]), named)
}

// missingParent names a parent that its trace does not show.
type missingParent struct {
	trace TraceKey
	id    record.ID
}

// placeholder returns the item that stands in for a missing parent, and adds it under top if
// child is its first. For an id that means "no parent", it returns top.
func (l *linker) placeholder(parent missingParent, child Handle, top int32) int32 {
	if count.MeansNoParent(parent.id) {
		return top
	}
	i, known := l.placeholders[parent]
	if !known {
		i = l.add(item{handle: parentOfTag | child, parent: top, marks: markPlaceholder})
		l.placeholders[parent] = i
	}
	return i
}

// addJoined takes in the records that fill in a span of this tree, or were moved to it as steps.
func (l *linker) addJoined(joined map[Handle]struct{}) {
	s := l.store
	if l.filledBy == nil {
		l.filledBy = map[Handle][]Handle{}
	}
	for _, h := range sortedKeys(joined) {
		e := s.entry(h)
		if span := s.rareOf(e).countedAt; span != 0 {
			l.filledBy[span] = append(l.filledBy[span], h)
		} else {
			l.add(item{time: e.interval(s.flags(e)).Time(), handle: h, parent: isStep})
		}
	}
}
