package conversation

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
)

// readPause returns what a LangGraph node asked a person when it paused. That is recorded
// only in the message of the exception by which it pauses.
func (p *parser) readPause(event record.Event) (questions []*Message) {
	for _, a := range event.Attributes {
		if a.Key != "exception.message" {
			continue
		}
		// Python writes only the list of interrupts. JavaScript adds its name and stack.
		list, _, isJavaScript := strings.Cut(a.Value, "\n\nGraphInterrupt: ")
		if !isJavaScript && !hasAnyPrefix(list, "(Interrupt(", "[Interrupt(") {
			continue
		}
		if items, isTuple := strings.CutPrefix(list, "("); isTuple {
			list = "[" + strings.TrimSuffix(items, ")") + "]"
		}
		for _, interrupt := range p.decode(list).items() {
			questions = append(questions, p.listOf(Message{Role: Assistant, Text: interrupt.get("value").asText()})...)
		}
	}
	return questions
}
