package conversation

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// aside is a prompt that was typed during a turn, or the summary of a compaction.
type aside struct {
	*Message
	time      int64
	isSummary bool
}

// timeLaterPrompts moves a turn's prompts, bar the first, to the events that give their times.
func timeLaterPrompts(detail record.Detail) ([]record.Attribute, []record.Event) {
	var timed []int
	for i, event := range detail.Events {
		if event.Name == record.PromptEvent && len(event.Attributes) == 0 {
			timed = append(timed, i)
		}
	}
	if len(timed) < 2 {
		return detail.Attributes, detail.Events
	}
	var attributes []record.Attribute
	events := slices.Clone(detail.Events)
	prompts := 0
	for _, a := range detail.Attributes {
		if a.Direction() == record.Inward {
			prompts++
		}
		if a.Direction() == record.Inward && 1 < prompts && prompts <= len(timed) {
			events[timed[prompts-1]].Attributes = []record.Attribute{a}
		} else {
			attributes = append(attributes, a)
		}
	}
	return attributes, events
}

func (p *parser) readAsides(event record.Event) (asides []aside) {
	fields, _ := split(event.Attributes, isExchanged)
	for _, m := range withRole(p.best(fields, Field.read), User) {
		asides = append(asides, aside{m, event.Time, event.Name == record.SummaryEvent})
	}
	return asides
}

// advanceAsides moves an aside ahead of a call that seems to be under way at its time. A
// coding agent logs only when a reply came, so its call seems to begin with the step before.
func advanceAsides(moments []moment) {
	for i, m := range moments {
		if m.aside == nil {
			continue
		}
		for j, earlier := range slices.Backward(moments[:i]) {
			if earlier.step.kind != modelCall || earlier.step.scope != m.step.scope {
				continue
			}
			if !earlier.isEnd && earlier.step.end > m.time {
				copy(moments[j+1:], moments[j:i])
				moments[j] = m
			}
			break
		}
	}
}
