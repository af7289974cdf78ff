package conversation

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// SpanMessages is what one span said, each message once, with what is new at it set apart from
// the history that it carries. A message of a span that is no step may have no role.
type SpanMessages struct {
	// Input is what the step was newly asked, and Output is what it gave.
	Input, Output []*Message
	// Earlier is the rest of what it recorded, in order: instructions, history and tools' results.
	Earlier []*Message
	// Tools are the definitions that a model was offered.
	Tools []*Message

	texts map[record.Key]bool // of all of the above
}

// MessagesOf reads the details of a span. For a tool, run fills in what they lack.
func MessagesOf(span model.Span, detail record.Detail, run ToolRun) *SpanMessages {
	var p parser
	kind := kindOf(span)
	x := p.exchange(detail, kind)
	a := &SpanMessages{Tools: x.Tools, texts: map[record.Key]bool{}}
	switch stepKindOf(span, &x) {
	case tool:
		a.Input = ownOrElse(x.Input, run.Call)
		a.Output = ownOrElse(x.Output, run.Result)
	case retrieval:
		a.Input = p.exchange(detail, record.KindNone).Input
		a.Output = x.Output
	case modelCall:
		prompt, reply := divide(withRole(x.Input, User), withRole(x.Output, Assistant))
		a.takePrompt(prompt)
		a.Output = reply
	case wrapper:
		a.takePrompt(x.Input)
		a.takeOutcome(withoutCopies(x.Output, x.Input))
	case silent:
		a.Input = x.Input
	}
	for _, m := range slices.Concat(a.Input, a.Output, a.Earlier, a.Tools) {
		a.texts[m.textHash] = true
	}
	return a
}

// Has reports whether the span has a message with the same text.
func (a *SpanMessages) Has(m *Message) bool { return a.texts[m.textHash] }

func ownOrElse(own []*Message, other *Message) []*Message {
	own = slices.DeleteFunc(slices.Clone(own), func(m *Message) bool { return m.Text == "" })
	if len(own) == 0 && other != nil {
		return []*Message{other}
	}
	return own
}

// takePrompt takes as new what the user or the program added after the last reply.
func (a *SpanMessages) takePrompt(prompt []*Message) {
	start := len(prompt)
	for start > 0 && slices.Contains([]Role{User, Document, ""}, prompt[start-1].Role) {
		start--
	}
	a.Earlier = slices.Clone(prompt[:start])
	a.Input = prompt[start:]
}

// takeOutcome takes as a wrapper's output the messages with which it ended: a reply, or
// else the results of tools.
func (a *SpanMessages) takeOutcome(messages []*Message) {
	start := len(messages)
	for start > 0 && messages[start-1].Role.IsModel() == messages[len(messages)-1].Role.IsModel() {
		start--
	}
	a.Earlier = append(a.Earlier, messages[:start]...)
	a.Output = messages[start:]
}

// withoutCopies returns messages less those that repeat one of others, each of which is repeated at most once.
func withoutCopies(messages, others []*Message) (kept []*Message) {
	copies := map[record.Key]int{}
	for _, m := range others {
		copies[m.Hash]++
	}
	for _, m := range messages {
		if copies[m.Hash] > 0 {
			copies[m.Hash]--
		} else {
			kept = append(kept, m)
		}
	}
	return kept
}
