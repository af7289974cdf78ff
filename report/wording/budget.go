package wording

import (
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Refusal says why a budget lets no more calls through.
func Refusal(r rule.Result) string {
	if r.Outcome == rule.Broken {
		return termtext.Line("Rule broken: " + r.Rule.String() + ". " + Measurement(r) + ".")
	}
	return termtext.Line("Rule cannot be enforced: " + r.Rule.String() + ", since " + Measurement(r) + ". --allow-doubts goes on all the same.")
}
