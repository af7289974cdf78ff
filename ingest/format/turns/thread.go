package turns

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// Emit hands a record to the store.
type Emit = func(*record.Record)

// Thread is one agent's side of a conversation, read in order.
//
// Logs repeat history. A call that was read before goes to the turn in which it was first
// read, and a prompt that may be a copy begins a turn only once a new call follows it.
type Thread struct {
	// Scope is given to each turn and call.
	Scope record.Scope
	// SubAgent makes each turn a sub-agent's. Its root goes under the tool whose Spawns
	// is one of the SpawnKeys.
	SubAgent  bool
	SpawnKeys []record.Key

	symbols *record.Symbols
	service record.Symbol
	history *count.History // shared by all threads of the load
	id      count.ThreadID

	name      record.Symbol  // what this log calls the turn under way
	turn      count.Turn     // where its spans go; zero until its root has been emitted
	tentative *record.Record // its prompt, while that waits for a new call
	clock     int64          // the time of the last thing that a call could answer

	call        record.ID  // the turn's latest call
	callTurn    count.Turn // where that call and its tools go
	callWasRead bool       // it was read before, here or in another log
	callIsCopy  bool       // the call was first read in another turn

	pending pendingSpans
}

// NewThread returns a thread of a file that the program named service wrote.
func NewThread(file reader.File, service string) *Thread {
	history := reader.Shared[count.History](file)
	return &Thread{
		symbols: file.Symbols,
		service: file.Symbols.Intern(service),
		history: history,
		id:      history.NewThread(),
	}
}

// NewSubAgent returns the thread of a sub-agent in the same file.
func (t *Thread) NewSubAgent() *Thread {
	return &Thread{SubAgent: true, symbols: t.symbols, service: t.service, history: t.history, id: t.id}
}

// Turn returns the name of the turn under way, or 0.
func (t *Thread) Turn() record.Symbol { return t.name }

// LastCallIsCopy reports whether the turn's latest call was first read in another turn.
func (t *Thread) LastCallIsCopy() bool { return t.callIsCopy }

// Add gives a step its trace and parent, and emits it. It changes r.
func (t *Thread) Add(step Step, r *record.Record, emit Emit) {
	switch step {
	case Prompt, TentativePrompt:
		t.addPrompt(r, step == TentativePrompt, emit)
	case Call:
		t.addCall(r, emit)
	case Tool:
		t.addTool(r, emit)
	case Result:
		t.addResult(r, emit)
	case Remark:
		t.addToRoot(r, emit)
	case End:
		t.addEnd(r, emit)
	}
}

// Settle says that the turn's tokens add up to its true total, though perhaps not call
// by call. What other logs say of its calls is then left out.
func (t *Thread) Settle() { t.history.Settle(t.id, t.turn) }

// SettleSubAgent is Settle for the trace of a sub-agent. Calls are those that are counted one by one.
func (t *Thread) SettleSubAgent(trace record.Symbol, calls []*record.Record) {
	t.history.SettleSubAgent(t.id, trace, calls)
}

// Leave ends the turn, so that the next call begins one even without a prompt.
func (t *Thread) Leave(emit Emit) {
	t.pending.endAll(0, emit)
	t.pending.keepOnly(t.turn)
	t.name = 0
	t.turn = count.Turn{}
	t.tentative = nil
	t.clock = 0
	t.call = 0
	t.callIsCopy = false
}

// hasRoot reports whether the turn under way has a root span.
func (t *Thread) hasRoot() bool { return t.turn.Trace != 0 }

func (t *Thread) addToRoot(r *record.Record, emit Emit) {
	if t.hasRoot() {
		r.Trace = t.turn.Trace
		r.ID = t.turn.Root
		emit(r)
	}
}

func (t *Thread) addEnd(r *record.Record, emit Emit) {
	r.Flags |= record.Ended // a turn lasts until its last child ends, so its times cannot say this
	if !r.Flags.Has(record.DurationOnly) {
		t.pending.endAll(r.End, emit)
		t.addToRoot(r, emit)
		return
	}
	// With only a duration, the last time that the log gives stands for the end.
	t.pending.endAll(0, emit)
	if duration := r.End; t.clock > duration {
		r.Start = t.clock - duration
		r.End = t.clock
		r.Flags &^= record.DurationOnly
		r.Flags |= record.CoversChildren
	}
	t.addToRoot(r, emit)
}
