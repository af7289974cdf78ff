package claude

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// mainThread is the Run of a draft that is no sub-agent's.
const mainThread record.Symbol = 0

// streamReducer reads the drafts of one stream in order. It keeps the calls of the turn
// under way, since later lines correct their counts.
type streamReducer struct {
	threads *threads

	// These describe the turn under way.
	calls          []*record.Record                 // each with its thread as Run
	latest         map[record.Symbol]*record.Record // the last call of each thread
	subAgents      []record.Symbol                  // their traces, under any id that the stream gives
	hasHiddenCalls bool                             // a compaction or a sub-agent may have made a call that no line shows
	isCopy         bool                             // another log has given the turn's calls
	lostCalls      bool                             // some were dropped to save memory

	// These are of the sub-agents' calls that earlier turns have taken; see subagentcalls.go.
	taken   map[record.Key]struct{}
	surplus []*record.Record

	// These are the running totals by model as of the last result, and their session.
	totals        map[record.Symbol]modelUsage
	totalsSession record.Symbol
}

func newStreamReducer(file reader.File) reader.Reducer {
	return &streamReducer{threads: newThreads(file), latest: map[record.Symbol]*record.Record{}, taken: map[record.Key]struct{}{}}
}

// Reduce implements reader.Reducer.
func (rd *streamReducer) Reduce(d *reader.Draft, emit turns.Emit) {
	if d.SideCall != 0 {
		return // the result line has the totals of every model
	}
	r := &d.Record
	switch payload := d.Payload.(type) {
	case sessionStarted:
		scope := &rd.threads.main.Scope
		if r.Session != scope.Session {
			rd.leaveTurn(emit)
		}
		scope.Session = r.Session
		scope.Project = turns.Project(rd.threads.file, r.Project)
	case taskStarted:
		rd.threads.subAgent(payload.tool).trace = cmp.Or(payload.id, payload.tool)
		rd.noteSubAgent(cmp.Or(payload.id, payload.tool))
		rd.hasHiddenCalls = true
	case taskReported:
		rd.noteSubAgent(payload.id)
	case responses.Revision:
		if call := rd.latest[r.Run]; call != nil {
			call.Usage = payload.Apply(call.Usage, r.Usage)
			r.Measures.Fill(&call.Measures)
			call.Measures = r.Measures
			call.Finish = r.Finish
			call.FinishWord = r.FinishWord
			rd.emitAgain(call, emit)
		}
	case *turnResult:
		rd.endTurn(payload, r, emit)
	case turns.Step:
		rd.addStep(payload, r, emit)
	}
}

func (rd *streamReducer) addStep(step turns.Step, r *record.Record, emit turns.Emit) {
	if r.Kind == record.KindEvent { // a compaction
		rd.hasHiddenCalls = true
	}
	if step == turns.Call {
		rd.rememberCall(r)
	}
	rd.threads.add(step, r, emit)
	if rd.threads.main.LastCallIsCopy() {
		rd.isCopy = true
	}
}

// rememberCall keeps a call. A call has a line for each of its blocks, and the largest usage stands.
func (rd *streamReducer) rememberCall(r *record.Record) {
	if call := rd.latest[r.Run]; call != nil && call.ID == r.ID {
		if r.Usage.Tokens() > call.Usage.Tokens() {
			call.Usage = r.Usage
		}
		return
	}
	call := new(*r)
	call.Origin = record.Origin{} // emitting it again must not repeat its details
	rd.latest[r.Run] = call
	rd.calls = append(rd.calls, call)
	if r.Run != mainThread {
		rd.noteSubAgent(rd.threads.subAgent(r.Run).trace)
	}
}

// emitAgain emits a remembered call after a correction.
func (rd *streamReducer) emitAgain(call *record.Record, emit turns.Emit) {
	rd.threads.add(turns.Call, new(*call), emit)
}

func (rd *streamReducer) leaveTurn(emit turns.Emit) {
	rd.threads.main.Leave(emit)
	rd.calls = nil
	rd.subAgents = nil
	clear(rd.latest)
	rd.hasHiddenCalls = false
	rd.isCopy = false
	rd.lostCalls = false
}
