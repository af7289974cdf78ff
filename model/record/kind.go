package record

import "slices"

// Kind is the part that a span plays in an agent's work.
type Kind uint8

// The kinds of span. KindNone is a step that says nothing about itself.
const (
	KindNone Kind = iota
	KindChat
	KindEmbedding
	KindTool
	KindAgent
	KindWorkflow
	KindRetrieval
	KindGuardrail
	KindHandoff
	KindTurn
	KindEvent
)

var kindNames = [...]string{
	"span", "chat", "embedding", "tool", "agent", "workflow", "retrieval", "guardrail", "handoff", "turn", "event",
}

func (k Kind) String() string { return kindNames[k] }

// IsCall reports whether a span of this kind is a call to a model.
func (k Kind) IsCall() bool { return k == KindChat || k == KindEmbedding }

// KindNames lists the name of each Kind, in order.
func KindNames() []string { return kindNames[:] }

// KindNamed returns the Kind with a name, or KindNone.
func KindNamed(name string) Kind { return Kind(max(slices.Index(kindNames[:], name), 0)) }

// Finish is why a model stopped, whatever its provider calls that.
type Finish uint8

// The finish reasons, in rising order of concern. FinishNone means unknown.
const (
	FinishNone Finish = iota
	FinishOther
	FinishStop
	FinishToolCall
	FinishError
	FinishLength
	FinishFiltered
)

var finishNames = [...]string{"", "other", "stop", "tool_call", "error", "length", "filtered"}

func (f Finish) String() string { return finishNames[f] }

// FinishNames lists the name of each Finish, in order.
func FinishNames() []string { return finishNames[:] }

// FinishNamed returns the Finish with a name, or FinishNone.
func FinishNamed(name string) Finish { return Finish(max(slices.Index(finishNames[:], name), 0)) }
