package field

// Meaning is what an attribute says about its span.
type Meaning uint8

// The meanings. Their order matters, but only to the methods below: put a new one
// beside those that it is like.
const (
	None Meaning = iota

	TraceID
	SpanID
	RecordID // a bare "id", which is a span's only in the right company
	ParentID
	RequestID
	ParentRun
	Name
	LooseKind // a bare "type" or "kind"
	Start
	End
	Timestamp
	Duration
	Status
	Level
	Message

	Error // a bare "error", which fails a span only in some formats
	Success
	ErrorType
	ExceptionType // names a failure, but does not by itself fail the span
	Tripped
	Kind
	Title
	Seal // of a span that tracewalk wrote; the attributes after it are only shown
	Run
	Session
	Project
	User
	Agent
	Tool
	Service
	Model
	RequestModel
	Provider
	Address
	CallID
	Finish
	InputTokens
	OutputTokens
	TotalTokens
	CacheRead
	CacheWrite
	CacheWriteHour
	Reasoning
	Cost
	InputCost
	OutputCost
	Measured // a row of the table of measures, which Field.Measure names

	ErrorMessage
	Input
	Output
	Instructions
	ToolArguments
	ToolResult
	Documents
	Private // an email, an address or a secret

	// Meanings is the number of meanings.
	Meanings
)

// IsEnvelope reports whether formats with an envelope give this meaning there, so
// that only a flat record takes it from a key.
func (m Meaning) IsEnvelope() bool { return m >= TraceID && m <= Message }

// IsStored reports whether the store keeps this meaning. The rest is read on demand.
func (m Meaning) IsStored() bool { return m >= TraceID && m < ErrorMessage }

// IsCount reports whether this meaning is a number of tokens.
func (m Meaning) IsCount() bool { return m >= InputTokens && m <= Reasoning }

// IsWholeCount reports whether this meaning is a count that is no part of input or output.
func (m Meaning) IsWholeCount() bool { return m >= InputTokens && m <= TotalTokens }

// IsCost reports whether this meaning is dollars.
func (m Meaning) IsCost() bool { return m >= Cost && m <= OutputCost }

// IsMoment reports whether this meaning is a time on the clock.
func (m Meaning) IsMoment() bool { return m >= Start && m <= Timestamp }

// IsAmount reports whether this meaning is a cost, a length of time or a measure.
func (m Meaning) IsAmount() bool { return m == Duration || m.IsCost() || m == Measured }

// IsOutcome reports whether this meaning can say how a span went.
func (m Meaning) IsOutcome() bool { return m >= Status && m <= Tripped }

// IsScope reports whether this meaning says whose work a span and those below it are.
func (m Meaning) IsScope() bool { return m >= Run && m <= Agent }

// IsFact reports whether this meaning is stored, and says what a span is or spent
// rather than where it stands or how it went.
func (m Meaning) IsFact() bool { return m >= Kind && m.IsStored() }

// IsContent reports whether this meaning is hidden until the user asks for it.
func (m Meaning) IsContent() bool { return m >= Input }
