package rule

import (
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// figures returns all that the rule's value depends on, when it is applied to a selection.
func (r *Rule) figures(selection *query.Selection) record.Figures {
	figures := selection.FilteredBy()
	if r.window != 0 {
		figures |= record.OnDate
	}
	if r.rate != nil {
		return figures | r.rate.figures
	}
	return figures | r.metric.Figures
}

// AllowDoubts returns the result with a rule that holds but for its doubts taken to hold.
func (r Result) AllowDoubts() Result {
	if r.Outcome == Doubted {
		r.Outcome = Holds
	}
	return r
}
