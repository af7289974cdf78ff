package record

// Flags are the yes-or-no facts of a record. A new flag needs a constant here and a
// word in flagWords. Flags are part of Labels, so they cost a span nothing.
type Flags uint64

// The flags of a record. Made-up ids depend on their values, so add a new one at the end.
const (
	// Failed marks a span that itself says it failed.
	Failed Flags = 1 << iota
	// Running marks a span that has begun, in a format that records ends. A copy of the
	// span that has an end clears it.
	Running
	// Tripped marks a guardrail that fired.
	Tripped
	// DurationOnly marks a record with no clock time. Its End holds its duration.
	DurationOnly
	// Anonymous marks a record that came with no id, so that its ID is a hash of its
	// content. An identical record in the same file is another span. If it has no
	// parent, it goes under the root of its trace.
	Anonymous
	// LedgerRow marks a line of a token ledger, such as a CSV. It is matched with the span
	// that spent its tokens, if there is one.
	LedgerRow
	// SecondReport marks a second report of a call, such as a log event. It fills in the span
	// that shares its Call key. If there is no such span, it stands for the call itself.
	SecondReport
	// Attachment marks a log line or an event that belongs to the span with its ID, or to
	// the whole trace if that is zero. It only fills in what the span lacks.
	Attachment
	// CoversChildren marks a span that lasts until its last child ends, such as a turn.
	CoversChildren
	// Synthetic marks a span that a format made up to group others. It lasts until its
	// last child ends, and is not counted as a span.
	Synthetic
	// ZipkinServerSide marks the server's side of a request whose client has the same span id, as
	// in Zipkin. Its ID is the ServerSideID of that id. It goes under the client's span,
	// and takes that span's children.
	ZipkinServerSide
	// CountedElsewhere marks a span whose call is known to be counted at another span.
	CountedElsewhere
	// Ended marks a copy which says that a running span is over, without saying when.
	Ended
	// InlinedSubAgent marks a sub-agent's span that a redacted copy has put in the trace that
	// started the sub-agent.
	InlinedSubAgent
	// LoggedCall marks a log line with a call's counts. Its ID may be that of the span around
	// the call, which other such lines share.
	LoggedCall
	// OwnRoot marks a record that has no id but names a parent run. It becomes a root of
	// its trace, not a child of the made-up root.
	OwnRoot
	// MCP marks a span of an MCP client or server, which may repeat the tool call above it.
	MCP
	// NoCacheRead marks a call whose count of tokens read from a cache is recorded, and is zero.
	NoCacheRead
	// Summed marks a row that adds up an unknown number of requests, none of them long.
	Summed
	// StandsForDropped marks a made-up span in the place of some that were dropped to save memory.
	StandsForDropped
	// HasLoggedCalls marks a span whose log lines have become calls below it.
	HasLoggedCalls
	// KeyedByCounts marks a call whose Call key is made from its counts, for want of an id. It
	// pairs a span with a log of it, and nothing else.
	KeyedByCounts
	// Proxied marks a call that tracewalk's own proxy saw. It is no copy of another such
	// call, and a program's own span of it is counted here.
	Proxied
	// HashesText marks a record with a made-up ID or Call that is a hash of text which may be
	// private. It is the ID if the record is Anonymous, and otherwise the Call.
	HashesText
	// KeyedID marks a span of a redacted copy whose id, or that of its parent or its trace, is
	// not the one that its original has.
	KeyedID
	// Advice marks a call to an advisor, which the provider made on behalf of another call.
	Advice
	// Archived marks a span of the archive, which may stand beside the log that it was made from.
	Archived
	// HashedID marks a span that is not Anonymous, but whose ID is a hash of text which may be private.
	HashedID
	// HashedTrace says the same of the id of the span's trace.
	HashedTrace

	// flagsEnd is the first bit that no flag uses.
	flagsEnd
)

// flagWords spell the flags in a seal, in the order of their bits. Recordings and redacted
// copies store these words, so none may ever change.
var flagWords = [...]string{
	"failed", "running", "tripped", "timeless", "anonymous", "row", "echo", "attachment",
	"elastic", "synthetic", "shared", "repeat", "ended", "inlined", "logged", "placed", "mcp", "nocache",
	"summed", "dropped", "haslogged", "bycounts",
	"proxied", "hashed", "keyed", "advice", "archived", "hashedid", "hashedtrace",
}

// This fails to compile unless there is exactly one word for each flag.
var _ = [1]struct{}{}[flagsEnd-1<<len(flagWords)]

// Has reports whether any of flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }
