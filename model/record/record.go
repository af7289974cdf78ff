package record

// Record is what a reader knows about one span. Records with the same Trace
// and ID merge into one span, in any order, so a reader may send a span in
// parts or send it again.
type Record struct {
	Trace      Symbol
	ID, Parent ID
	Start, End int64 // Unix nanoseconds; 0 is unknown
	Labels
	Scope
	Usage    Usage
	Measures Measures
	Cost     float64 // dollars written in the record itself

	// Call is the provider's id of a model call. Spans of different traces that
	// share it, and agree in input and time, count once.
	Call Key
	// Spawns and SpawnedBy hang a sub-agent's whole trace under the span that
	// started it: that span gives a key in Spawns, and any record of the
	// sub-agent gives the same in SpawnedBy. Further records may give further
	// keys; the sub-agent's first key that some span offers wins.
	Spawns, SpawnedBy Key

	Origin Origin
}

// Labels describe a span itself. Spans tend to share them, so they are stored once.
type Labels struct {
	Name Symbol
	// Title is the user's own text in one line, such as a turn's prompt or a
	// tool's command. It shows on screen but is never safe to pass on.
	Title               Symbol
	Model, RequestModel Symbol
	Provider, Address   Symbol
	Tool, Service       Symbol
	FinishWord          Symbol // the provider's own word for Finish
	ErrorType           Symbol
	Kind                Kind
	Finish              Finish
	Flags               Flags
}

// Scope says whose work a span is. A span takes what it lacks from the nearest
// ancestor that has it.
type Scope struct {
	Agent, Run, Session, Project, User Symbol
}

// Flags are the yes-or-no facts of a record.
type Flags uint16

// The flags of a record.
const (
	// Failed marks a span that itself says it failed.
	Failed Flags = 1 << iota
	// Running marks a span that has begun in a format that records ends. A copy
	// with an end clears it.
	Running
	// Tripped marks a guardrail that fired.
	Tripped
	// DurationOnly marks a record with no clock time: End holds its duration.
	DurationOnly
	// Anonymous marks a record whose ID is a hash of its content. An identical one
	// in the same file is another span. With no parent, it is a step under the root.
	Anonymous
	// Row marks a line of a token ledger, to be matched with the span that spent it.
	Row
	// Echo marks a second report of a call, such as a log event. It fills in the span
	// that shares its Call key, and stands as the call itself if there is none.
	Echo
	// Attachment marks a log or event that belongs to the span with its ID, or to
	// the trace if that is zero. It only fills in what the span lacks.
	Attachment
	// Elastic marks a span that lasts until its last child ends, such as a turn.
	Elastic
	// Synthetic marks a span that a reader made up to group others. It is elastic,
	// and is not counted.
	Synthetic
	// Shared marks the server's half of a request whose client has the same id. Its ID
	// is the ServerSideID of that id. It goes under the client, and takes its children.
	Shared
	// Repeat marks a span whose call is known to be counted at another span.
	Repeat
	// Ended marks a copy that says that a running span is over, but not since when.
	Ended
	// Inlined marks a sub-agent's span that a copy has put in its starter's trace.
	Inlined
	// Logged marks a log line with a call's counts. Its ID may be that of the span around the call.
	Logged
	// Placed marks an anonymous record that is no step, but hangs where its trace does.
	Placed
)

// Has reports whether any of flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// Origin is where a record can be read again: the Index-th record of a Block of
// input. Blocks are numbered from 1, so the zero Origin is "nowhere".
type Origin struct {
	File  uint32 // distinct for each reading of a file from its start
	Block uint32
	Index uint32
}

// fillFrom takes what l lacks from other. Flags stay as they are.
func (l *Labels) fillFrom(other *Labels) {
	supply(&l.Name, other.Name)
	supply(&l.Title, other.Title)
	supply(&l.Model, other.Model)
	supply(&l.RequestModel, other.RequestModel)
	supply(&l.Provider, other.Provider)
	supply(&l.Address, other.Address)
	supply(&l.Tool, other.Tool)
	supply(&l.Service, other.Service)
	supply(&l.ErrorType, other.ErrorType)
	supply(&l.Kind, other.Kind)
	if l.Finish == FinishNone {
		l.Finish, l.FinishWord = other.Finish, other.FinishWord
	}
}

// FillFrom takes what s lacks from other.
func (s *Scope) FillFrom(other *Scope) {
	supply(&s.Agent, other.Agent)
	supply(&s.Run, other.Run)
	supply(&s.Session, other.Session)
	supply(&s.Project, other.Project)
	supply(&s.User, other.User)
}
