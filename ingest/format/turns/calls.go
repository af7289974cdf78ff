package turns

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

var callsOnlyInSum = record.Doubt{
	Kind:    record.Incomplete,
	Figures: record.OnCount,
	Text:    "{sub-agent has|sub-agents have} calls that count only within a stream's unlogged usage, so the count of calls may be too low; name the stream last",
}

// addCall emits a model call, or a further part of the latest one.
func (t *Thread) addCall(call *record.Record, emit Emit) {
	if call.ID != t.call {
		t.beginCall(call, emit)
	}
	if t.history.SettledByOther(t.id, t.callTurn) {
		t.clock = max(t.clock, call.End)
		if t.SubAgent && t.history.IsOnlyInSum(call) {
			doubted := new(record.Record)
			doubted.AddDoubt(t.symbols, callsOnlyInSum)
			t.addToRoot(doubted, emit)
		}
		return
	}
	switch {
	case t.callIsCopy:
		// A copy's times may be those of the copying, so the original's stand.
		call.Start = 0
		call.End = 0
		call.Flags &^= record.Running
		call.Flags |= record.Ended
	case !t.callWasRead: // or else it stays with the session in which it was first read
		call.FillFrom(&t.Scope)
	}
	t.emitChild(call, t.callTurn, emit)
}

// beginCall makes a call the latest, and decides which turn it belongs to.
func (t *Thread) beginCall(call *record.Record, emit Emit) {
	t.call = call.ID
	earlier, found := t.history.EarlierTurn(call)
	t.callWasRead = found
	if found {
		if !t.hasRoot() {
			t.continueTurn(earlier, emit)
		}
		t.callTurn = earlier
		t.callIsCopy = earlier.Trace != t.name
		return
	}
	// Most logs give only a call's end. It began when its prompt or the last result was ready.
	if call.Start == 0 && (call.End == 0 || t.clock <= call.End) {
		call.Start = t.clock
	}
	t.ensureRoot(call, emit)
	t.callTurn = t.turn
	t.callIsCopy = false
	// A sub-agent may begin with a copy of its parent's calls, which must stay the parent's.
	if !t.SubAgent {
		t.history.AddCall(call, t.turn)
	}
}

// addTool emits a tool in the turn of the call that asked for it.
func (t *Thread) addTool(tool *record.Record, emit Emit) {
	if t.call == 0 {
		t.ensureRoot(tool, emit)
	}
	t.emitChild(tool, t.callTurn, emit)
}

// addResult emits a result in the turn where its tool began, which may be over by now.
func (t *Thread) addResult(result *record.Record, emit Emit) {
	if turn, found := t.pending.turnOf(result.ID); found {
		t.emitChild(result, turn, emit)
	} else {
		t.addTool(result, emit)
	}
}

// emitChild emits a span of a turn. Unless it has a parent, it goes under the root.
func (t *Thread) emitChild(r *record.Record, turn count.Turn, emit Emit) {
	r.Trace = turn.Trace
	r.Service = t.service
	r.Parent = cmp.Or(r.Parent, turn.Root)
	t.clock = max(t.clock, r.End)
	if r.Flags.Has(record.Failed) {
		t.excuseRefusal(r)
	}
	t.pending.update(r, turn)
	emit(r)
}

// excuseRefusal takes back the failure of a tool whose plan or question the user turned down.
// Logs write that as they do a refused permission, and only the tool's name tells them apart.
func (t *Thread) excuseRefusal(failed *record.Record) {
	tool := cmp.Or(failed.Name, t.pending.nameOf(failed.ID))
	if t.symbols.Text(failed.ErrorType) != Denied || !record.AsksUser(t.symbols.Text(tool)) {
		return
	}
	failed.Flags &^= record.Failed
	failed.ErrorType = 0
	failed.Finish = record.FinishOther
	failed.FinishWord = t.symbols.Intern("declined")
}
