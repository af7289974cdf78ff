package pipeline

import (
	"path/filepath"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// unreadInput is the doubt about an input that could not be read, or not to its end.
var unreadInput = record.Doubt{
	Kind:    record.Incomplete,
	Figures: record.OnEverything,
	Text:    "{input was|inputs were} not read, or only in part",
}

// Doubt raises a doubt about an input, such as that a server gave only its first page.
func (s *Sink) Doubt(path string, doubt record.Doubt) {
	s.tellWriter(func(w *writer) { w.raise(Problem{Path: path, Doubt: doubt}) })
}

// raise gives the store the doubt of a problem, if it has one.
func (w *writer) raise(problem Problem) {
	if problem.Doubt == (record.Doubt{}) {
		return
	}
	place := record.Place{Name: placeName(problem.Path), Line: problem.Line}
	w.store.AddDoubt(record.RaisedDoubt{Doubt: problem.Doubt, Count: 1, Places: []record.Place{place}})
}

// checkPlacement raises a doubt if a block shows how its file lists cached or reasoning tokens,
// and earlier blocks have been counted without that.
func (w *writer) checkPlacement(j *job) {
	f := j.file
	if j.decoded.Revised != nil && f.hasUnplacedPart {
		w.raise(Problem{Path: f.Name, Doubt: reader.LatePlacement})
		f.hasUnplacedPart = false
	}
	f.hasUnplacedPart = f.hasUnplacedPart || j.decoded.HasUnplacedPart
}

// checkUnknownLines raises a doubt for each record with token counts that a block has had left out,
// if its file cannot have stray lines.
func (w *writer) checkUnknownLines(j *job) {
	isWrittenAlone := false
	for format := range j.file.reducers {
		isWrittenAlone = isWrittenAlone || format.WrittenAlone
	}
	if !isWrittenAlone {
		return
	}
	for i := range j.decoded.Drafts {
		if draft := &j.decoded.Drafts[i]; draft.Format.Fallback && draft.Usage.Tokens() > 0 {
			w.raise(Problem{Path: j.file.Name, Doubt: reader.UnknownLine})
		}
	}
}

// placeName returns the last part of a path or an address. The rest may be private.
func placeName(path string) string {
	if strings.Contains(path, "://") {
		path, _, _ = strings.Cut(path, "?")
	}
	return filepath.Base(path)
}
