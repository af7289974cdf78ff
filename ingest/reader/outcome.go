package reader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/producer"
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
	s.exceptions.Read(message)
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
	if producer.IsExceptionName(name) && field.IsWord(name) {
		return name
	}
	return ""
}

// assignOutcome reads a value that can say how a span went. Any one sign of failure is
// enough, so no value clears a flag.
func (s *Builder) assignOutcome(key *Key, value Value) bool {
	m := key.Meaning
	text := value.Text
	switch m {
	case field.Status:
		// A status that says nothing leaves room for one under another key.
		flags := statusFlags(text)
		s.Flags |= flags
		return flags != 0
	case field.Success:
		if isFalse(text) || statusFlags(text) == record.Failed {
			s.Flags |= record.Failed
		}
	case field.Tripped:
		if isTrue(text) {
			s.Flags |= record.Tripped
		}
	case field.Error:
		s.readErrorText(text)
	case field.ErrorType:
		if deniesError(text) {
			break
		}
		s.Flags |= record.Failed
		s.exceptions.Read(text)
		if field.IsWord(text) {
			s.ErrorType = s.batch.Symbol(text)
		}
	case field.ExceptionType:
		s.exceptions.Read(text)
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

// readErrorText reads a value such as that of "error", which in some formats fails a span.
func (s *Builder) readErrorText(text string) {
	s.exceptions.Read(text)
	if s.ErrorKeyFails && !s.inEvent && !deniesError(text) {
		s.Flags |= record.Failed
	}
}

// holdsError reports whether an error's object has any value that reports one.
func (b *Batch) holdsError(v *fastjson.Value) (found bool) {
	object := v.GetObject()
	if object == nil {
		return !deniesError(b.Value(v).Text)
	}
	object.Visit(func(_ []byte, member *fastjson.Value) { found = found || b.holdsError(member) })
	return found
}

// deriveOutcome names a failure, or takes it back if the run was only paused or handed over.
// The name of the exception that did so stays, so that a redacted copy can give it.
func (s *Builder) deriveOutcome() {
	if !s.Flags.Has(record.Failed) {
		return
	}
	s.ErrorType = cmp.Or(s.ErrorType, s.ExceptionType)
	if name := s.exceptions.OnlyControlFlow(); name != "" {
		s.Flags &^= record.Failed
		s.ErrorType = s.batch.Symbol(name)
	}
}

// statusFlags returns the flag that a status word or an HTTP status stands for, if any.
// The word may have a reason after it, as in "error: too many turns".
func statusFlags(text string) record.Flags {
	if len(text) == len("400") && text >= "400" && text <= "599" && scalar.TypeOf(text) == field.Number {
		return record.Failed
	}
	word, _, _ := strings.Cut(clipped(text), ":")
	switch field.Statuses.Name(word) {
	case "failed":
		return record.Failed
	case "running":
		return record.Running
	}
	return 0
}

// deniesError reports whether the value of a key such as "error" says that there was none.
func deniesError(text string) bool {
	text = strings.Trim(text, ` []{}"'.`)
	return scalar.IsBlank(text) || isFalse(text) || isAmong(text, field.NoErrors)
}

func isTrue(text string) bool  { return isAmong(text, field.Yeses) }
func isFalse(text string) bool { return isAmong(text, field.Noes) }

func isAmong(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(word) == len(text) && strings.EqualFold(word, text) })
}
