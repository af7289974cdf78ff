package codex

import (
	"cmp"
	"strconv"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// folder reads one rollout.
type folder struct {
	file reader.File
	bare bool // its items have no usage
	rollout
}

// rollout is the state of a session.
type rollout struct {
	thread   *turns.Thread
	id       string
	path     record.Symbol // a sub-agent's name, for when its task is encrypted
	provider record.Symbol
	model    record.Symbol
	replay   replay

	turns   int
	counter counter
	records bool // each call has a token_usage_record
	turn
}

// turn is the state of a turn. Calls have no ids, so they are numbered within it.
type turn struct {
	bracketed bool // an event began it, and another will end it
	titled    bool
	calls     int
	call      call
	tools     map[record.ID]bool
	script    record.ID // the last tool, if it runs commands of its own
}

// call is the latest model call: the items since the one before, and their count.
type call struct {
	id      record.ID
	open    bool // further items are its own
	counted bool
	end     int64
	finish  record.Finish
	usage   record.Usage
}

// Fold implements reader.Folder.
func (f *folder) Fold(d *reader.Draft, emit turns.Emit) {
	n, _ := d.Note.(*note)
	switch {
	case n.event == sessionBegan:
		f.beginSession(&d.Record, n, emit)
	case f.thread == nil && f.bare:
	case f.replay.skips(d, n):
		if n.event == counted {
			f.counter.advance(n.total, d.Usage, false)
		}
		f.model = cmp.Or(d.Model, f.model)
	default:
		if f.thread == nil {
			f.thread, f.id = turns.NewThread(f.file, "codex"), strconv.FormatInt(n.at, 36)
		}
		held := f.replay.held
		f.replay.held = nil
		for i := range held {
			f.Fold(&held[i], emit)
		}
		f.fold(&d.Record, n, emit)
	}
}

func (f *folder) beginSession(r *record.Record, n *note, emit turns.Emit) {
	symbols, from := f.file.Symbols, n.session
	id := symbols.Text(r.Session)
	if f.thread != nil {
		if id == f.id {
			return
		}
		// Straight after the session's own header, this is that of the one it copies.
		if soon := n.at-f.replay.last <= pause && n.began <= f.replay.began; soon && f.turns == 0 {
			f.replay.active = true
			return
		}
		f.endCall(emit)
		f.thread.Leave(emit)
	}
	f.rollout = rollout{
		thread: turns.NewThread(f.file, "codex"), id: id, path: from.path, provider: r.Provider,
		counter: counter{unknown: from.copied || from.linked},
		replay:  replay{active: from.copied || from.own > 0, own: from.own, began: n.began, last: n.at},
	}
	if f.thread.Scope = r.Scope; from.parent != 0 {
		parent := symbols.Text(from.parent)
		f.thread.SubAgent, f.thread.Scope.Session = true, from.parent
		f.thread.SpawnKeys = []record.Key{record.KeyOf(id), spawnKey(parent, record.KeyOf(symbols.Text(from.path))), spawnKey(parent, 1)}
	}
}

// spawnKey is what a thread's spawn_agent call offers: a sub-agent's name there, or 1 for any.
func spawnKey(thread string, name record.Key) record.Key { return record.KeyOf(thread) + name }

func (f *folder) fold(r *record.Record, n *note, emit turns.Emit) {
	switch n.event {
	case turnBegan:
		r.Start, r.Flags = n.at, record.Running
		if f.thread.Turn() != 0 && f.calls == 0 && !f.bracketed {
			r.Trace = f.thread.Turn() // its prompt came first
		} else {
			f.beginTurn(r, emit)
			r.Title = f.path
		}
		f.bracketed = true
		f.thread.Add(turns.Prompt, r, emit)
	case prompted:
		f.prompt(r, n, emit)
	case modelChosen:
		f.model = r.Model
	case replied:
		f.addItem(r, n, emit)
	case counted, recorded:
		f.count(r, n, emit)
	case turnEnded:
		f.endCall(emit)
		r.End, f.bracketed = n.at, false
		f.thread.Add(turns.End, r, emit)
	default:
		f.addTool(r, n, emit)
	}
}

func (f *folder) beginTurn(r *record.Record, emit turns.Emit) {
	f.endCall(emit)
	f.turn = turn{}
	if f.turns++; r.Trace == 0 {
		r.Trace = f.file.Symbols.Intern(f.id + "-" + strconv.Itoa(f.turns))
	}
}

func (f *folder) prompt(r *record.Record, n *note, emit turns.Emit) {
	if r.Trace = 0; f.bracketed {
		r.Trace = f.thread.Turn()
	} else {
		f.beginTurn(r, emit)
	}
	if f.titled {
		r.Title = 0
	}
	r.Start, f.titled = n.at, true
	f.thread.Add(turns.Prompt, r, emit)
}

func (f *folder) beginCall(n *note, emit turns.Emit) {
	if f.endCall(emit); f.thread.Turn() == 0 {
		root := &record.Record{Start: n.at}
		f.beginTurn(root, emit)
		f.thread.Add(turns.Prompt, root, emit)
	}
	f.calls++
	f.call = call{id: record.KeyOf(f.file.Symbols.Text(f.thread.Turn()), strconv.Itoa(f.calls)).ID(), open: true, end: n.at}
}

// emitCall adds r to the latest call.
func (f *folder) emitCall(r *record.Record, over bool, emit turns.Emit) {
	r.ID, r.Kind, r.Model, r.Provider = f.call.id, record.KindChat, f.model, f.provider
	if r.Finish, r.Flags = record.FinishNone, record.Running; over {
		r.End, r.Finish, r.Flags, r.Usage = f.call.end, f.call.finish, record.Ended, f.call.usage
	}
	f.thread.Add(turns.Call, r, emit)
}

// endCall closes the latest call, whose count may never come.
func (f *folder) endCall(emit turns.Emit) {
	if f.call.open && !f.call.counted {
		f.emitCall(new(record.Record), true, emit)
	}
	f.call.open = false
}

func (f *folder) addItem(r *record.Record, n *note, emit turns.Emit) {
	if !f.call.open {
		f.beginCall(n, emit)
	}
	f.call.end, f.call.finish = n.at, max(f.call.finish, r.Finish)
	f.emitCall(r, f.call.counted || f.bare, emit)
}

func (f *folder) count(r *record.Record, n *note, emit turns.Emit) {
	awaited := f.call.open && !f.call.counted
	if n.event == counted {
		if !f.counter.advance(n.total, r.Usage, awaited) || f.records {
			return
		}
	} else if first := !f.records; first {
		f.records, awaited = true, awaited || f.call.usage == r.Usage && f.call.id != 0
	}
	if !awaited {
		f.beginCall(n, emit)
	}
	// Some versions write the count before the items.
	f.call.open, f.call.counted, f.call.usage = !awaited && n.event == counted, true, r.Usage
	f.emitCall(r, true, emit)
}

func (f *folder) addTool(r *record.Record, n *note, emit turns.Emit) {
	step := turns.Tool
	switch name := f.file.Symbols.Text(r.Name); n.event {
	case toolCalled:
		if f.tools == nil {
			f.tools = map[record.ID]bool{}
		}
		if f.tools[r.ID], f.script = true, 0; name == "exec" || name == "wait" {
			f.script = r.ID
		} else if name == "spawn_agent" {
			r.Spawns = spawnKey(f.id, 1)
		}
	case toolEnded:
		if step = turns.Result; f.call.counted || f.bare {
			f.endCall(emit)
		}
		if r.Spawns != 0 {
			// It may be a thread's id, or a name that only this thread knows.
			f.thread.Add(step, &record.Record{ID: r.ID, Spawns: spawnKey(f.id, r.Spawns)}, emit)
		}
	case commandRan:
		if f.tools[r.ID] {
			r.Name, r.Title, r.Origin = 0, 0, record.Origin{}
		} else if r.Parent = f.script; r.Parent == 0 {
			return
		}
	}
	f.thread.Add(step, r, emit)
}
