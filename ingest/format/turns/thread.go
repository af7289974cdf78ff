package turns

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// Emit hands a record to the store.
type Emit = func(*record.Record)

// Thread is one agent's side of a conversation, read in order.
//
// Forks, resumed sessions and second logs of one run repeat history, not always under
// the same ids. So a call stays in the turn where any thread first saw it, and a prompt
// that has been seen before only makes a turn once a new call follows it.
type Thread struct {
	// Scope is given to each turn and call.
	Scope record.Scope
	// Sub makes each turn a sub-agent's, which hangs under the tool that offers one of Seeks.
	Sub   bool
	Seeks []record.Key

	symbols *record.Symbols
	service record.Symbol
	seen    *history

	named   record.Symbol  // the turn as the log names it
	turn    place          // where its spans go
	waiting *record.Record // its prompt, while that is tentative
	clock   int64          // the time of the last thing that a call could answer

	call     record.ID
	callTurn place
	copied   bool // the call is one that another turn has
	open     []openSpan
	scratch  record.Record
}

// place is a turn's trace and root span.
type place struct {
	trace record.Symbol
	root  record.ID
}

type openSpan struct {
	id      record.ID
	turn    place
	running bool
}

// maxOpen is how many spans a thread waits for the end of.
const maxOpen = 1024

// history is what all files of a reading have shown.
type history struct {
	prompts    map[promptKey]struct{}
	calls      map[record.Key]knownCall
	settled    map[record.Symbol]*Thread // by trace: who has given all of its tokens
	unprompted map[record.Symbol]*Thread // by session: who has shown calls without their prompt
}

type promptKey struct {
	at    int64
	title record.Symbol
}

type knownCall struct {
	root  record.ID
	trace record.Symbol
	input uint32
}

// NewThread returns a thread of a file that the program named service wrote.
func NewThread(file reader.File, service string) *Thread {
	seen := reader.Shared[history](file)
	if seen.calls == nil {
		*seen = history{map[promptKey]struct{}{}, map[record.Key]knownCall{}, map[record.Symbol]*Thread{}, map[record.Symbol]*Thread{}}
	}
	return &Thread{symbols: file.Symbols, service: file.Symbols.Intern(service), seen: seen}
}

// Turn returns the name of the turn under way, or 0.
func (t *Thread) Turn() record.Symbol { return t.named }

// LastCall returns the ID of the turn's latest call, and whether another log has it too.
func (t *Thread) LastCall() (id record.ID, copied bool) { return t.call, t.copied }

// Fold emits a step, in its place. It changes r.
func (t *Thread) Fold(step Step, r *record.Record, emit Emit) {
	switch step {
	case Prompt, TentativePrompt:
		t.begin(r, step == TentativePrompt, emit)
	case Call:
		t.addCall(r, emit)
	case Tool:
		if t.call == 0 {
			t.require(r, emit)
		}
		t.add(r, t.callTurn, emit)
	case Result:
		t.addResult(r, emit)
	case Remark, End:
		if step == End && r.Flags.Has(record.DurationOnly) {
			// With only a duration, the last time that the log gives stands for the end.
			if t.stop(0, emit); t.clock > r.End {
				r.Start, r.End, r.Flags = t.clock-r.End, t.clock, r.Flags&^record.DurationOnly|record.Elastic
			}
		} else if step == End {
			t.stop(r.End, emit)
		}
		if t.turn.trace != 0 {
			r.Trace, r.ID = t.turn.trace, t.turn.root
			emit(r)
		}
	}
}

// Settle says that the turn's tokens add up to its true total, though perhaps not call
// by call. What other logs say of its calls would then count twice.
func (t *Thread) Settle() { t.seen.settled[t.turn.trace] = t }

// Leave ends the turn, so that the next call begins one even without a prompt.
func (t *Thread) Leave(emit Emit) {
	t.stop(0, emit)
	t.open = slices.DeleteFunc(t.open, func(span openSpan) bool { return span.turn != t.turn })
	t.named, t.turn, t.waiting, t.call, t.copied, t.clock = 0, place{}, nil, 0, false, 0
}

func (t *Thread) begin(r *record.Record, tentative bool, emit Emit) {
	if r.Trace != t.named {
		t.Leave(emit)
	}
	t.named, t.clock = r.Trace, cmp.Or(r.Start, t.clock)
	r.FillFrom(&t.Scope)
	if key := (promptKey{r.Start, r.Title}); !t.Sub && key.at != 0 && key.title != 0 {
		_, repeated := t.seen.prompts[key]
		t.seen.prompts[key], tentative = struct{}{}, tentative || repeated
	}
	if other := t.seen.unprompted[r.Session]; other != nil && other != t && !t.Sub && r.Title != 0 {
		tentative = true
	}
	if tentative && t.turn.trace == 0 {
		t.waiting = new(*r)
		return
	}
	t.show(r, emit)
}

// show emits a turn's root.
func (t *Thread) show(r *record.Record, emit Emit) {
	if t.turn.trace == 0 {
		t.turn = place{r.Trace, t.symbols.ID(t.symbols.Text(r.Trace))}
		t.callTurn = t.turn
	}
	r.Trace, r.ID, r.Service, r.Kind = t.turn.trace, t.turn.root, t.service, record.KindAgent
	if !t.Sub {
		r.Kind = record.KindTurn
	}
	if r.Start != 0 {
		r.Flags |= record.Elastic
	}
	if t.waiting = nil; r.Flags.Has(record.Running) {
		t.await(r.ID, t.turn)
	}
	for _, key := range t.Seeks {
		r.SpawnedBy = key
		emit(r)
		r.Origin = record.Origin{}
	}
	if len(t.Seeks) == 0 {
		emit(r)
	}
}

// require makes sure that there is a turn for r. One without a prompt is named after r.
func (t *Thread) require(r *record.Record, emit Emit) {
	switch {
	case t.waiting != nil:
		t.show(t.waiting, emit)
	case t.turn.trace == 0:
		if !t.Sub && t.Scope.Session != 0 {
			t.seen.unprompted[t.Scope.Session] = t
		}
		t.named = cmp.Or(r.Trace, t.symbols.Intern("turn-"+t.symbols.IDText(r.ID)))
		t.show(&record.Record{Trace: t.named, Start: cmp.Or(r.Start, r.End), Scope: t.Scope}, emit)
	}
}

func (t *Thread) addCall(r *record.Record, emit Emit) {
	if r.ID != t.call {
		t.enterCall(r, emit)
	}
	if owner := t.seen.settled[t.callTurn.trace]; owner != nil && owner != t {
		t.clock = max(t.clock, r.End)
		return
	}
	if t.copied {
		r.Start, r.End, r.Flags = 0, 0, r.Flags&^record.Running|record.Ended
	} else {
		r.FillFrom(&t.Scope)
	}
	t.add(r, t.callTurn, emit)
}

func (t *Thread) enterCall(r *record.Record, emit Emit) {
	known, repeated := t.seen.calls[r.Call]
	repeated = repeated && (known.input == r.Usage.Input || known.input == 0 || r.Usage.Input == 0)
	if repeated {
		home := place{known.trace, known.root}
		if t.turn.trace == 0 {
			t.join(home, emit)
		}
		t.call, t.callTurn, t.copied = r.ID, home, home.trace != t.named
		return
	}
	if r.Start == 0 && (t.clock <= r.End || r.End == 0) {
		r.Start = t.clock
	}
	t.require(r, emit)
	t.call, t.callTurn, t.copied = r.ID, t.turn, false
	// A side thread may replay its parent, which must keep its own calls.
	if r.Call != 0 && !t.Sub {
		t.seen.calls[r.Call] = knownCall{t.turn.root, t.turn.trace, r.Usage.Input}
	}
}

// join continues a turn that was read before. The prompt only fills in what that lacks.
func (t *Thread) join(home place, emit Emit) {
	if prompt := t.waiting; prompt != nil {
		prompt.Trace, prompt.ID, prompt.Flags = home.trace, home.root, record.Attachment
		emit(prompt)
	}
	t.turn, t.waiting = home, nil
}

func (t *Thread) addResult(r *record.Record, emit Emit) {
	if i := t.find(r.ID); i >= 0 {
		t.add(r, t.open[i].turn, emit)
	} else {
		t.Fold(Tool, r, emit)
	}
}

func (t *Thread) find(id record.ID) int {
	for i := len(t.open) - 1; i >= 0; i-- {
		if t.open[i].id == id {
			return i
		}
	}
	return -1
}

// add emits a span of a turn, and keeps track of whether it is running.
func (t *Thread) add(r *record.Record, turn place, emit Emit) {
	r.Trace, r.Parent = turn.trace, cmp.Or(r.Parent, turn.root)
	t.clock = max(t.clock, r.End)
	switch i, over := t.find(r.ID), r.End != 0 || r.Flags.Has(record.Ended); {
	case i >= 0 && (over || t.open[i].turn != turn):
		t.open = slices.Delete(t.open, i, i+1)
		if !over {
			t.await(r.ID, turn) // some servers number the tools of each turn afresh
		}
	case i < 0 && !over && r.Flags.Has(record.Running):
		t.await(r.ID, turn)
	}
	emit(r)
}

func (t *Thread) await(id record.ID, turn place) {
	t.open = append(t.open[max(len(t.open)-maxOpen, 0):], openSpan{id, turn, true})
}

// stop ends whatever is still running, at a time that may be unknown. A late result
// still finds its tool.
func (t *Thread) stop(at int64, emit Emit) {
	for i := range t.open {
		if span := &t.open[i]; span.running {
			span.running = false
			t.scratch = record.Record{Trace: span.turn.trace, ID: span.id, End: at, Labels: record.Labels{Flags: record.Ended}}
			emit(&t.scratch)
		}
	}
}
