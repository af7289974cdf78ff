package opencode

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// The Notes that are not steps.
type (
	// entered says whose steps follow. The draft's Run is the session's parent.
	entered struct{}
	// answered follows the last call of a turn.
	answered struct{}
	// gaveUp is the failure of the call under way, or of one that never began.
	gaveUp struct{}
)

// folder keeps a thread for each session, since a store has many at once.
type folder struct {
	file    reader.File
	threads map[record.Symbol]*turns.Thread
	thread  *turns.Thread
	calling record.ID // the call that has begun and not ended
}

func newFolder(file reader.File) reader.Folder {
	return &folder{file: file, threads: map[record.Symbol]*turns.Thread{}}
}

// Fold implements reader.Folder.
func (f *folder) Fold(d *reader.Draft, emit turns.Emit) {
	r := &d.Record
	switch note := d.Note.(type) {
	case entered:
		f.enter(r)
	case answered:
		f.thread.Leave(emit)
	case gaveUp:
		r.ID, f.calling = cmp.Or(f.calling, r.ID), 0
		f.thread.Add(turns.Call, r, emit)
	case turns.Step:
		if note == turns.Call {
			f.enterTurn(r, emit)
		}
		f.thread.Add(note, r, emit)
	}
}

func (f *folder) enter(r *record.Record) {
	if f.thread = f.threads[r.Session]; f.thread != nil {
		return
	}
	f.thread = turns.NewThread(f.file, "opencode")
	f.threads[r.Session] = f.thread
	if f.thread.Scope = (record.Scope{Session: cmp.Or(r.Run, r.Session), Project: r.Project}); r.Run != 0 {
		f.thread.SubAgent, f.thread.SpawnKeys = true, []record.Key{record.KeyOf(f.file.Symbols.Text(r.Session))}
	}
}

// enterTurn goes to the turn that a call names, which need not be the latest.
func (f *folder) enterTurn(call *record.Record, emit turns.Emit) {
	if call.Trace != 0 && call.Trace != f.thread.Turn() {
		f.thread.Add(turns.TentativePrompt, &record.Record{Trace: call.Trace, Start: call.Start}, emit)
	}
	if call.Flags.Has(record.Running) {
		f.calling = call.ID
	} else if call.End != 0 {
		f.calling = 0
	}
}
