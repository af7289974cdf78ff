package producer

import "strings"

// Agent frameworks throw an exception to pause for a person, or to hand over to another
// agent, and catch it further up. An instrumentation sees only the exception, and marks
// every span that it passes through as failed.

// controlFlow lists those exceptions.
var controlFlow = map[string]bool{
	"GraphInterrupt":       true, // LangGraph, as are the next four
	"NodeInterrupt":        true,
	"ParentCommand":        true,
	"GraphDrained":         true,
	"GraphBubbleUp":        true,
	"ApprovalRequired":     true, // Pydantic AI, as is the next
	"CallDeferred":         true,
	"GenkitInterrupt":      true, // Genkit, as is the next
	"ToolInterruptError":   true,
	"WaitingForEvent":      true, // LlamaIndex
	"HumanFeedbackPending": true, // CrewAI
	"InterruptException":   true, // Strands
	"BreakpointException":  true, // Haystack
}

// Exceptions is what a span's statuses, messages and stack traces say was thrown.
type Exceptions struct {
	controlFlow string // the name of one that only steers the run
	hasFault    bool
}

// Read looks for the name of an exception at the start of each line of text. Python puts
// it on a stack trace's last line, and JavaScript after the message.
func (e *Exceptions) Read(text string) {
	if name := langGraphPayload(text); name != "" {
		e.controlFlow = name
	}
	for line := range strings.Lines(text) {
		name := className(line)
		switch {
		case controlFlow[name]:
			e.controlFlow = strings.Clone(name)
		case IsExceptionName(name):
			e.hasFault = true
		}
	}
}

// OnlyControlFlow returns the name of an exception that only steers the run, provided that
// no other was thrown. Otherwise it returns "".
func (e *Exceptions) OnlyControlFlow() string {
	if e.hasFault {
		return ""
	}
	return e.controlFlow
}

// IsExceptionName reports whether a word is like TimeoutError or ReadTimeout.
func IsExceptionName(word string) bool {
	for _, suffix := range [...]string{"Error", "Exception", "Timeout"} {
		if len(word) > len(suffix) && strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return false
}

// className returns the first word of a line, without the module of a dotted name.
func className(line string) string {
	if end := strings.IndexAny(line, ":( \r\n"); end >= 0 {
		line = line[:end]
	}
	return line[strings.LastIndexByte(line, '.')+1:]
}

// langGraphPayload names the exception whose message this is, or returns "". In Python,
// the message of LangGraph's exceptions is only the value that they carry.
func langGraphPayload(message string) string {
	value := strings.TrimLeft(message, "([")
	switch {
	case strings.HasPrefix(value, "Interrupt(value="):
		return "GraphInterrupt"
	case strings.HasPrefix(value, "Command(graph="):
		return "ParentCommand"
	}
	return ""
}
