package turns

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// addPrompt begins the turn that a prompt names, or adds to it if it is under way.
func (t *Thread) addPrompt(prompt *record.Record, tentative bool, emit Emit) {
	if prompt.Trace != t.name {
		t.Leave(emit)
	}
	t.name = prompt.Trace
	t.clock = cmp.Or(prompt.Start, t.clock)
	prompt.FillFrom(&t.Scope)
	mayBeCopy := !t.SubAgent && t.history.AddPrompt(t.id, prompt)
	if (tentative || mayBeCopy) && !t.hasRoot() {
		t.tentative = new(*prompt)
		return
	}
	t.emitRoot(prompt, emit)
}

// emitRoot emits a prompt as the root span of the turn, or as a further part of it.
func (t *Thread) emitRoot(root *record.Record, emit Emit) {
	if !t.hasRoot() {
		t.turn = count.Turn{Trace: root.Trace, Root: t.symbols.ID(t.symbols.Text(root.Trace))}
		t.callTurn = t.turn
	}
	t.tentative = nil
	root.Trace = t.turn.Trace
	root.ID = t.turn.Root
	root.Service = t.service
	root.Kind = record.KindTurn
	if t.SubAgent {
		root.Kind = record.KindAgent
	}
	if root.Start != 0 {
		root.Flags |= record.CoversChildren
	}
	if root.Flags.Has(record.Running) {
		t.pending.add(root, t.turn)
	}
	if len(t.SpawnKeys) == 0 {
		emit(root)
		return
	}
	// A record has room for one key, so it is emitted once for each. Only the first has the details.
	for _, key := range t.SpawnKeys {
		root.SpawnedBy = key
		emit(root)
		root.Origin = record.Origin{}
	}
}

// ensureRoot makes sure that there is a turn for a new call or tool. It confirms a
// tentative prompt. If there is no prompt at all, the turn is named after the step.
func (t *Thread) ensureRoot(step *record.Record, emit Emit) {
	if t.tentative != nil {
		t.emitRoot(t.tentative, emit)
		return
	}
	if t.hasRoot() {
		return
	}
	if !t.SubAgent {
		t.history.AddUnprompted(t.id, t.Scope.Session)
	}
	t.name = cmp.Or(step.Trace, t.symbols.Intern("turn-"+t.symbols.IDText(step.ID)))
	t.emitRoot(&record.Record{Trace: t.name, Start: cmp.Or(step.Start, step.End), Scope: t.Scope}, emit)
}

// continueTurn makes a turn that was read before the one under way. A tentative prompt
// only fills in what that turn's root lacks.
func (t *Thread) continueTurn(earlier count.Turn, emit Emit) {
	if prompt := t.tentative; prompt != nil {
		prompt.Trace = earlier.Trace
		prompt.ID = earlier.Root
		prompt.Flags = record.Attachment
		emit(prompt)
	}
	t.turn = earlier
	t.tentative = nil
}
