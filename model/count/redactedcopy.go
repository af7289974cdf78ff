package count

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: the spans of a redacted copy that have new ids give way, if other files have them all.
//
// An id that was made from private text is another in a copy, so the two spans do not merge.
// The copy can carry no proof of its original either, since a reader could test guesses against
// it. What is left to go by are the facts that redaction keeps: the trace, the model, the tool,
// the counts, the time and the outcome. One span may have those of another by chance, so the
// rule decides for a whole file.

var (
	likelyCopy = record.Doubt{
		Kind:    record.Assumed,
		Figures: record.OnUsage | record.OnCount | record.OnOutcome,
		Text:    "{redacted copy has|redacted copies have} the counts of another file, and no time to tell by; counted once, so open just one of them to be sure",
	}
	partlyCopy = record.Doubt{
		Kind:    record.Assumed,
		Figures: record.OnUsage | record.OnCount | record.OnOutcome,
		Text:    "{redacted copy has|redacted copies have} some calls that another file seems to have too; both are counted, so leave out any copy",
	}
)

// RedactedCopies compares the files that have KeyedID spans with all others.
type RedactedCopies struct {
	symbols *record.Symbols
	names   map[record.Symbol]uint64 // memoizes lastingName
	all     map[record.Key]int       // how many spans have some facts
	copies  map[uint32]*redactedFile
}

type redactedFile struct {
	number      uint32
	groups      map[record.Key]factGroup
	keyed       int  // how many of its spans are
	sharesSpans bool // one has merged with a span of another file
}

// factGroup is the spans of a file that have the same facts.
type factGroup struct {
	spans, keyed int
	hasTokens    bool
	isDistinct   bool // they have a time, or name their request
}

// NewRedactedCopies takes the files that have KeyedID spans.
func NewRedactedCopies(symbols *record.Symbols, files map[uint32]bool) *RedactedCopies {
	x := &RedactedCopies{symbols, map[record.Symbol]uint64{}, map[record.Key]int{}, map[uint32]*redactedFile{}}
	for file := range files {
		x.copies[file] = &redactedFile{number: file, groups: map[record.Key]factGroup{}}
	}
	return x
}

// Add is given each span, with the file that first gave it. HashedTrace must be set if any span of its trace has it.
func (x *RedactedCopies) Add(r *record.Record, file uint32) {
	if r.Flags.Has(record.Synthetic | record.Attachment) {
		return
	}
	facts, isDistinct := x.factsOf(r)
	x.all[facts]++
	copied := x.copies[file]
	if copied == nil {
		return
	}
	group := copied.groups[facts]
	group.spans++
	group.hasTokens = r.Usage.Tokens() > 0
	group.isDistinct = isDistinct
	if r.Flags.Has(record.KeyedID) {
		group.keyed++
		copied.keyed++
	}
	copied.groups[facts] = group
}

// AddShared is told of each file that gave a span which another file gave too.
func (x *RedactedCopies) AddShared(r *record.Record, file uint32) {
	if copied := x.copies[file]; copied != nil && !r.Flags.Has(record.Synthetic|record.KeyedID) {
		copied.sharesSpans = true
	}
}

func (x *RedactedCopies) factsOf(r *record.Record) (facts record.Key, isDistinct bool) {
	var trace uint64
	if !r.Flags.Has(record.HashedTrace) {
		trace = x.lastingName(r.Trace)
	}
	var at int64
	if !r.Flags.Has(record.CoversChildren) { // a copy has the time of the children
		at = OnClock(r.Start, r.End, r.Flags).Time()
	}
	facts = facts.With(trace, x.lastingName(r.Model), x.lastingName(r.Tool))
	facts = facts.With(joinHalves(r.Usage.Input, r.Usage.Output), uint64(at), uint64(r.Flags&record.Failed))
	hasOwnTrace := trace != 0 && r.Trace != r.Run && x.symbols.Text(r.Trace) != stepsTrace && x.symbols.Text(r.Trace) != callsTrace
	return facts, at != 0 || hasOwnTrace
}

// lastingName is a hash of what a name has in common with that name in every copy.
func (x *RedactedCopies) lastingName(name record.Symbol) uint64 {
	key, known := x.names[name]
	if !known {
		passedOn := new(record.Mask).Symbol(x.symbols, field.None, name)
		key = uint64(record.KeyOf(field.WithoutPseudonyms(passedOn)))
		x.names[name] = key
	}
	return key
}

// Settle returns the files whose KeyedID spans give way. Of two copies, the fuller stays.
func (x *RedactedCopies) Settle() (givingWay map[uint32]bool, doubts record.Doubts) {
	givingWay = map[uint32]bool{}
	smallerFirst := func(a, b *redactedFile) int {
		return cmp.Or(cmp.Compare(a.keyed, b.keyed), cmp.Compare(b.number, a.number))
	}
	for _, file := range slices.SortedFunc(maps.Values(x.copies), smallerFirst) {
		found := x.overlapOf(file)
		if found.spans < file.keyed {
			if found.hasDistinctCall || found.differentCalls > 1 && 2*found.spans >= file.keyed {
				doubts.Add(record.RaisedDoubt{Doubt: partlyCopy, Count: 1})
			}
			continue
		}
		givingWay[file.number] = true
		for facts, group := range file.groups {
			x.all[facts] -= group.keyed
		}
		isSure := found.hasDistinctSpan || found.differentCalls > 1 || file.sharesSpans
		if file.keyed > 0 && !isSure {
			doubts.Add(record.RaisedDoubt{Doubt: likelyCopy, Count: 1})
		}
	}
	return givingWay, doubts
}

// overlap describes the KeyedID spans of a file whose facts other files have too.
type overlap struct {
	spans, differentCalls            int
	hasDistinctSpan, hasDistinctCall bool
}

func (x *RedactedCopies) overlapOf(file *redactedFile) (found overlap) {
	for facts, group := range file.groups {
		matched := min(group.keyed, x.all[facts]-group.spans)
		if matched == 0 {
			continue
		}
		found.spans += matched
		found.hasDistinctSpan = found.hasDistinctSpan || group.isDistinct
		if group.hasTokens {
			found.differentCalls++
			found.hasDistinctCall = found.hasDistinctCall || group.isDistinct
		}
	}
	return found
}
