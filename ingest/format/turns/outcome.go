package turns

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// The error types that all coding agents share.
const (
	APIError  = "api_error"
	ToolError = "tool_error"
	Denied    = "denied" // the user or a policy did not allow the tool
)

// Fail marks a span as failed, with a short type that is safe to pass on.
func Fail(s *reader.Builder, errorType, message string) {
	s.Flags |= record.Failed
	s.Set(field.ErrorType, reader.Text(errorType))
	s.Detail(reader.ErrorKey, reader.Text(message))
}

// SetExitCode fails a command whose exit code is not zero.
func SetExitCode(s *reader.Builder, code int) {
	if code != 0 {
		Fail(s, "exit_"+strconv.Itoa(code), "")
	}
}

// Interrupt marks work that the user stopped, which is not a failure.
func Interrupt(s *reader.Builder) { s.Set(field.Finish, reader.Text("interrupted")) }

// CodeAfter returns the number that follows the last label in text, or 0.
func CodeAfter(text, label string) int {
	at := strings.LastIndex(text, label)
	if at < 0 {
		return 0
	}
	rest := strings.TrimLeft(text[at+len(label):], " ")
	afterNumber := strings.TrimLeft(rest, "-0123456789")
	code, _ := strconv.Atoi(rest[:len(rest)-len(afterNumber)])
	return code
}

// StartsWith reports whether text starts with any of the prefixes.
func StartsWith(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
