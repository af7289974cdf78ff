package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: a line that has only a call's input announces the next, if that has the same input and an output.
//
// A program may log a request as it sends it, and the reply when it comes, with no span id
// that would join the two:
//
//	{"request_id": "r", "event": "request", "model": "gpt-4o", "input_tokens": 100}
//	{"request_id": "r", "event": "response", "model": "gpt-4o", "input_tokens": 100, "output_tokens": 9}
//
// An attempt that failed or finished is a call of its own.

// dropAnnouncements makes a repeat of each sibling that announces the next, and returns the
// groups of the others. The groups run from the last sibling to the first. It works in place.
func (t *tree) dropAnnouncements(groups []callGroup) []callGroup {
	kept := groups[:0]
	var next *Node
	for _, group := range groups {
		line := &t.nodes[group.under]
		isLoneCall := group.last == group.under
		if next != nil && isLoneCall && line.isAnnouncement() && line.announces(next) {
			line.Role = Repeat
		} else {
			kept = append(kept, group)
		}
		next = line
	}
	return kept
}

func (s Span) isAnnouncement() bool {
	hasOutcome := s.Flags.Has(record.Failed) || s.Finish != record.FinishNone
	return s.Usage.Output == 0 && s.isPlainStep() && !hasOutcome
}

func (s Span) announces(next *Node) bool {
	return s.Model == next.Model && s.Usage.Input == next.Usage.Input && next.Usage.Output != 0
}
