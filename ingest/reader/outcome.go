package reader

import (
	"strings"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Status gives a span's outcome. A message such as "TimeoutError: no answer" also names
// the failure, if nothing else does.
func (s *Builder) Status(failed bool, message string) {
	s.Detail("status.message", Text(message))
	if !failed {
		return
	}
	s.Flags |= record.Failed
	if s.ExceptionType == 0 {
		s.ExceptionType = s.batch.Symbol(exceptionIn(message))
	}
}

// exceptionIn returns the name of the exception that a message begins with, or "".
func exceptionIn(message string) string {
	name := message
	if end := strings.IndexAny(message, ":( \n"); end >= 0 {
		name = message[:end]
	}
	for _, suffix := range [...]string{"Error", "Exception", "Timeout"} {
		if len(name) > len(suffix) && strings.HasSuffix(name, suffix) && field.IsWord(name) {
			return name
		}
	}
	return ""
}

// assignOutcome reads a value that can say how a span went. Any one sign of failure is
// enough, so no value clears a flag.
func (s *Builder) assignOutcome(m field.Meaning, text string) bool {
	switch m {
	case field.Status:
		// A status that says nothing leaves room for one under another key.
		flags := statusFlags(text)
		s.Flags |= flags
		return flags != 0
	case field.Success:
		if isFalse(text) {
			s.Flags |= record.Failed
		}
	case field.Tripped:
		if isTrue(text) {
			s.Flags |= record.Tripped
		}
	case field.Error:
		if isEmpty := text == "[]" || text == "{}"; s.ErrorKeyFails && !isEmpty && !isFalse(text) {
			s.Flags |= record.Failed
		}
	case field.ErrorType:
		if isFalse(text) {
			break
		}
		s.Flags |= record.Failed
		if field.IsWord(text) {
			s.ErrorType = s.batch.Symbol(text)
		}
	case field.ExceptionType:
		if field.IsWord(text) {
			s.ExceptionType = s.batch.Symbol(text)
		}
	case field.Level, field.Message:
		// Only their presence matters, which Has reports: they mark a log line.
	default:
		panicNoField(m)
	}
	return true
}

// statusFlags returns the flag that a status word or an HTTP status stands for, if any.
func statusFlags(text string) record.Flags {
	if len(text) == len("400") && text >= "400" && text <= "599" && scalar.TypeOf(text) == field.Number {
		return record.Failed
	}
	switch field.Statuses.Name(clipped(text)) {
	case "failed":
		return record.Failed
	case "running":
		return record.Running
	}
	return 0
}

func isTrue(text string) bool  { return text == "1" || strings.EqualFold(text, "true") }
func isFalse(text string) bool { return text == "0" || strings.EqualFold(text, "false") }
