package pi

import (
	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

const service = "pi"

// reducer passes the steps of one file to its thread.
type reducer struct {
	file   reader.File
	thread *turns.Thread
	// The entries of a fork from before it began are copies, and stay with its parent session.
	session, parent record.Symbol
	began           int64
	// The model and provider of the latest reply also write the summaries, which name neither.
	model, provider record.Symbol
	doubted         bool
}

func newReducer(file reader.File) reader.Reducer {
	return &reducer{file: file, thread: turns.NewThread(file, service)}
}

var noHeader = record.Doubt{
	Kind:    record.Incomplete,
	Figures: record.OnEverything,
	Text:    "{log is|logs are} in the style of pi's but without its first line, and may be cut short or another agent's",
}

// Reduce implements reader.Reducer.
func (rd *reducer) Reduce(d *reader.Draft, emit turns.Emit) {
	switch payload := d.Payload.(type) {
	case header:
		rd.thread.Leave(emit)
		rd.thread.Scope = record.Scope{Agent: rd.file.Symbols.Intern(service), Project: turns.Project(rd.file, d.Project)}
		rd.session = d.Session
		rd.parent = payload.parent
		rd.began = d.Start
	case turns.Title:
		payload.Give(rd.file, rd.session, d)
	case turns.Step:
		rd.addStep(payload, &d.Record, emit)
	}
}

func (rd *reducer) addStep(step turns.Step, r *record.Record, emit turns.Emit) {
	if rd.session == 0 && !rd.doubted {
		rd.doubted = true
		rd.file.Doubt(noHeader)
	}
	if step == turns.Call {
		rd.followModel(r)
	}
	rd.thread.Scope.Session = rd.session
	if rd.parent != 0 && max(r.Start, r.End) < rd.began {
		rd.thread.Scope.Session = rd.parent
	}
	rd.thread.Add(step, r, emit)
}

// followModel remembers the model of a reply, and gives it to a summary.
func (rd *reducer) followModel(call *record.Record) {
	switch agent := rd.file.Symbols.Text(call.Agent); {
	case agent == "":
		rd.model = call.Model
		rd.provider = call.Provider
	case agent == turns.Compaction && call.Model == 0:
		call.Model = rd.model
		call.Provider = rd.provider
	}
}
