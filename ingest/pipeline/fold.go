package pipeline

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// folding is the writer's state of one file.
type folding struct {
	number    uint32
	lines     int
	records   int
	faults    int
	exclusive bool
	headed    bool // a header has changed its syntax
	reviewed  bool
	folders   map[*reader.Format]reader.Folder
	held      []Problem   // a stray file's, until it shows that it holds traces
	loose     []model.Ref // its first loose records, until it shows an exclusive format
	drought   drought
	resolver  *count.FileResolver
}

// maxLoose is how many loose records can be taken back. A file with more is made of them.
const maxLoose = 10_000

// fold takes a decoded block into the store.
func (w *writer) fold(j *job) {
	s, f := w.session, j.file
	if current := *f.syntax.Load(); current != j.syntax {
		if w.batch == nil {
			w.batch = reader.NewBatch(s.store.Symbols(), false)
		}
		j.decodeAs(w.batch, current)
	}
	if next := j.next; next != j.syntax {
		f.syntax.Store(&next)
		f.headed = true
	}
	if f.number == 0 {
		w.files++
		f.number = w.files
		f.resolver = w.resolver.File(f.Name)
	}
	if len(j.decoded.Drafts) > 0 {
		w.blocks++
		j.stored.syntax = j.syntax
		s.blocks.add(j.stored, j.decoded.MayHoldInputs)
		w.foldDrafts(f, j.decoded.Drafts)
	}
	w.reportFaults(j)
	f.noteYield(j)
	f.lines += j.lines
	if !w.update.Loaded {
		w.update.Read += j.progress
	}
}

func (w *writer) foldDrafts(f *file, drafts []reader.Draft) {
	store := w.session.store
	emit := func(r *record.Record) { w.emit(f, r) }
	if f.Stray && isSource(f.Name) {
		f.exclusive = true
	}
	for i := range drafts {
		f.exclusive = f.exclusive || drafts[i].Format.Exclusive
	}
	if f.exclusive && f.loose != nil {
		store.Withdraw(f.number, f.loose)
		f.loose = nil
	}
	var format *reader.Format
	var folder reader.Folder
	for i := range drafts {
		d := &drafts[i]
		if d.Format != format {
			format, folder = d.Format, w.folderOf(f, d.Format)
		}
		d.Origin = record.Origin{File: f.number, Block: w.blocks, Index: uint32(i)}
		switch {
		case folder != nil:
			folder.Fold(d, emit)
		case !format.Loose:
			emit(&d.Record)
		case d.Flags.Has(record.Attachment):
			f.records++
			f.resolver.AddFlatLog(&d.Record)
		case !f.exclusive:
			f.records++
			f.resolver.AddFlat(&d.Record, d.RunOnly)
			if len(f.loose) < maxLoose {
				f.loose = append(f.loose, model.Ref{Trace: d.Trace, ID: d.ID})
			}
		}
	}
}

func (w *writer) emit(f *file, r *record.Record) {
	f.records++
	f.resolver.Add(r)
}

// isSource reports whether a name is that of code or prose, in which a flat record is
// only an example of one.
func isSource(name string) bool {
	switch filepath.Ext(name) {
	case ".md", ".mdx", ".rst", ".html", ".ipynb", ".py", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".go", ".rs", ".java",
		".kt", ".cs", ".rb", ".php", ".sh", ".yaml", ".yml", ".toml":
		return true
	}
	return false
}

func (w *writer) folderOf(f *file, format *reader.Format) reader.Folder {
	if (!f.exclusive || !format.Loose) && !slices.Contains(w.update.Formats, format.Name) {
		w.update.Formats = append(w.update.Formats, format.Name)
	}
	if format.NewFolder != nil && f.folders[format] == nil {
		if f.folders == nil {
			f.folders = map[*reader.Format]reader.Folder{}
		}
		f.folders[format] = format.NewFolder(reader.File{Path: f.Name, Symbols: w.session.store.Symbols(), States: w.states})
	}
	return f.folders[format]
}

func (w *writer) reportFaults(j *job) {
	f := j.file
	line, counted := f.lines+j.lineInRecord+1, 0
	for _, fault := range j.decoded.Faults {
		if fault.Offset > counted {
			line, counted = line+bytes.Count(j.data[counted:fault.Offset], []byte{'\n'}), fault.Offset
		}
		problem := Problem{f.Name, line, fault.Cause, fault.Skipped}
		if _, binary := j.syntax.(reader.Binary); binary {
			problem.Line, problem.Cause = 0, fmt.Sprintf("at byte %d: %s", j.offset+int64(fault.Offset), fault.Cause)
		}
		f.held = append(f.held, problem)
		f.faults++
	}
	if f.Stray && f.records == 0 {
		f.held = f.held[:min(len(f.held), maxProblems)]
		return
	}
	for _, problem := range f.held {
		w.report(problem)
	}
	f.held = nil
}

// refuse reports a file that cannot be read any further.
func (w *writer) refuse(f *file, cause error) {
	if f.Stray && f.records == 0 && isUnknownBinary(cause) {
		return
	}
	// This one is shown however many records were broken before it.
	u, problem := &w.update, Problem{Path: f.Name, Cause: cause.Error()}
	u.Problems, u.ProblemCount = append(u.Problems, problem), u.ProblemCount+1
	if f.records == 0 && !f.Stray {
		w.noteEmpty(fmt.Errorf("%s: %w", f.Name, cause))
	}
}

// review reports a file that was asked for and has held no traces.
func (w *writer) review(f *file, empty bool) {
	for _, folder := range f.folders {
		if doubter, ok := folder.(reader.Doubter); ok && f.records == 0 {
			doubter.Concede(func(r *record.Record) { w.emit(f, r) })
		}
	}
	if f.records > 0 || f.reviewed {
		return
	}
	f.reviewed = true
	cause := "no traces in it; " + formatsHint
	switch {
	case empty && w.session.options.Follow:
		cause = "it is empty"
	case empty:
		cause = "it is empty; if an agent is about to write to it, open it in the explorer or with tracewalk tail"
	case f.faults > 0:
		cause = "none of its records could be read"
	case f.headed:
		cause = "it has a header but no rows"
	}
	w.noteEmpty(fmt.Errorf("%s: %s", f.Name, cause))
	if !w.session.options.Follow {
		w.report(Problem{Path: f.Name, Cause: cause})
	}
}
