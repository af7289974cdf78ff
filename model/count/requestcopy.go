package count

import (
	"fmt"
	"path/filepath"

	"github.com/tracewalk/tracewalk/model/record"
)

// Each request of a file with no trace ids is a trace named after the file: "app.log",
// "app.log (2)" and so on. A copy of the file must find the same traces, whatever its name.
//
// A file's history is the hash of its spans up to one of them. A file whose history has been
// seen before is a copy so far, and adds to the same trace:
//
//	app.log      A B C
//	backup.log   A B      a copy: its spans merge into the trace "app.log"
//	later.log    A B C D  a longer copy: D joins "app.log" too
//	other.log    A X      no copy after all: A and X are the trace "other.log"
//
// Needed by: backups and redacted copies beside the original, and log rotation.

// fileTraces is what all files have shown of the traces that are named after files.
type fileTraces struct {
	byHistory      map[record.Key]record.Symbol
	longestHistory map[record.Symbol]record.Key // by trace
	namesUsed      map[string]int               // how many traces are named after each file name
	positions      map[string]*untracedPosition // of the latest file at each path
	files          int                          // how many have had a trace named after them
}

func newFileTraces() fileTraces {
	return fileTraces{
		byHistory:      map[record.Key]record.Symbol{},
		longestHistory: map[record.Symbol]record.Key{},
		namesUsed:      map[string]int{},
		positions:      map[string]*untracedPosition{},
	}
}

// newName returns the name of one more trace of the file at path.
func (all *fileTraces) newName(path string) string {
	name := filepath.Base(path)
	all.namesUsed[name]++
	if number := all.namesUsed[name]; number > 1 {
		return fmt.Sprintf("%s (%d)", name, number)
	}
	return name
}

// lineContent hashes what a redacted copy of a record has too.
func lineContent(r *record.Record) record.Key {
	usage := &r.Usage
	return record.Key(r.ID).With(
		uint64(r.Parent), uint64(r.Start), uint64(r.End),
		joinHalves(usage.Input, usage.Output),
		joinHalves(usage.CacheRead, usage.CacheWrite),
		joinHalves(usage.CacheWriteHour, usage.Reasoning),
		joinHalves(uint32(r.Name), uint32(r.Model)),
		joinHalves(uint32(r.Agent), uint32(r.Finish)),
		uint64(r.Flags))
}

// resumeRotatedFile goes on with the request of the file that was at this path before it
// was rotated or emptied, unless the first line of the new one begins a copy.
func (f *FileResolver) resumeRotatedFile(firstLine record.Key) {
	all := &f.all.fileTraces
	_, beginsCopy := all.byHistory[record.Key(0).With(uint64(firstLine))]
	if before := all.positions[f.path]; before != nil && !beginsCopy {
		f.untraced = *before
		*before = untracedPosition{}
	}
	all.positions[f.path] = &f.untraced
}

// addToTraceOfRequest adds r to the file's history, and stores it in the trace that has
// that history. Content is its lineContent.
func (f *FileResolver) addToTraceOfRequest(r *record.Record, content record.Key) {
	request := &f.untraced.request
	before := f.untraced.history
	f.untraced.history = before.With(uint64(content))
	if trace, isCopy := f.all.fileTraces.byHistory[f.untraced.history]; isCopy {
		request.trace = trace
		request.copied = append(request.copied, *r)
	} else {
		f.extendOrBeginTrace(before)
	}
	r.Trace = request.trace
	f.addUnderRoot(r)
}

// extendOrBeginTrace finds a trace for a history that no file has had yet. Before is the
// history without its last line.
func (f *FileResolver) extendOrBeginTrace(before record.Key) {
	all := &f.all.fileTraces
	request := &f.untraced.request
	extendsTrace := request.trace != 0 && all.longestHistory[request.trace] == before
	if !extendsTrace {
		request.trace = f.all.store.Symbols().Intern(all.newName(f.path))
		for i := range request.copied {
			request.copied[i].Trace = request.trace
			f.addUnderRoot(&request.copied[i])
		}
	}
	request.copied = nil
	all.byHistory[f.untraced.history] = request.trace
	all.longestHistory[request.trace] = f.untraced.history
	if !f.hasOwnTraces {
		f.hasOwnTraces = true
		all.files++
	}
}
