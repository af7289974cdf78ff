package pipeline

import (
	"path/filepath"
	"slices"
	"weak"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// maxLooseRecords is how many records of a Loose format can be taken back. A file with
// more is made of them.
const maxLooseRecords = 10_000

// writeBlock takes a decoded block into the store, and reports its faults.
func (w *writer) writeBlock(j *job) {
	f := j.file
	w.followHeaders(j)
	if f.number == 0 {
		w.files++
		f.number = w.files
		f.resolver = w.resolver.File(f.Name)
		if w.session.options.Follow {
			w.seenFiles = append(w.seenFiles, weak.Make(f))
		}
	}
	if len(j.decoded.Drafts) > 0 {
		w.blocks++
		if blocks := w.update.blocks; blocks != nil {
			j.stored.describe(j, w.session.options.Search)
			blocks.add(w.blocks, j.stored, j.decoded.MayHoldInputs)
		}
		w.excludeLooseRecords(f, j.decoded.Drafts)
		w.writeDrafts(f, j.decoded.Drafts)
	}
	w.reportFaults(j)
	w.checkPlacement(j)
	f.checkForRecords(j)
	f.lines += j.lines
	if !w.update.Loaded {
		w.update.Read += j.progress
	}
}

// followHeaders keeps the file's syntax in step with its headers. The decoders run ahead of
// the writer, so a block may have been decoded before a header above it was known, or with the
// symbols of a store that is gone. Such a block is decoded again here.
func (w *writer) followHeaders(j *job) {
	f := j.file
	if current := f.currentSyntax(); current != j.syntax || j.symbols != w.store.Symbols() {
		if w.batch == nil {
			w.batch = w.session.newBatch(w.store.Symbols())
		}
		j.decodeAs(w.batch, current, w.session.options.Search)
	}
	if j.nextSyntax != j.syntax {
		f.syntax.Store(new(j.nextSyntax))
		f.hasHeader = true
	}
}

// excludeLooseRecords finds out whether the file's records of a Loose format are only stray
// lines. If so, it takes back those that are in the store.
func (w *writer) excludeLooseRecords(f *file, drafts []reader.Draft) {
	if f.excludesLoose {
		return
	}
	f.excludesLoose = hasExclusiveFormat(drafts) || f.Stray && isCodeOrProse(f.Name)
	if f.excludesLoose && f.looseRecords != nil {
		w.store.Withdraw(f.number, f.looseRecords)
		f.looseRecords = nil
	}
}

func hasExclusiveFormat(drafts []reader.Draft) bool {
	for i := range drafts {
		if drafts[i].Format.Exclusive {
			return true
		}
	}
	return false
}

// isCodeOrProse reports whether a flat record in a file of this name is only an example of one.
func isCodeOrProse(name string) bool {
	switch filepath.Ext(name) {
	case ".md", ".mdx", ".rst", ".html", ".ipynb", ".py", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".go", ".rs", ".java",
		".kt", ".cs", ".rb", ".php", ".sh", ".yaml", ".yml", ".toml":
		return true
	}
	return false
}

// writeDrafts passes each draft of the latest block on: through its format's Reducer if
// there is one, and then through the file's resolver into the store.
func (w *writer) writeDrafts(f *file, drafts []reader.Draft) {
	var emit func(*record.Record)
	var format *reader.Format
	var reducer reader.Reducer
	for i := range drafts {
		draft := &drafts[i]
		if draft.Format != format {
			format = draft.Format
			reducer = w.reducerOf(f, format)
			emit = f.emitFor(format)
			w.listFormat(f, format)
		}
		draft.Origin = record.Origin{File: f.number, Block: w.blocks, Index: uint32(i)}
		switch {
		case draft.OnlyScores:
			f.records++
		case reducer != nil:
			reducer.Reduce(draft, emit)
		case format.Fallback:
			f.addLooseDraft(draft)
		default:
			f.addRecord(&draft.Record)
		}
		if draft.Scores != nil {
			w.writeScores(draft)
		}
	}
}

func (w *writer) writeScores(draft *reader.Draft) {
	draft.BindScores()
	for _, score := range draft.Scores {
		w.store.AddScore(score)
	}
}

// emitFor returns the function that takes the records of a format's Reducer.
func (f *file) emitFor(format *reader.Format) func(*record.Record) {
	return func(r *record.Record) {
		r.IDIsChecked = !format.MayReuseIDs
		f.addRecord(r)
	}
}

func (f *file) addRecord(r *record.Record) {
	f.records++
	f.resolver.Add(r)
}

func (f *file) addLooseDraft(draft *reader.Draft) {
	if draft.Flags.Has(record.Attachment) {
		f.records++
		f.resolver.AddFlatLog(&draft.Record)
		return
	}
	if f.excludesLoose {
		return
	}
	f.records++
	f.resolver.AddFlat(&draft.Record, draft.RunOnly)
	if len(f.looseRecords) < maxLooseRecords {
		f.looseRecords = append(f.looseRecords, model.Ref{Trace: draft.Trace, ID: draft.ID})
	}
}

// reducerOf returns the file's Reducer for a format, or nil if the format needs none.
func (w *writer) reducerOf(f *file, format *reader.Format) reader.Reducer {
	if format.NewReducer != nil && f.reducers[format] == nil {
		if f.reducers == nil {
			f.reducers = map[*reader.Format]reader.Reducer{}
		}
		f.reducers[format] = format.NewReducer(reader.File{
			Path:    f.Name,
			Symbols: &w.symbols,
			States:  w.reducerStates,
			Doubt:   func(doubt record.Doubt) { w.raise(Problem{Path: f.Name, Doubt: doubt}) },
			// The store is looked up at each call, since a turnover replaces it.
			TitleSession: func(session string, title record.SessionTitle) { w.store.TitleSession(session, title) },
			StoredCalls:  func(trace record.Symbol) []*record.Record { return w.store.StoredCalls(trace) },
		})
	}
	return f.reducers[format]
}

// listFormat adds a format to Update.Formats, unless its records are left out of this file.
func (w *writer) listFormat(f *file, format *reader.Format) {
	leftOut := format.Fallback && f.excludesLoose
	if !leftOut && !slices.Contains(w.update.Formats, format.Name) {
		w.update.Formats = append(w.update.Formats, format.Name)
	}
}
