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
// A finished snapshot is then checked for runs that were traced twice (tracedtwice.go).
//
// Stage 1 runs in the readers, before the store sees a record. Its rules are, in order:
// reconcile.go, on counts; responseid.go and history.go, for the formats that need them;
// and the list in identity.go.

// Stage 2 is for a record whose trace already has its id. These rules may give it another:
//
//  1. repeats.go     an anonymous record that its own file has had is another call
//  2. logged.go      log lines that share a span id become calls below that span
//  3. namesake.go    a record that contradicts the span (contradiction.go) is another span
//
// Openings (alteredcopy.go) also sees each anonymous record, and only raises a doubt.

// Merge ends stage 2. It merges two records of one span, by changing one of them, which it returns.
// It needs no symbols if next has IDIsChecked.
func Merge(stored, next *record.Record, symbols *record.Symbols) *record.Record {
	lead, other := rankCopies(stored, next, symbols) // copies.go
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
	EqualRows      func() // asks SettleEqualRows (equalrows.go)
	RedactedCopies func() // asks RedactedCopies.Settle (redactedcopy.go)
	SameResponse   func() // asks SettleClaims (sameresponse.go)
	ProxiedCalls   func() // asks ProxiedCalls.CountedAt (proxied.go)
	SubAgents      func() // asks Starter (subagent.go)
	RunRows        func() // asks MatchRunRows, then TraceOfUnmatchedRow for the rest (ledgerrun.go, ledgerunmatched.go)
	LooseRows      func() // asks MatchLooseRows (ledgerloose.go)
}

// Run is stage 3. Rows come after response ids, so that no row is matched with a span whose
// call is counted elsewhere.
func (j Joins) Run() {
	j.EqualRows()
	j.RedactedCopies()
	j.SameResponse()
	j.ProxiedCalls()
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
// ZipkinParent (zipkinshared.go) corrects parents, Parents (namesake.go) chooses among
// those with one id, and StepsNeedRoot (place.go) says where the steps go.
func PlaceOf(r *Joined) Place {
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

// SettleTree is stage 5. It is given the spans of a tree, each with its OwnRole (role.go), and
// corrects the roles. It is called only for a tree in which some span MayRepeatOthers (role.go), so
// a rule about any other sort of span needs a clause there.
func SettleTree(nodes []Node, symbols *record.Symbols) Settlement {
	t := &tree{nodes: nodes, symbols: symbols}
	var groups []callGroup // of the subtrees whose parents are still to come, the last subtree first
	for position := int32(len(nodes)) - 1; position >= 0; position-- {
		first := len(groups)
		for first > 0 && groups[first-1].under < nodes[position].End {
			first--
		}
		below := t.mergeGroups(position, t.settleSiblings(groups[first:]))
		groups = append(groups[:first], t.settleSpan(position, below)...)
	}
	t.settleSiblings(groups)
	t.settleAdvice() // advice.go
	return t.Settlement
}

// settleSiblings decides which of some siblings repeat the calls of others, given the groups of
// their subtrees from the last to the first. It returns the groups that are left, in the same memory.
func (t *tree) settleSiblings(groups []callGroup) []callGroup {
	groups = t.dropAnnouncements(groups) // announced.go
	t.settleSumsBeside(groups)           // sumbeside.go
	return groups
}

// settleSpan decides the role of a span, given the calls below it. It returns them with its own.
func (t *tree) settleSpan(position int32, below []callGroup) []callGroup {
	n := &t.nodes[position]
	if n.Flags.Has(record.Advice) {
		t.setAdviceAside(position) // advice.go
		return below
	}
	if len(below) > 0 && n.hasSomethingToRepeat() {
		switch own := t.ownCalls(n.Span, setOf(below)); { // wrapper.go
		case len(own) == 0:
		case isOuterCall(n.Span, own): // innercall.go
			t.replaceInnerCall(position, own)
		default:
			t.makeWrapper(position, own) // wrapper.go, then transfer.go
		}
	}
	if n.claimsCall() && n.Role != Wrapper {
		below = append(below, t.groupOf(position))
	}
	return below
}
