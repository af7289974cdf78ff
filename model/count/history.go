package count

import "github.com/tracewalk/tracewalk/model/record"

// History recognises the prompts and calls that coding agents write more than once.
//
// A fork or a resumed session of Claude Code, Gemini CLI or OpenCode begins with a copy
// of the earlier conversation, not always under the same ids. One run may also have two
// logs, such as its session file and what it printed. In all of these, a call belongs to
// the turn in which it was first read.
//
// One History serves all files of a load. The zero value is ready for [History.NewThread].
type History struct {
	threads    ThreadID // the last that was given out
	prompts    map[promptKey]struct{}
	calls      map[record.Key]firstCall
	settledBy  map[record.Symbol]ThreadID // by trace, the thread that gave its sum
	summed     map[record.Key]struct{}    // the calls of settled sub-agents that are counted one by one
	unprompted map[record.Symbol]ThreadID // by session, a thread that shows its calls but not its prompts
}

// ThreadID tells apart the threads that share a [History]. A thread is one agent's
// side of a conversation, as one file gives it. Its sub-agents in that file have its id.
type ThreadID int

// Turn is where the spans of a turn go: a trace, and the span at its top.
type Turn struct {
	Trace record.Symbol
	Root  record.ID
}

// promptKey is what a copy of a prompt keeps when it gets a new id.
type promptKey struct {
	start int64
	title record.Symbol
}

// firstCall has the fields of its Turn, rather than one of those, which would add padding.
type firstCall struct {
	root  record.ID
	trace record.Symbol
	input uint32
}

// NewThread returns an id that no other thread has.
func (h *History) NewThread() ThreadID {
	if h.threads == 0 {
		h.prompts = map[promptKey]struct{}{}
		h.calls = map[record.Key]firstCall{}
		h.settledBy = map[record.Symbol]ThreadID{}
		h.summed = map[record.Key]struct{}{}
		h.unprompted = map[record.Symbol]ThreadID{}
	}
	h.threads++
	return h.threads
}

// AddPrompt remembers a prompt, and reports whether its turn may have been read already.
// That is so if a prompt with the same title had the same start, or if another thread
// has shown calls of its session without their prompts. A record without a title only
// adds to a turn, and is never a copy.
func (h *History) AddPrompt(thread ThreadID, prompt *record.Record) (mayBeCopy bool) {
	if prompt.Title == 0 {
		return false
	}
	if prompt.Start != 0 {
		key := promptKey{prompt.Start, prompt.Title}
		if _, seen := h.prompts[key]; seen {
			return true
		}
		h.prompts[key] = struct{}{}
	}
	other, found := h.unprompted[prompt.Session]
	return found && other != thread
}

// AddUnprompted remembers that a thread shows calls of a session without their prompts.
func (h *History) AddUnprompted(thread ThreadID, session record.Symbol) {
	if session != 0 {
		h.unprompted[session] = thread
	}
}

// AddCall remembers the turn of a call that is no copy.
func (h *History) AddCall(call *record.Record, turn Turn) {
	if call.Call != 0 {
		h.calls[call.Call] = firstCall{root: turn.Root, trace: turn.Trace, input: call.Usage.Input}
	}
}

// EarlierTurn returns the turn in which a call has been read before, if there is one.
// The provider's id must be the same, and so must the input, since some local servers
// use an id again.
func (h *History) EarlierTurn(call *record.Record) (Turn, bool) {
	first, found := h.calls[call.Call]
	if !found || !InputsAgree(first.input, call.Usage.Input) {
		return Turn{}, false
	}
	return Turn{Trace: first.trace, Root: first.root}, true
}

// Settle remembers that a thread has given the true sum of a turn's tokens, though
// perhaps not call by call.
func (h *History) Settle(thread ThreadID, turn Turn) { h.settledBy[turn.Trace] = thread }

// SettleSubAgent is Settle for the trace of a sub-agent, of which some calls are counted one by one.
func (h *History) SettleSubAgent(thread ThreadID, trace record.Symbol, calls []*record.Record) {
	h.settledBy[trace] = thread
	for _, call := range calls {
		h.summed[call.Call] = struct{}{}
	}
}

// IsOnlyInSum reports whether a call of a settled sub-agent is not counted by itself.
func (h *History) IsOnlyInSum(call *record.Record) bool {
	_, found := h.summed[call.Call]
	return !found
}

// SettledByOther reports whether another thread has settled a turn. What this thread
// says of the turn's calls would then count twice.
func (h *History) SettledByOther(thread ThreadID, turn Turn) bool {
	other, found := h.settledBy[turn.Trace]
	return found && other != thread
}
