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
}

// Pricer finds the tariff of a route. The store asks once per distinct route,
// from several goroutines.
type Pricer interface {
	Tariff(Route) Tariff
}

// Tariff turns one route's tokens into dollars. It is safe for concurrent use.
type Tariff interface {
	// Cost runs for every call, so it does not allocate.
	Cost(Charge) (dollars float64, source PriceSource)
	// Explain gives the same answer as Cost, with its working.
	Explain(Charge) Working
}

// PriceSource says where a call's cost came from.
type PriceSource uint8

// The sources of a price, most trusted first after Unpriced.
const (
	Unpriced PriceSource = iota
	PriceUser
	PriceReported
	PriceLocal
	PriceList
)

func (s PriceSource) String() string {
	return [...]string{"unpriced", "user", "reported", "local", "list"}[s]
}

// Working shows how a call's cost was reached.
type Working struct {
	Source  PriceSource
	Terms   []Term  // empty unless rates were applied
	Fee     float64 // dollars for the request itself
	Dollars float64
	Basis   string // such as "openai gpt-4o, above 200k input tokens"
}

// Term is one product in a cost: a count of tokens at a rate.
type Term struct {
	Label      string // "in", "cached", "cache write", "cache write 1h", "out" or "reasoning"
	Tokens     int64
	PerMillion float64
	Output     bool // the tokens are the model's, not the prompt's
}
