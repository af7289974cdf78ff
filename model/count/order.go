package count

import "github.com/tracewalk/tracewalk/model/record"

// This file is the list of the counting rules, in the order that they apply. The store
// calls what is here, and each line below calls one rule, whose file gives its reason.
//
//	Stage        When                  Decides
//	1. Reading   a file is decoded     what a record's counts include, and which id it has
//	2. Copies    a record is stored    whether it is a span already stored, and how the two merge
//	3. Joins     a snapshot begins     which records of different ids report one call or one run
//	4. Places    a tree is linked      whether a record shows, and under which parent
//	5. Roles     a tree is counted     which spans are calls, and which only repeat calls
//
// Stage 1 runs in the readers, before the store sees a record. Its rules are, in order:
// reconcile.go, on counts; responseid.go and history.go, for the formats that need them;
// and the list in identity.go.

// Merge is stage 2. It merges two records with the same trace and id, by changing one of
// them, which it returns. Repeats (repeats.go) has by then given another id to a record
// that only looks like a copy.
func Merge(stored, next *record.Record) *record.Record {
	lead, other := rankCopies(stored, next) // copies.go
	own := Interval{lead.Start, lead.End}
	Fill(lead, other)      // fill.go
	takeMarks(lead, other) // copies.go, as are the rest
	if other.Flags.Has(record.Attachment) {
		return lead
	}
	takeNameOfStart(lead, other, own)
	coverBothTimes(lead, other, own)
	takeState(lead, other) // after the times, since an end stops a span running
	return lead
}

// Joins holds the store's pass for each join. A pass gathers the records that have changed,
// asks the rule, and stores its answer.
type Joins struct {
	SameResponse func() // asks SettleClaims (sameresponse.go)
	SubAgents    func() // asks Starter (subagent.go)
	RunRows      func() // asks MatchRunRows, then Timeline for the rest (ledgerrun.go, ledgerunmatched.go)
	LooseRows    func() // asks MatchLooseRows (ledgerloose.go)
}

// Run is stage 3. Rows come after response ids, so that no row is matched with a span whose
// call is counted elsewhere.
func (j Joins) Run() {
	j.SameResponse()
	j.SubAgents()
	j.RunRows()
	j.LooseRows()
}

// runRowRules pair a run's rows with its spans, surest evidence first (ledgerrun.go). Each
// sees only the rows and spans that those before it have left.
var runRowRules = []rowRule{
	{byCounts, callWithCountsAndEnd},
	{byCounts, callWithCounts},
	{byTime, callWithLabelsAndEnd},
	{byTime, callWithLabels},
	{byTime, stepWithLabelsAndEnd},
	{byTime, stepWithLabels},
}

// PlaceOf is stage 4 (place.go). After it, IsInlinedCopy (inlined.go) hides more records,
// ZipkinParent (zipkinshared.go) corrects parents, and StepsNeedRoot (place.go) says where
// the steps go.
func PlaceOf(r Joined) Place {
	switch {
	case isBareLog(r):
		return InLogs
	case showsElsewhere(r):
		return Hidden
	case isLooseStep(r):
		return UnderRoot
	}
	return UnderParent
}

// RoleOf is stage 5. The store asks about a span after all its descendants, and sums up
// what they hold with Below.With.
func RoleOf(span Span, below Below) Role {
	switch {
	case isWrapper(span, below): // wrapper.go
		return Wrapper
	case span.CountedElsewhere: // by stage 3
		return Repeat
	case !span.claimsCall(): // role.go
		return Step
	case isOuterCall(span, below): // innercall.go
		return OuterCall
	}
	return Call
}
