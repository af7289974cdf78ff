package field

import (
	"strings"
	"time"
)

// Measure is a count, a length of time or a billing fact that only some spans have.
// To add one, name it here and give it a row below. It is then read under its keys,
// merged, filtered, grouped, kept by redact and shown, with no further code.
type Measure uint8

// The measures.
const (
	LoadTime Measure = iota
	PromptTime
	GenerateTime
	TimeToFirstToken

	// MeasureCount is the number of measures.
	MeasureCount
)

var measures = [MeasureCount]MeasureRow{
	LoadTime: {Name: "load_time", Title: "model load", Quantity: Seconds, OwnPlace: true, spellings: []spelling{
		{unit: time.Second, keys: `load_s`},
		{unit: time.Nanosecond, keys: `load_duration`},
	}},
	PromptTime: {Name: "prompt_time", Title: "reading the prompt", Quantity: Seconds, OwnPlace: true, spellings: []spelling{
		{unit: time.Second, keys: `prompt_eval_s`},
		{unit: time.Nanosecond, keys: `prompt_eval_duration`},
	}},
	GenerateTime: {Name: "generate_time", Title: "writing", Quantity: Seconds, OwnPlace: true, spellings: []spelling{
		{unit: time.Second, keys: `eval_s`},
		{unit: time.Nanosecond, keys: `eval_duration`},
	}},
	TimeToFirstToken: {Name: "time_to_first_token", Title: "first token", Quantity: Seconds, spellings: []spelling{
		{unit: time.Second, keys: `time_to_first_token_s gen_ai.response.time_to_first_chunk gen_ai.server.time_to_first_token
			gen_ai.latency.time_to_first_token time_to_first_token_seconds ttft_s ttft_sec ttft_seconds first_token_s`},
		{unit: time.Millisecond, keys: `time_to_first_token_ms ttft_ms first_token_ms ai.response.msToFirstChunk`},
		{keys: `time_to_first_token ttft`},
	}},
}

// Quantity is the kind of value that a measure has.
type Quantity uint8

// The quantities.
const (
	Seconds Quantity = iota // a length of time
	Count                   // a whole number, of tokens or of anything else
	Word                    // one of a few plain words, such as a service tier
)

// MeasureRow declares a measure.
type MeasureRow struct {
	// Name is its key in filters, groupings, rules and JSON.
	Name string
	// Title is what a person reads beside its value.
	Title    string
	Quantity Quantity
	// OwnPlace says that the views show the measure in a place of its own, so that
	// they leave it out where they list a span's measures.
	OwnPlace bool

	// The first key is the one that tracewalk writes, in seconds if it is a length of time.
	spellings []spelling
}

// spelling lists the attribute keys that give a measure in one unit.
type spelling struct {
	keys string // separated by white space; an earlier key outranks a later one
	unit time.Duration
}

// Row returns the declaration of the measure. It must not be changed.
func (m Measure) Row() *MeasureRow { return &measures[m] }

// Key is the attribute key under which tracewalk writes the measure.
func (m Measure) Key() string { return strings.Fields(measures[m].spellings[0].keys)[0] }
