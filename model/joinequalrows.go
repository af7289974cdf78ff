package model

import (
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// equalRowIndex has the anonymous records that may equal those of another file by chance.
type equalRowIndex struct {
	files   []uint32         // in order of their first such record
	rows    [][]count.Handle // of each of those files, in order
	indexOf map[rowSource]int

	shared  map[count.Handle]struct{} // the rows that several files have
	changed bool                      // since the last snapshot
	added   map[otherCall]Handle      // the spans that were made for them
}

// rowSource is a file. The lines of a redacted copy that have new ids count as a file of their own,
// or they would break the stretch over which its other lines agree with the original.
type rowSource struct {
	file      uint32
	hasNewIDs bool
}

// otherCall is a further call that a row stands for.
type otherCall struct {
	row    Handle
	number int
}

// indexAnonymous is given each record that had no id, once it has been stored as the span h.
func (s *Store) indexAnonymous(h Handle, r *record.Record, isNew bool) {
	if s.openings.Add(r, isNew) {
		s.AddDoubt(record.RaisedDoubt{Doubt: count.AlteredCopy, Count: 1})
	}
	if !count.MayEqualByChance(r, s.symbols) {
		return
	}
	x := &s.equalRows
	if x.indexOf == nil {
		x.indexOf = map[rowSource]int{}
		x.shared = map[count.Handle]struct{}{}
	}
	source := rowSource{r.Origin.File, r.Flags.Has(record.KeyedID)}
	i, known := x.indexOf[source]
	if !known {
		i = len(x.files)
		x.indexOf[source] = i
		x.files = append(x.files, r.Origin.File)
		x.rows = append(x.rows, nil)
	}
	x.rows[i] = append(x.rows[i], count.Handle(h))
	if !isNew {
		x.shared[count.Handle(h)] = struct{}{}
	}
	x.changed = len(x.shared) > 0
}

// separateEqualRows adds a span for each further call that merged rows stand for. It takes
// back those that later rows have shown to be copies after all.
func (s *Store) separateEqualRows() {
	x := &s.equalRows
	if !x.changed {
		return
	}
	x.changed = false
	before := x.added
	x.added = map[otherCall]Handle{}
	for _, row := range count.SettleEqualRows(x.rows, x.shared) {
		for number, file := range row.OtherCalls {
			call := otherCall{Handle(row.Handle), number}
			h, exists := before[call]
			if !exists {
				h = s.addOtherCall(call, x.files[file])
			}
			delete(before, call)
			x.added[call] = h
		}
		if row.IsInDoubt {
			s.addDoubtTo(Handle(row.Handle), count.EditedCopy)
		}
	}
	for _, h := range before {
		if h != 0 {
			s.removeOtherCall(h)
		}
	}
}

// addOtherCall stores a row again, as it was read from a file. It returns 0 if a redacted copy
// has already given that call.
func (s *Store) addOtherCall(call otherCall, file uint32) Handle {
	key := s.entry(call.row).trace
	r := s.record(call.row)
	r.ID = record.Key(r.ID).With(uint64(call.number)).ID()
	r.Origin = s.originIn(call.row, file)
	if s.find(key, r.ID) != 0 {
		return 0
	}
	h := s.insert(key, &r)
	s.indexForLedger(key, &r, true)
	s.markChanged(key)
	return h
}

func (s *Store) removeOtherCall(h Handle) {
	s.setJoin(h, 0, 0)
	e := s.entry(h)
	s.removeMembers(e.trace, func(member Handle) bool { return member == h })
	if s.flags(e).Has(record.LedgerRow) {
		s.trace(e.trace).rows--
	}
}

func (s *Store) addDoubtTo(h Handle, doubt record.Doubt) {
	r := s.record(h)
	r.AddDoubt(s.symbols, doubt)
	s.pack(h, s.entries.Edit(h), &r)
	s.markChanged(s.shownIn(h))
}

// originIn returns where a file gave a span that it has.
func (s *Store) originIn(h Handle, file uint32) record.Origin {
	for link := s.rareOf(s.entry(h)).origins; link != 0; link = s.origins.At(link).older {
		if at := s.origins.At(link); s.fileOfBlock[at.block] == file {
			return record.Origin{File: file, Block: at.block, Index: at.index}
		}
	}
	e := s.entry(h)
	return record.Origin{File: file, Block: e.block, Index: e.index}
}
