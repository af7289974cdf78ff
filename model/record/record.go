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
	// Spawns and SpawnedBy put a sub-agent's whole trace under the span that started
	// it. That span gives a key in Spawns, and any record of the sub-agent gives the
	// same key in SpawnedBy. If the sub-agent's records give several keys, the first
	// one that some span has in Spawns is used.
	Spawns, SpawnedBy Key

	Origin Origin
	// IDIsChecked says that a reducer or a counting rule has made sure that only the parts of one
	// span have this Trace and ID. The store then merges them even if they differ.
	IDIsChecked bool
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
	Doubts              Symbol // lines for ParseDoubts; see AddDoubt
	Kind                Kind
	Finish              Finish
	Flags               Flags
}

// Scope says whose work a span is. A span takes what it lacks from the nearest
// ancestor that has it.
type Scope struct {
	Agent, Run, Session, Project, User Symbol
}

// Origin is where a record can be read again: the Index-th record of a Block of
// input. Blocks are numbered from 1, so the zero Origin is "nowhere".
type Origin struct {
	File  uint32 // distinct for each reading of a file from its start
	Block uint32
	Index uint32
}
