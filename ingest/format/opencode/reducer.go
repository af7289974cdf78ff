package opencode

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

const service = "opencode"

// The payloads of drafts that are not steps.
type (
	// sessionHeader says whose steps follow. The draft's Run is the session's parent.
	sessionHeader struct{}
	// turnAnswered follows the last call of a turn.
	turnAnswered struct{}
	// callFailed is the failure of the call under way, or of one that never began.
	callFailed struct{}
)

// reducer keeps a thread for each session, since a store has many at once.
type reducer struct {
	file        reader.File
	threads     map[record.Symbol]*turns.Thread // by session
	thread      *turns.Thread                   // that of the last header
	runningCall record.ID                       // the call that has begun and not ended
}

func newReducer(file reader.File) reader.Reducer {
	return &reducer{file: file, threads: map[record.Symbol]*turns.Thread{}}
}

// Reduce implements reader.Reducer.
func (rd *reducer) Reduce(d *reader.Draft, emit turns.Emit) {
	r := &d.Record
	switch payload := d.Payload.(type) {
	case sessionHeader:
		rd.thread = rd.threadOf(r)
	case turns.Title:
		payload.Give(rd.file, r.Session, d)
	case turnAnswered:
		rd.thread.Leave(emit)
	case callFailed:
		r.ID = cmp.Or(rd.runningCall, r.ID)
		rd.runningCall = 0
		rd.thread.Add(turns.Call, r, emit)
	case turns.Step:
		if payload == turns.Call {
			rd.addCall(r, emit)
		} else {
			rd.thread.Add(payload, r, emit)
		}
	}
}

// threadOf returns the thread of a header's session. A session with a parent is a sub-agent's.
func (rd *reducer) threadOf(header *record.Record) *turns.Thread {
	if thread := rd.threads[header.Session]; thread != nil {
		return thread
	}
	parent := header.Run
	thread := turns.NewThread(rd.file, service)
	thread.Scope = record.Scope{Session: cmp.Or(parent, header.Session), Project: turns.Project(rd.file, header.Project)}
	if parent != 0 {
		thread.SubAgent = true
		thread.SpawnKeys = []record.Key{record.KeyOf(rd.file.Symbols.Text(header.Session))}
	}
	rd.threads[header.Session] = thread
	return thread
}

// addCall adds a call to the turn that it names, which need not be the latest.
func (rd *reducer) addCall(call *record.Record, emit turns.Emit) {
	if call.Trace != 0 && call.Trace != rd.thread.Turn() {
		rd.thread.Add(turns.TentativePrompt, &record.Record{Trace: call.Trace, Start: call.Start}, emit)
	}
	if call.Flags.Has(record.Running) {
		rd.runningCall = call.ID
	} else if call.End != 0 {
		rd.runningCall = 0
	}
	rd.thread.Add(turns.Call, call, emit)
}
