package count

import (
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: identical anonymous records are separate calls within a file, and copies across files.
//
// A token CSV or a plain log has no ids, so a record's id is a hash of its content. A file
// has the same line twice when the same call was made twice. Two files have it when one is
// a later export of the other. So the nth such record of a file gets the same id as the nth
// of any other file.
//
// But Python writes each line twice once a logger has two handlers. Two calls seldom end
// within one millisecond, so such a repeat is in doubt.

var loggedTwice = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage | record.OnCount | record.OnOutcome,
	Text:    "{call repeats|calls repeat} an earlier line to a fraction of a second, and may have been logged twice; both are counted",
}

// DoubtRepeat is for a record that Renumber has found to be a further call.
func DoubtRepeat(r *record.Record, symbols *record.Symbols) {
	hasFraction := OnClock(r.Start, r.End, r.Flags).End%int64(time.Second) != 0
	if hasFraction && r.Usage.Tokens() > 0 {
		r.AddDoubt(symbols, loggedTwice)
	}
}

// Repeats numbers the identical anonymous records of each file. The zero value is ready to use.
type Repeats struct {
	latest map[repeatKey]record.ID // the id that the last of them was given
}

type repeatKey struct {
	file  uint32
	trace TraceKey
	hash  record.ID
}

// Renumber is for a record whose id its trace already has. If the record is a further call
// and not a copy, Renumber changes its ID and returns true. seenInFile reports whether the
// record's own file has given that id before.
func (x *Repeats) Renumber(r *record.Record, trace TraceKey, seenInFile func() bool) bool {
	if !r.Flags.Has(record.Anonymous) || !seenInFile() {
		return false
	}
	if x.latest == nil {
		x.latest = map[repeatKey]record.ID{}
	}
	key := repeatKey{r.Origin.File, trace, r.ID}
	if latest, ok := x.latest[key]; ok {
		r.ID = latest
	}
	r.ID = r.ID.Next()
	x.latest[key] = r.ID
	return true
}
