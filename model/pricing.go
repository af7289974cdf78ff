package model

import "github.com/tracewalk/tracewalk/model/record"

// Route is what a call says about the model it went to and where that ran.
type Route struct {
	Model        string // the response's model, else the request's
	RequestModel string // set only when it differs from Model
	Provider     string
	Address      string // a host name or URL
	LocalTimings bool   // the call carries Ollama's prompt or generation time
}

// Charge is the part of a call that its cost depends on.
type Charge struct {
	Usage    record.Usage
	At       int64   // Unix nanoseconds; 0 means today
	Reported float64 // dollars written in the record itself; 0 means none
	// Summed says that the usage is that of several requests.
	Summed bool
	// Billing is nil unless the call has a billing fact.
	Billing *Billing
}

// Billing is the measures of a call that bear on its cost, with their words as text.
type Billing struct {
	Measures      record.Measures
	ServiceTier   string
	Region        string
	ResponseCache string
	OwnKey        bool
}

// Pricer finds the tariff of a route. The store asks once per distinct route,
// from several goroutines.
type Pricer interface {
	Tariff(Route) Tariff
}

// Tariff turns one route's tokens into dollars. It is safe for concurrent use.
type Tariff interface {
	// Cost runs for every call, so it does not allocate unless it finds a doubt.
	Cost(*Charge) (dollars float64, source PriceSource)
	// Explain gives the same answer as Cost, with its working.
	Explain(Charge) Working
	// Rates returns the rates in force for a call, even if its cost is the one in its record.
	Rates(Charge) Rates
}

// Rates is what a call pays for each kind of text token, in dollars per million.
type Rates struct {
	Input, CacheRead, CacheWrite, CacheWriteHour float64
	Output, Reasoning                            float64
	// Known is false if the model has no rates. Those of a local one are known to be zero.
	Known bool
	// ContextWindow is the most tokens that the model takes, or 0 if that is unknown.
	ContextWindow uint32
}

// PriceSource says where a call's cost came from.
type PriceSource uint8

// The sources of a price.
const (
	Unpriced PriceSource = iota
	PriceUser
	PriceReported
	PriceLocal
	PriceList
	PriceListInDoubt   // the list, which lacks a rate for something that the call records
	PriceResponseCache // nothing, because a gateway answered from its cache
	UnpricedUnit       // none, because the model is not billed by the token
)

func (s PriceSource) String() string {
	return [...]string{"unpriced", "user", "reported", "local", "list", "list", "cache", "unpriced"}[s]
}

// Working shows how a call's cost was reached.
type Working struct {
	Source  PriceSource
	Terms   []Term // empty unless rates were applied
	Fees    []Fee
	Dollars float64
	Basis   string         // such as "openai gpt-4o, above 200k input tokens"
	Doubts  []record.Doubt // set if the Source is PriceListInDoubt
}

// Fee is a charge for things other than tokens.
type Fee struct {
	Label string // such as "request" or "web search"
	Count int64
	Each  float64 // dollars
}

// Term is one product in a cost: a count of tokens at a rate.
type Term struct {
	Label      string // such as "in", "cached", "cache write", "out" or "audio out"
	Tokens     int64
	PerMillion float64
	Output     bool // the tokens are the model's, not the prompt's
}
