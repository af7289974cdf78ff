package model

import (
	"iter"
	"slices"

	"github.com/tracewalk/tracewalk/internal/bitset"
	"github.com/tracewalk/tracewalk/model/record"
)

// keptRecords are those that a turnover moves to the new store:
//
//   - the newer half, going by when any part of each was read;
//   - older ones that are still running, since their ends are yet to come;
//   - the other reports of their calls, such as matched rows;
//   - their ancestors, which give them their scope and their place.
//
// Only the first are needed for the totals so far. The rest keep later records right.
type keptRecords struct {
	store   *Store
	trees   []*tree // newest first
	handles bitset.Set
	// bareSums are kept without their counts, which are those of calls beside them that may be
	// dropped. With only some of those calls, a sum would look like a call itself.
	bareSums bitset.Set
	cut      uint64 // the place in the input where the newer half begins
	// allowance is how many old records may be kept for each reason. Without one, spans that
	// never end or a chain with no end would fill the new store.
	allowance int
}

// spansPerAllowance makes the allowance a share of the old store.
const spansPerAllowance = 12

func (s *Store) chooseKept() *keptRecords {
	k := &keptRecords{
		store:     s,
		handles:   bitset.New(int(s.entries.Len())),
		bareSums:  bitset.New(int(s.entries.Len())),
		cut:       s.middleOfInput(),
		allowance: s.Len()/spansPerAllowance + 1,
	}
	for key, t := range slices.Backward(s.trees) {
		if t != nil && t.key == TraceKey(key) {
			k.trees = append(k.trees, t)
		}
	}
	k.keepRecentAndRunning()
	k.keepFirstsOfRepeats()
	k.keepOtherReports()
	k.keepAncestors()
	k.keepOtherReports()
	for _, t := range k.trees {
		k.findBareSums(t)
	}
	return k
}

func (k *keptRecords) has(h Handle) bool { return h.isStored() && k.handles.Has(int(h)) }

func (k *keptRecords) add(h Handle) { k.handles.Add(int(h)) }

// placeInInput orders origins as they were read.
func (link originLink) placeInInput() uint64 { return uint64(link.block)<<32 | uint64(link.index) }

// middleOfInput returns the place that half of the stored records and their parts come before.
// It goes by a sample of them.
func (s *Store) middleOfInput() uint64 {
	const sampleSize = 4096
	stride := (uint32(s.entries.Len())+s.origins.Len())/sampleSize + 1
	var places []uint64
	for h := Handle(1); h < s.entries.Len(); h += Handle(stride) {
		if e := s.entry(h); e.block != 0 {
			places = append(places, originLink{block: e.block, index: e.index}.placeInInput())
		}
	}
	for link := uint32(1); link < s.origins.Len(); link += stride {
		places = append(places, s.origins.At(link).placeInInput())
	}
	if len(places) == 0 {
		return 0
	}
	slices.Sort(places)
	return places[len(places)/2]
}

func (k *keptRecords) isRecent(link originLink) bool {
	return link.block != 0 && link.placeInInput() >= k.cut
}

func (k *keptRecords) wasReadRecently(h Handle) bool {
	s := k.store
	e := s.entry(h)
	if e.block == 0 {
		return h >= s.entries.Len()/2 && !s.flags(e).Has(record.StandsForDropped)
	}
	return k.isRecent(originLink{block: e.block, index: e.index}) || k.isRecent(*s.origins.At(s.rareOf(e).origins))
}

func (k *keptRecords) keepRecentAndRunning() {
	s := k.store
	var running []Handle
	for _, t := range k.trees {
		for _, n := range t.nodes {
			switch {
			case !n.handle.isStored():
			case k.wasReadRecently(n.handle):
				k.add(n.handle)
			case t.running && s.flags(s.entry(n.handle)).Has(record.Running):
				running = append(running, n.handle)
			}
		}
		for _, h := range t.logs {
			if k.wasReadRecently(h) {
				k.add(h)
			}
		}
	}
	slices.Sort(running)
	for _, h := range running[max(len(running)-k.allowance, 0):] {
		k.add(h)
	}
}

// keepFirstsOfRepeats keeps the first of some identical records while the last is kept, so
// that the next is numbered on from there, and does not get the id of the first.
func (k *keptRecords) keepFirstsOfRepeats() {
	s := k.store
	left := k.allowance
	for run := range s.repeats.All() {
		first := s.find(TraceKey(run.Trace), run.First)
		isMatched := s.rareOf(s.entry(first)).countedAt != 0
		if left > 0 && first != 0 && !isMatched && !k.has(first) && k.has(s.find(TraceKey(run.Trace), run.Last)) {
			k.add(first)
			left--
		}
	}
}

func (k *keptRecords) keepOtherReports() {
	for _, t := range k.trees {
		for h := range k.otherReports(t) {
			k.add(h)
		}
	}
}

// otherReports yields the records that fill in the kept spans of a tree.
func (k *keptRecords) otherReports(t *tree) iter.Seq[Handle] {
	return func(yield func(Handle) bool) {
		for i := range t.fills {
			filled := &t.fills[i]
			if !k.has(t.nodes[filled.position].handle) {
				continue
			}
			for _, h := range filled.from {
				if !yield(h) {
					return
				}
			}
		}
	}
}

func (k *keptRecords) keepAncestors() {
	left := k.allowance
	var stays []bool
	for _, t := range k.trees {
		stays = k.findStaying(stays, t)
		for position, n := range t.nodes {
			if left > 0 && stays[position] && n.handle.isStored() && !k.has(n.handle) {
				k.add(n.handle)
				left--
			}
		}
	}
}

// findBareSums finds the wrappers with no children, in a tree that loses some spans. It spares
// those from which a kept call takes facts.
func (k *keptRecords) findBareSums(t *tree) {
	isDropped := func(n node) bool { return n.handle.isStored() && !k.has(n.handle) }
	if !slices.ContainsFunc(t.nodes, isDropped) {
		return
	}
	givesFacts := map[Handle]bool{}
	for h := range k.otherReports(t) {
		givesFacts[h] = true
	}
	for position, n := range t.nodes {
		isLeaf := int(n.end) == position+1
		if isLeaf && n.marks.has(markWrapper) && k.has(n.handle) && !givesFacts[n.handle] {
			k.bareSums.Add(int(n.handle))
		}
	}
}

// findStaying says of each position whether its span, or any below it, is kept. It reuses buffer.
func (k *keptRecords) findStaying(buffer []bool, t *tree) []bool {
	stays := zeroed(buffer, len(t.nodes))
	for position, n := range slices.Backward(t.nodes) {
		stays[position] = stays[position] || k.has(n.handle)
		if stays[position] && n.parent != isRoot {
			stays[n.parent] = true
		}
	}
	return stays
}
