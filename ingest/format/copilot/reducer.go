package copilot

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

const service = "copilot-cli"

// reducer passes the steps of one file to their threads.
type reducer struct {
	file    reader.File
	threads *turns.Threads
	model   record.Symbol // that of the main conversation's latest reply

	waiting []waitingCall                 // the replies since the last shutdown, oldest first
	totals  map[record.Symbol]modelTotals // by model, as of that shutdown
}

func newReducer(file reader.File) reader.Reducer {
	threads := turns.NewThreads(file, service)
	threads.Main.Scope.Agent = file.Symbols.Intern("copilot")
	return &reducer{file: file, threads: threads}
}

// Reduce implements reader.Reducer.
func (rd *reducer) Reduce(d *reader.Draft, emit turns.Emit) {
	switch payload := d.Payload.(type) {
	case sessionStarted:
		rd.threads.Leave(emit)
		rd.threads.Main.Scope.Session = d.Session
		rd.threads.Main.Scope.Project = turns.Project(rd.file, d.Project)
		rd.waiting = nil
		rd.totals = nil
		rd.readTitle()
	case sessionResumed:
		rd.threads.Leave(emit)
	case shutdown:
		rd.shareTotals(payload, d.End, emit)
		rd.threads.Leave(emit)
	case turns.Step:
		rd.addStep(payload, &d.Record, emit)
	}
}

func (rd *reducer) addStep(step turns.Step, r *record.Record, emit turns.Emit) {
	thread := rd.threads.Of(r.Run)
	r.Run = 0
	if step == turns.Prompt && thread.SubAgent {
		// All of a sub-agent's work is one turn.
		r.Trace = cmp.Or(thread.Turn(), r.Trace)
		thread.Scope.Agent = cmp.Or(thread.Scope.Agent, r.Agent)
	}
	isReply := step == turns.Call && r.Agent == 0
	switch {
	case isReply && !thread.SubAgent:
		rd.model = r.Model
	case step == turns.Call && !isReply:
		r.Model = cmp.Or(r.Model, rd.model) // older versions do not name the model of a compaction
	}
	thread.Add(step, r, emit)
	if isReply {
		rd.await(r, thread.LastCallIsCopy())
	}
}

// Forget implements reader.Forgetter.
func (rd *reducer) Forget(window *count.Window) {
	rd.threads.Forget(window)
	for i := range rd.waiting {
		if call := &rd.waiting[i]; !window.HasTrace(call.trace) {
			call.trace = 0
		}
	}
}
