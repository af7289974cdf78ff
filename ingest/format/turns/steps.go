// Package turns is what the formats of coding agents' logs share. Such a log is a list
// of messages, not of spans. A format's decoder makes a draft for each [Step] of the
// conversation, and its reducer gives the steps to a [Thread], which makes a trace of
// each turn: the prompt as the root, with the model calls and tools below it.
//
//   - steps.go and outcome.go help a decoder to fill in a draft.
//   - thread.go has the Thread, and passes each step on. threads.go keeps those of sub-agents.
//   - title.go and project.go say what a session is called, and where it belongs.
//   - prompts.go begins turns, and calls.go adds calls and tools to them.
//   - pending.go keeps track of the spans that have not ended.
//
// Which prompts and calls are copies is decided by [count.History].
package turns

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Step is the part that a draft plays in a conversation. It is kept as the draft's Note.
type Step uint8

// The steps of a conversation.
const (
	// Prompt begins the turn named by the draft's Trace, or adds to it if it is under way.
	Prompt Step = iota + 1
	// TentativePrompt begins a turn only if a new model call follows.
	TentativePrompt
	// Call is a model call, or a further part of the one with its ID.
	Call
	// Tool is a tool or other work that the last call asked for.
	Tool
	// Result ends, or adds to, the tool with its ID.
	Result
	// Remark adds to the turn's root span.
	Remark
	// End is a Remark after which nothing of the turn is still running.
	End
)

// IsPrompt reports whether the step is a prompt, tentative or not.
func (step Step) IsPrompt() bool { return step == Prompt || step == TentativePrompt }

// Begin starts the draft of a step. The id is that of the prompt, call or tool.
func Begin(b *reader.Batch, step Step, id string) *reader.Builder {
	s := b.Span()
	s.Payload = step
	switch step {
	case Prompt, TentativePrompt:
		s.Trace = b.TraceID(id)
	case Call:
		s.ID = b.SpanID(id)
		s.Call = record.KeyOf(id)
		s.Kind = record.KindChat
	case Tool, Result:
		s.ID = b.SpanID(id)
		s.Kind = record.KindTool
	}
	return s
}

// These name the agents of calls that are no part of a conversation. Compaction also names
// the event of summarising the history.
const (
	Compaction = "compaction"
	SideCall   = "side call"
)

// BeginEvent starts the draft of a step that is neither a call nor a tool, and takes no time.
func BeginEvent(b *reader.Batch, name, id string, at int64) *reader.Builder {
	s := Begin(b, Tool, id)
	s.Kind = record.KindEvent
	s.Name = b.Symbol(name)
	s.Start = at
	s.End = at
	return s
}

// SetPrompt gives a turn its title, and the prompt as its content.
func SetPrompt(s *reader.Builder, title string, content *fastjson.Value) {
	s.Set(field.Title, reader.Text(title))
	s.DetailMessage(reader.InputKey, "user", content)
}

// AddAside records a message that entered a turn midway, as a record.PromptEvent or a
// record.SummaryEvent.
func AddAside(s *reader.Builder, event string, at int64, content *fastjson.Value) {
	s.Event(event, at, func() { s.DetailMessage(reader.InputKey, "user", content) })
}

// summaryKeys are the arguments that say most about a tool call, best first.
var summaryKeys = []string{
	"command", "cmd", "file_path", "filePath", "pattern", "query", "url", "path", "dir_path", "absolute_path",
	"notebook_path", "description", "skill", "name", "subject", "task_name", "target", "prompt", "message",
}

// SetTool gives a tool its name, its arguments as content, and the most telling of them as its title.
func SetTool(s *reader.Builder, name string, arguments *fastjson.Value) {
	s.Set(field.Name, reader.Text(name))
	if s.WantsToolTitle() {
		s.Set(field.Title, reader.Text(Summary(jsontree.First(arguments, summaryKeys...))))
	}
	s.DetailJSON(reader.ArgumentsKey, arguments)
}

// Summary returns a text as it is, and a list of words as the command that they make.
// Of a shell with a script, such as ["bash", "-lc", "ls"], it returns the script.
func Summary(v *fastjson.Value) string {
	if text := jsontree.String(v); text != "" {
		return text
	}
	var words []string
	for _, word := range v.GetArray() {
		words = append(words, jsontree.String(word))
	}
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return strings.Join(words, " ")
}

// Text returns content that is a string, or else the first text among its parts.
func Text(content *fastjson.Value) string {
	for _, part := range content.GetArray() {
		if text := jsontree.String(part, "text"); text != "" {
			return text
		}
	}
	return jsontree.String(content)
}
