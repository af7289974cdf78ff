package count

import (
	"time"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A flat record with no span id gets one that is made from what it says, so that a
// second copy of its file adds nothing.
//
// A redacted copy has lost the record's text. So the text is left out of the id whenever
// the rest is enough to tell the record from others. These two are one call:
//
//	{"ts": "2026-10-05T09:00:01Z", "run_id": "r", "input_tokens": 5, "prompt": "Hello"}
//	{"ts": "2026-10-05T09:00:01Z", "run_id": "r", "input_tokens": 5}
//
// Without the time they are two, since a run may well have two calls of five tokens.
//
// Needed by: programs that write a JSON or key=value line for each step, and logs of
// providers' responses.

// FlatRecord is a record that follows no schema, with the facts of its line that have no
// place in a Record. Its times and usage are as the line gave them.
type FlatRecord struct {
	*record.Record
	Timestamp  int64 // a time that the line calls neither its start nor its end
	Duration   time.Duration
	RequestID  record.Symbol
	HasUsage   bool // it has a token count, even of zero
	IsLogLine  bool // it has a level or a message
	NullParent bool // it has a key for its parent, with no value
}

// Identify gives the record the id, or the key of its call, that it lacks, and marks it
// for the later rules. Text returns the hash of its whole line.
func (r *FlatRecord) Identify(symbols *record.Symbols, text func() record.Key) {
	if r.ID == 0 {
		r.ID = r.makeKey(symbols, text).ID()
		r.Flags |= record.Anonymous
		return
	}
	// Its trace will be named after its file. An excerpt saved under another name is
	// then another trace, and only the key of the call shows that it is a copy.
	if r.Trace == 0 && r.Call == 0 && r.HasUsage {
		r.Call = r.makeKey(symbols, text).With(uint64(r.ID))
	}
	if r.isLoggedCall() {
		r.Flags |= record.LoggedCall
	}
}

// makeKey returns what the record is known by, and marks the record if that is its text.
// Recordings hold the value, which must not change.
func (r *FlatRecord) makeKey(symbols *record.Symbols, text func() record.Key) record.Key {
	at := max(r.Timestamp, r.Start, r.End)
	if !r.isDistinctWithoutText(at) {
		r.Flags |= record.HashesText
		if r.Flags.Has(record.KeyedID) {
			return text().With(1) // what is left of it may be all that another line ever said
		}
		return text()
	}
	const leftOut = record.NoCacheRead | record.HashedID | record.HashedTrace
	names := record.KeyOf(
		r.lastingName(symbols), symbols.Text(r.Agent), symbols.Text(r.Tool), symbols.Text(r.Model), symbols.Text(r.RequestID))
	return names.With(uint64(at), uint64(r.Duration), uint64(r.Usage.Input), uint64(r.Usage.Output), uint64(r.Flags&^leftOut))
}

// lastingName is what a record's name has in common with its name in every redacted copy,
// where a title has become a pseudonym. A record without counts needs its title to tell it
// from others.
func (r *FlatRecord) lastingName(symbols *record.Symbols) string {
	name := symbols.Text(r.Name)
	if _, isTitle := symbols.TitleStart(r.Name); isTitle && r.HasUsage {
		name = new(record.Mask).Symbol(symbols, field.Name, r.Name)
	}
	return field.WithoutPseudonyms(name)
}

// isDistinctWithoutText reports whether another record is unlikely to have the same names,
// counts and time as this one, whose time is at.
func (r *FlatRecord) isDistinctWithoutText(at int64) bool {
	// A time in the first year of the clock counts from the start of some run.
	hasClockTime := at >= int64(365*24*time.Hour)
	if hasClockTime && at%int64(time.Second) != 0 {
		return true
	}
	// A run may have many calls with the same counts, but one request hardly does.
	namesRequest := r.Trace != r.Run
	return r.HasUsage && r.Trace != 0 && (hasClockTime || namesRequest)
}

// The traces of records that name none.
const (
	callsTrace = "calls"
	stepsTrace = "steps"
)

// traceForMadeUpID names the trace of a record that gave neither a trace nor a span id, or
// returns "" for any other record. The name is the same for every file, so that copies meet.
func traceForMadeUpID(flags record.Flags) string {
	if flags.Has(record.LedgerRow) {
		return callsTrace
	}
	if flags.Has(record.Anonymous) {
		return stepsTrace
	}
	return ""
}
