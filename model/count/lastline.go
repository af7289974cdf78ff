package count

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// Rule: the last line of a plain log is in doubt if it has the sum of all the others, but
// looks as much like a call as they do.
//
// A program may write its totals with the model's name, or log no model on any line. A call
// can have those counts by chance, too. It is taken for a call only if it names a model.

var assumedSum = record.Doubt{
	Kind:    record.Assumed,
	Figures: record.OnUsage | record.OnCount,
	Text:    "{line has|lines have} the sum of the lines above, so no call is counted there",
}

func (t *tree) settleLastLine(siblings callSet) {
	last := siblings[len(siblings)-1]
	others := siblings[:len(siblings)-1]
	n := &t.nodes[last.under]
	isUnlikeAnswer := n.isPlainStep() && n.Name != 0 && n.Finish == record.FinishNone
	if !isUnlikeAnswer || n.Role != Call || !last.usage.agreesWith(others.usage()) {
		return
	}
	if slices.ContainsFunc(others, func(calls *callGroup) bool { return t.nodes[calls.under].Name == n.Name }) {
		return // it is one more step of the same sort
	}
	if n.Model == 0 {
		t.makeSum(last)
		t.doubt(last.under, assumedSum)
	} else if len(others) > 1 {
		t.doubt(last.under, possibleSum)
	}
}
