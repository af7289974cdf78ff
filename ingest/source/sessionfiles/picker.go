// Package sessionfiles chooses which files of a coding agent's store are read, and in
// what order.
//
// A file that was last written before some time has no call from that time on. It is read
// only if it is related to a newer file: as the log of its sub-agent or of its parent, or
// as the session that the newer file opens with a copy of. Related files are read together,
// the one that began first before the others, so that a copy is known for one.
//
//   - picker.go makes the choice.
//   - layouts.go says how each agent's files show that they are related.
//   - head.go reads the first lines of a file.
package sessionfiles

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/ingest/source/files"
	"github.com/tracewalk/tracewalk/internal/memlimit"
)

// clockSlack allows for a file system whose times are coarse, or whose clock is a little behind.
const clockSlack = time.Minute

// Picker chooses among the files of one store. It remembers those that it has left out,
// since a file that is written later may need them.
type Picker struct {
	layout      Layout
	since       time.Time
	newestFirst bool

	leftOut map[string]*logFile // by path

	// Of the files that have been picked.
	ids      map[string]bool
	folders  map[string]bool
	earliest time.Time // when the first of them began
}

// logFile is a file, and the ids that it has in common with the files that it is related to.
type logFile struct {
	files.Entry
	ids        []string
	began      time.Time // the time of its first line, or else of its last write
	headIsRead bool
}

// NewPicker returns a picker of the files that bear on the time from since on, which are
// all of them if that is zero.
func NewPicker(layout Layout, since time.Time, newestFirst bool) *Picker {
	return &Picker{
		layout:      layout,
		since:       since.Add(-clockSlack),
		newestFirst: newestFirst,
		leftOut:     map[string]*logFile{},
		ids:         map[string]bool{},
		folders:     map[string]bool{},
	}
}

// Pick implements files.Picker.
func (p *Picker) Pick(found []files.Entry) []files.Entry {
	var picked []*logFile
	for next := p.needed(p.register(found)); len(next) > 0; next = p.needed(slices.Collect(maps.Values(p.leftOut))) {
		p.layout.readHeads(next)
		for _, f := range next {
			p.take(f)
		}
		picked = append(picked, next...)
	}
	families := familiesOf(picked)
	if !p.newestFirst || !fitsInMemory(picked) {
		slices.Reverse(families)
	}
	var entries []files.Entry
	for _, f := range slices.Concat(families...) {
		entries = append(entries, f.Entry)
	}
	return entries
}

// register adds files to those that are left out. Of one that has not changed, it keeps what is known.
func (p *Picker) register(found []files.Entry) []*logFile {
	registered := make([]*logFile, len(found))
	for i, entry := range found {
		f := p.leftOut[entry.Path]
		if f == nil || f.Size != entry.Size || !f.Written.Equal(entry.Written) {
			f = &logFile{Entry: entry, ids: p.layout.idsInPath(entry.Path), began: entry.Written}
			p.leftOut[entry.Path] = f
		}
		registered[i] = f
	}
	return registered
}

// needed returns the candidates that are recent, or related to a file that has been picked.
func (p *Picker) needed(candidates []*logFile) []*logFile {
	p.layout.readHeads(filter(candidates, func(f *logFile) bool { return p.layout.headMayRelate(f, p) }))
	return filter(candidates, func(f *logFile) bool {
		return !f.Written.Before(p.since) || slices.ContainsFunc(f.ids, func(id string) bool { return p.ids[id] })
	})
}

func filter(all []*logFile, keep func(*logFile) bool) []*logFile {
	return slices.DeleteFunc(slices.Clone(all), func(f *logFile) bool { return !keep(f) })
}

func (p *Picker) take(f *logFile) {
	delete(p.leftOut, f.Path)
	for _, id := range f.ids {
		p.ids[id] = true
	}
	p.folders[filepath.Dir(f.Path)] = true
	if p.earliest.IsZero() || f.began.Before(p.earliest) {
		p.earliest = f.began
	}
}

// fitsInMemory reports whether the spans of some files are sure to. If they do not, those that
// were read first are dropped, and those must be the oldest.
func fitsInMemory(picked []*logFile) bool {
	var size int64
	for _, f := range picked {
		size += f.Size
	}
	return size < memlimit.Usable()
}

// familiesOf groups related files. The group with the last write comes first, and the files
// of each are in the order that they began.
func familiesOf(picked []*logFile) [][]*logFile {
	slices.SortFunc(picked, func(a, b *logFile) int { return compareWritten(b, a) })
	withID := map[string][]*logFile{}
	for _, f := range picked {
		for _, id := range f.ids {
			withID[id] = append(withID[id], f)
		}
	}
	var families [][]*logFile
	placed := map[*logFile]bool{}
	for _, newest := range picked {
		var family []*logFile
		for queue := []*logFile{newest}; len(queue) > 0; queue = queue[1:] {
			f := queue[0]
			if placed[f] {
				continue
			}
			placed[f] = true
			family = append(family, f)
			for _, id := range f.ids {
				queue = append(queue, withID[id]...)
				delete(withID, id)
			}
		}
		slices.SortFunc(family, func(a, b *logFile) int { return cmp.Or(a.began.Compare(b.began), compareWritten(a, b)) })
		families = append(families, family)
	}
	return families
}

func compareWritten(a, b *logFile) int {
	return cmp.Or(a.Written.Compare(b.Written), cmp.Compare(a.Path, b.Path))
}
