package field

// Meaning is what an attribute says about its span. A new count, length of time or
// billing fact needs no Meaning of its own: see Measure.
type Meaning uint8

// The meanings. Each also needs a row in traitsOfMeaning.
const (
	None Meaning = iota

	TraceID
	SpanID
	RecordID // a bare "id", which is a span's only if other keys say so
	ParentID
	RequestID
	ParentRun
	Name
	LooseKind // a bare "type" or "kind", which any other sign of the kind overrides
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
	Seal // marks a span that tracewalk wrote; the attributes after it are only shown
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
	UpstreamCost // what the provider behind a gateway charged
	Measured     // a row of the table of measures, which Field.Measure names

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

// meaningTraits is a set of the groups that a meaning belongs to. The methods of
// Meaning say what each group is.
type meaningTraits uint16

const (
	stored meaningTraits = 1 << iota
	envelope
	moment
	amount
	outcome
	fact
	scope
	count
	wholeCount
	cost
	content
)

// traitsOfMeaning has room for any Meaning, so that a look-up needs no bounds check.
var traitsOfMeaning = [256]meaningTraits{
	TraceID:   stored | envelope,
	SpanID:    stored | envelope,
	RecordID:  stored | envelope,
	ParentID:  stored | envelope,
	RequestID: stored | envelope,
	ParentRun: stored | envelope,
	Name:      stored | envelope,
	LooseKind: stored | envelope,
	Start:     stored | envelope | moment,
	End:       stored | envelope | moment,
	Timestamp: stored | envelope | moment,
	Duration:  stored | envelope | amount,
	Status:    stored | envelope | outcome,
	Level:     stored | envelope | outcome,
	Message:   stored | envelope | outcome,

	Error:         stored | outcome,
	Success:       stored | outcome,
	ErrorType:     stored | outcome,
	ExceptionType: stored | outcome,
	Tripped:       stored | outcome,

	Kind:         stored | fact,
	Title:        stored | fact,
	Seal:         stored | fact,
	Run:          stored | fact | scope,
	Session:      stored | fact | scope,
	Project:      stored | fact | scope,
	User:         stored | fact | scope,
	Agent:        stored | fact | scope,
	Tool:         stored | fact,
	Service:      stored | fact,
	Model:        stored | fact,
	RequestModel: stored | fact,
	Provider:     stored | fact,
	Address:      stored | fact,
	CallID:       stored | fact,
	Finish:       stored | fact,

	InputTokens:    stored | fact | count | wholeCount,
	OutputTokens:   stored | fact | count | wholeCount,
	TotalTokens:    stored | fact | count | wholeCount,
	CacheRead:      stored | fact | count,
	CacheWrite:     stored | fact | count,
	CacheWriteHour: stored | fact | count,
	Reasoning:      stored | fact | count,
	Cost:           stored | fact | amount | cost,
	InputCost:      stored | fact | amount | cost,
	OutputCost:     stored | fact | amount | cost,
	UpstreamCost:   stored | fact | amount | cost,
	Measured:       stored | fact | amount,

	ErrorMessage:  0, // it shows on screen, but is read on demand
	Input:         content,
	Output:        content,
	Instructions:  content,
	ToolArguments: content,
	ToolResult:    content,
	Documents:     content,
	Private:       content,
}

func (m Meaning) is(trait meaningTraits) bool { return traitsOfMeaning[m]&trait != 0 }

// IsEnvelope reports whether formats with a fixed layout give this meaning in a field of
// that layout. Only a flat record takes it from an attribute's key.
func (m Meaning) IsEnvelope() bool { return m.is(envelope) }

// IsStored reports whether this meaning goes into a record. The rest is read on demand.
func (m Meaning) IsStored() bool { return m.is(stored) }

// IsCount reports whether this meaning is a number of tokens.
func (m Meaning) IsCount() bool { return m.is(count) }

// IsWholeCount reports whether this meaning is the input, the output or their total,
// rather than a part of one.
func (m Meaning) IsWholeCount() bool { return m.is(wholeCount) }

// IsCost reports whether this meaning is dollars.
func (m Meaning) IsCost() bool { return m.is(cost) }

// IsMoment reports whether this meaning is a time on the clock.
func (m Meaning) IsMoment() bool { return m.is(moment) }

// IsAmount reports whether this meaning is a cost, a length of time or a measure.
func (m Meaning) IsAmount() bool { return m.is(amount) }

// IsOutcome reports whether this meaning can say how a span went.
func (m Meaning) IsOutcome() bool { return m.is(outcome) }

// IsScope reports whether this meaning says whose work a span and those below it are.
func (m Meaning) IsScope() bool { return m.is(scope) }

// IsFact reports whether this meaning says what a span is or spent, rather than where
// it stands or how it went.
func (m Meaning) IsFact() bool { return m.is(fact) }

// IsContent reports whether this meaning is hidden until the user asks for it.
func (m Meaning) IsContent() bool { return m.is(content) }
