// Package turns is what the readers of coding agents' logs share. Their decoders
// make a draft for each Step of a conversation, and a Thread strings the steps into
// traces: a turn, with its model calls and tools below it.
package turns

import (
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Step is the Note of a draft: the part that it plays in a conversation.
type Step uint8

// The steps of a conversation.
const (
	// Prompt begins the turn named by the draft's Trace.
	Prompt Step = iota + 1
	// TentativePrompt begins a turn only if a new model call follows.
	TentativePrompt
	// Call is a model call, or a further part of the one with its ID.
	Call
	// Tool is a tool or other work that the last call asked for.
	Tool
	// Result ends, or adds to, the tool with its ID.
	Result
	// Remark adds to the turn itself.
	Remark
	// End is a Remark after which nothing of the turn is still running.
	End
)

// Begin starts the draft of a step.
func Begin(b *reader.Batch, step Step, id string) *reader.Builder {
	s := b.Span()
	s.Note = step
	switch step {
	case Prompt, TentativePrompt:
		s.Trace = b.TraceID(id)
	case Call:
		s.ID, s.Call, s.Kind = b.SpanID(id), record.KeyOf(id), record.KindChat
	case Tool, Result:
		s.ID, s.Kind = b.SpanID(id), record.KindTool
	}
	return s
}

// Ask gives a turn its title, and the prompt as its content.
func Ask(s *reader.Builder, title string, content *fastjson.Value) {
	s.Set(field.Title, reader.Text(title))
	s.Message(reader.InputKey, "user", content)
}

// summaryKeys are the arguments that say most about a tool call, best first.
var summaryKeys = []string{
	"command", "cmd", "file_path", "filePath", "pattern", "query", "url", "path", "dir_path", "absolute_path",
	"notebook_path", "description", "skill", "name", "subject", "task_name", "target", "prompt", "message",
}

// Use gives a tool its name, its arguments as content, and a line of them as its title.
func Use(s *reader.Builder, name string, arguments *fastjson.Value) {
	s.Set(field.Name, reader.Text(name))
	s.Set(field.Title, reader.Text(Summary(reader.First(arguments, summaryKeys...))))
	s.DetailJSON(reader.ArgumentsKey, arguments)
}

// Summary returns a text as it is, and a list of words as the command that they make.
func Summary(v *fastjson.Value) string {
	var words []string
	for _, word := range v.GetArray() {
		words = append(words, reader.String(word))
	}
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return reader.String(v) + strings.Join(words, " ")
}

// Text returns content that is a string, or else the first text among its parts.
func Text(content *fastjson.Value) string {
	for _, part := range content.GetArray() {
		if text := reader.String(part, "text"); text != "" {
			return text
		}
	}
	return reader.String(content)
}

// Fail marks a span as failed, with a short type that is safe to pass on.
func Fail(s *reader.Builder, errorType, message string) {
	s.Flags |= record.Failed
	s.Set(field.ErrorType, reader.Text(errorType))
	s.Detail(reader.ErrorKey, reader.Text(message))
}

// Exit fails a command whose exit code is not zero.
func Exit(s *reader.Builder, code int) {
	if code != 0 {
		Fail(s, "exit_"+strconv.Itoa(code), "")
	}
}

// CodeAfter returns the number that follows the last label in text, or 0.
func CodeAfter(text, label string) int {
	at := strings.LastIndex(text, label)
	if at < 0 {
		return 0
	}
	rest := strings.TrimLeft(text[at+len(label):], " ")
	code, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "-0123456789"))])
	return code
}

const interrupted = "interrupted"

// Interrupt marks work that the user stopped, which is not a failure.
func Interrupt(s *reader.Builder) { s.Set(field.Finish, reader.Text(interrupted)) }
