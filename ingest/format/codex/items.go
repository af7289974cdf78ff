package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// item reads what the model wrote and what it was told. Events repeat the same text.
func (l *line) item() {
	switch kind := l.text("type"); {
	case kind == "message" && l.text("role") == "assistant":
		l.reply(l.Get("content"), record.FinishStop)
	case kind == "reasoning":
		l.reply(l.Value, record.FinishStop)
	case kind == "web_search_call":
		l.reply(nil, record.FinishStop)
		l.toolCall("web_search", l.Get("action"))
	case strings.HasSuffix(kind, "_call"):
		l.reply(l.Value, record.FinishToolCall)
		l.toolCall(cmp.Or(l.text("name"), strings.TrimSuffix(kind, "_call")), reader.First(l.Value, "arguments", "input", "action"))
	case strings.HasSuffix(kind, "_output"):
		l.toolOutput()
	}
}

func (l *line) reply(content *fastjson.Value, finish record.Finish) {
	s := l.begin(replied)
	s.Finish = finish
	s.Message(reader.OutputKey, "assistant", content)
	s.Done()
}

func (l *line) toolCall(name string, arguments *fastjson.Value) {
	b := l.batch
	s := l.begin(toolCalled)
	s.Kind, s.Start, s.Flags = record.KindTool, l.at, record.Running
	if s.ID = b.SpanID(cmp.Or(l.text("call_id"), l.text("id"))); s.ID == 0 {
		s.ID = record.KeyOf(name, strconv.FormatInt(l.at, 10)).ID()
	}
	// The provider runs some tools itself, and gives no output line for them.
	if !l.Exists("call_id") {
		s.End, s.Flags = l.at, record.Ended
	}
	arguments = b.Unquote(arguments)
	turns.SetTool(s, name, arguments)
	s.Set(field.Title, reader.Text(scriptSummary(reader.String(arguments))))
	s.Done()
}

// scriptSummary returns the files that a patch changes, or any other script as it is.
func scriptSummary(script string) string {
	if !strings.HasPrefix(script, "*** Begin Patch") {
		return script
	}
	var files []string
	for text := range strings.Lines(script) {
		if _, file, ok := strings.Cut(text, " File: "); ok && strings.HasPrefix(text, "*** ") {
			files = append(files, file)
		}
	}
	return strings.Join(files, " ")
}

func (l *line) toolOutput() {
	s := l.begin(toolEnded)
	s.ID, s.Kind, s.End, s.Flags = l.batch.SpanID(l.text("call_id")), record.KindTool, l.at, record.Ended
	output := l.Get("output")
	s.DetailJSON(reader.ResultKey, output)
	if wrapped := l.batch.Unquote(output); wrapped.GetObject() != nil {
		turns.SetExitCode(s, wrapped.GetInt("metadata", "exit_code"))
		s.Spawns = record.KeyOf(cmp.Or(reader.String(wrapped, "agent_id"), reader.String(wrapped, "task_name")))
	} else {
		judge(s, turns.Text(output))
	}
	s.Done()
}

// judge reads a tool's outcome from the header of its output, as nothing else gives it.
func judge(s *reader.Builder, output string) {
	header, _, _ := strings.Cut(output[:min(len(output), 400)], "Output:")
	opens := func(with string) bool { return strings.HasPrefix(header, with) }
	switch {
	case opens("aborted"), opens("Wall time") && strings.Contains(header, "aborted by user"):
		turns.Interrupt(s)
	case opens("Script failed"):
		turns.Fail(s, "script_failed", "")
	case opens("Exit code:"):
		turns.SetExitCode(s, turns.CodeAfter(header, "Exit code:"))
	case opens("Chunk ID:"), opens("Wall time"), opens("Command:"), opens("Process exited"):
		turns.SetExitCode(s, turns.CodeAfter(header, "Process exited with code"))
	case opens("exec command rejected"), opens("patch rejected"):
		turns.Fail(s, turns.Denied, header)
	case opens("apply_patch verification failed"), opens("failed to parse function arguments"), opens("failed in sandbox"),
		opens("exec_command failed"), opens("write_stdin failed"), opens("execution error"), opens("unsupported call"):
		turns.Fail(s, turns.ToolError, "")
	}
}

// completed reads the items of a paginated file that no other line gives.
func (l *line) completed(item *fastjson.Value) {
	b := l.batch
	switch reader.String(item, "type") {
	case "UserMessage":
		l.prompt(turns.Text(item.Get("content")), item.Get("content"))
	case "CommandExecution":
		s := l.begin(commandRan)
		s.ID, s.Kind, s.Flags = b.SpanID(reader.String(item, "id")), record.KindTool, record.Ended
		s.Start, s.End = b.Time(l.Get("started_at_ms"), time.Millisecond), cmp.Or(b.Time(l.Get("completed_at_ms"), time.Millisecond), l.at)
		s.Name = b.Symbol("exec_command")
		s.Set(field.Title, reader.Text(turns.Summary(item.Get("command"))))
		s.DetailJSON(reader.ArgumentsKey, item.Get("command"))
		s.DetailJSON(reader.ResultKey, item.Get("aggregated_output"))
		switch status, code := reader.String(item, "status"), item.GetInt("exit_code"); {
		case status == "declined":
			turns.Fail(s, turns.Denied, "")
		case status == "failed" && code == 0:
			turns.Fail(s, turns.ToolError, "")
		default:
			turns.SetExitCode(s, code)
		}
		s.Done()
	}
}
