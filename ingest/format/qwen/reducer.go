package qwen

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

const service = "qwen-code"

// report is the payload of the draft of a call, and says which of its two reports that is.
type report uint8

const (
	telemetry report = iota
	message
)

// reducer passes the steps of one file to their threads.
type reducer struct {
	file    reader.File
	threads *turns.Threads

	// announced is the main conversation's latest call, if only its telemetry has come.
	announced callID
	// lastOwn is the latest call of a sub-agent in its own file.
	lastOwn  record.ID
	launches launches
}

// callID is what the reports of one call must share.
type callID struct {
	span record.ID
	key  record.Key
}

func newReducer(file reader.File) reader.Reducer {
	threads := turns.NewThreads(file, service)
	threads.Main.Scope.Agent = file.Symbols.Intern("qwen")
	return &reducer{file: file, threads: threads}
}

// Reduce implements reader.Reducer.
func (rd *reducer) Reduce(d *reader.Draft, emit turns.Emit) {
	r := &d.Record
	switch payload := d.Payload.(type) {
	case turns.Title:
		payload.Give(rd.file, d.Session, d)
	case turns.Step:
		rd.addStep(rd.threadOf(r), payload, r, emit)
	case launch:
		rd.launches.unheard = append(rd.launches.unheard, payload)
	case report:
		if thread := rd.threadOf(r); thread.SubAgent {
			rd.addSubAgentCall(thread, payload, r, emit)
		} else {
			rd.addMainCall(payload, r, emit)
		}
	}
}

// Forget implements reader.Forgetter.
func (rd *reducer) Forget(window *count.Window) {
	rd.threads.Forget(window)
	count.Forget(window, &rd.launches.byTelemetryID)
}

// threadOf returns a step's thread, and moves the step's scope there. All of a sub-agent's
// work is one trace, which has the same name in the session's file and in its own.
func (rd *reducer) threadOf(r *record.Record) *turns.Thread {
	symbols := rd.file.Symbols
	if main := &rd.threads.Main.Scope; r.Session != main.Session {
		main.Session = r.Session
		main.Project = turns.Project(rd.file, r.Project)
	}
	r.Run = rd.launches.idOf(r.Run, typeKey(symbols.Text(r.Agent)))
	thread := rd.threads.Of(r.Run)
	if thread.SubAgent {
		session := symbols.Text(r.Session)
		r.Trace = symbols.Intern(session + "-" + symbols.Text(r.Run))
		thread.Scope.Agent = r.Agent
		thread.SpawnKeys = []record.Key{record.KeyOf(session, symbols.Text(r.Run))}
	}
	r.Scope = record.Scope{Agent: r.Agent}
	return thread
}

func (rd *reducer) addStep(thread *turns.Thread, step turns.Step, r *record.Record, emit turns.Emit) {
	switch {
	case step.IsPrompt() && !thread.SubAgent:
		rd.announced = callID{}
	case step == turns.Result && r.Flags.Has(record.Failed):
		rd.launches.cancel(r.ID)
	case step.IsPrompt() && thread.Turn() != 0:
		r.Title = 0 // a sub-agent goes by its first prompt
	}
	thread.Add(step, r, emit)
}

// addMainCall takes a message for a report of the call whose telemetry came just before it.
func (rd *reducer) addMainCall(kind report, call *record.Record, emit turns.Emit) {
	switch isSideCall := call.Agent != 0; {
	case isSideCall:
	case kind == telemetry:
		rd.announced = callID{span: call.ID, key: call.Call}
	default:
		call.ID = cmp.Or(rd.announced.span, call.ID)
		call.Call = cmp.Or(rd.announced.key, call.Call)
		rd.announced = callID{}
	}
	rd.threads.Main.Add(turns.Call, call, emit)
}
