package count

import (
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: a file that begins with the calls of another, though not with its records, is in doubt.
//
// A record with no id is known by what it says. So a copy of it counts again if a spreadsheet has
// cut the seconds off its time, or if a column was added. But a second
// run of the same prompts with no sampling has the same counts as well, and the input cannot
// tell the two apart unless their times do. A copy that tracewalk redacted is left to redactedcopy.go.

// AlteredCopy is the doubt about such a file.
var AlteredCopy = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage | record.OnCount | record.OnOutcome,
	Text:    "{file begins|files begin} with the same counts as another, in records that differ; both are counted, so leave out any copy",
}

// openingLength is how many calls of a file are compared.
const openingLength = 2

// Openings compares the first calls of files whose records have no ids. The zero value is ready to use.
type Openings struct {
	byFile   map[uint32]*opening
	byCounts map[record.Key]*opening // the latest that is complete
	complete uint32                  // a file whose opening is, which spares its further records the map
}

type opening struct {
	calls  int
	counts record.Key
	at     int64 // of its first call
	isNew  bool  // some call of it was no copy
}

// Add is given each anonymous record, and whether it was stored as a new span. It reports
// whether the record shows that its file may be an altered copy.
func (x *Openings) Add(r *record.Record, isNew bool) bool {
	if r.Origin.File == x.complete || r.Usage.Input == 0 || r.Flags.Has(record.KeyedID) {
		return false
	}
	if x.byFile == nil {
		x.byFile = map[uint32]*opening{}
		x.byCounts = map[record.Key]*opening{}
	}
	own := x.byFile[r.Origin.File]
	if own == nil {
		own = &opening{at: OnClock(r.Start, r.End, r.Flags).End}
		x.byFile[r.Origin.File] = own
	}
	if own.calls == openingLength {
		x.complete = r.Origin.File
		return false
	}
	own.calls++
	own.counts = own.counts.With(joinHalves(uint32(r.Trace), uint32(r.Model)), joinHalves(r.Usage.Input, r.Usage.Output))
	own.isNew = own.isNew || isNew
	if own.calls < openingLength {
		return false
	}
	other := x.byCounts[own.counts]
	x.byCounts[own.counts] = own
	return other != nil && own.isNew && mayBeRounded(own.at, other.at)
}

// mayBeRounded reports whether two times can be one, which a copy has left out or cut to the minute.
func mayBeRounded(a, b int64) bool {
	const minute = int64(time.Minute)
	isCut := (a%minute == 0 || b%minute == 0) && max(a-b, b-a) < minute
	return a == 0 || b == 0 || isCut || isSameMoment(a, b)
}
