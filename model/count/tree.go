package count

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// This file has what the rules on a tree's roles work with. They see each span after its
// descendants, whose calls are by then summed up in a few groups.

// Node is a span of a tree that is listed depth first. Its index is called its position.
type Node struct {
	Span
	ID    record.ID
	Time  Interval
	End   int32         // the position after its last descendant
	Agent record.Symbol // its own or an ancestor's
	Role  Role          // the answer
}

// Settlement is what follows from the roles of a tree.
type Settlement struct {
	Transfers []Transfer // to be applied in order
	Doubts    []SpanDoubt
}

// SpanDoubt is a doubt about the span at a position.
type SpanDoubt struct {
	Position int32
	Doubt    record.Doubt
}

// tree is a tree whose roles are being settled.
type tree struct {
	Settlement
	nodes   []Node
	symbols *record.Symbols
	advice  map[record.ID]int32 // the positions of the calls to advisors
}

func (t *tree) doubt(position int32, doubt record.Doubt) {
	t.Doubts = append(t.Doubts, SpanDoubt{position, doubt})
}

// nowhere is the position of no span.
const nowhere = -1

// callGroup sums up calls that the rules need not tell apart.
type callGroup struct {
	callTraits
	usage usageSum
	calls int32
	last  int32 // the last of them, or nowhere if it is not counted in this tree
	under int32 // the span whose subtree they are in
}

// callTraits are what the calls of a group have in common.
type callTraits struct {
	model, requestModel record.Symbol
	hasTokens           bool
	isEmbedding         bool
	isUnanswered        bool // it has failed or is still running, and so lacks tokens
	isInTool            bool
}

// groupOf returns a group of just the call at a position.
func (t *tree) groupOf(position int32) callGroup {
	n := &t.nodes[position]
	group := callGroup{usage: sumOf(n.Usage), calls: 1, last: position, under: position}
	group.callTraits = callTraits{
		model: n.Model, requestModel: n.RequestModel, hasTokens: n.hasTokens(), isEmbedding: n.Kind == record.KindEmbedding,
		isInTool: n.Kind == record.KindTool, isUnanswered: !n.hasTokens() && n.Flags.Has(record.Failed|record.Running),
	}
	if n.Role == Repeat {
		group.last = nowhere
	}
	return group
}

// maxGroups is how many groups of one subtree keep their model, which keeps a deep tree linear.
const maxGroups = 64

// mergeGroups makes the groups those of the subtree at a position, and merges those that are
// alike. It works in place.
func (t *tree) mergeGroups(position int32, groups []callGroup) []callGroup {
	merged := groups[:0]
	for _, group := range groups {
		if group.calls == 0 {
			continue
		}
		group.under = position
		group.isInTool = group.isInTool || t.nodes[position].Kind == record.KindTool
		if len(merged) >= maxGroups {
			group.model = 0
			group.requestModel = 0
		}
		i := slices.IndexFunc(merged, func(other callGroup) bool { return other.callTraits == group.callTraits })
		if i < 0 {
			merged = append(merged, group)
			continue
		}
		merged[i].usage = merged[i].usage.plus(group.usage)
		merged[i].calls += group.calls
		merged[i].last = max(merged[i].last, group.last)
	}
	return merged
}

// callSet is some of the groups below or beside a span.
type callSet []*callGroup

func setOf(groups []callGroup) callSet {
	set := make(callSet, len(groups))
	for i := range groups {
		set[i] = &groups[i]
	}
	return set
}

func (set callSet) where(keep func(*callGroup) bool) callSet {
	return slices.DeleteFunc(slices.Clone(set), func(group *callGroup) bool { return !keep(group) })
}

func (set callSet) usage() (sum usageSum) {
	for _, group := range set {
		sum = sum.plus(group.usage)
	}
	return sum
}

// latest returns the group that has the last call, or nil if none is counted in this tree.
func (set callSet) latest() (latest *callGroup) {
	for _, group := range set {
		if group.last != nowhere && (latest == nil || group.last > latest.last) {
			latest = group
		}
	}
	return latest
}

func hasTokens(group *callGroup) bool     { return group.hasTokens }
func isNoEmbedding(group *callGroup) bool { return !group.isEmbedding }
