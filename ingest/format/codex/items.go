package codex

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// decodeItem reads what the model wrote and what its tools returned. Prompts are read from events.
func (l *line) decodeItem() {
	switch kind := l.text("type"); {
	case kind == "message" && l.text("role") == "assistant":
		l.addReply(l.Get("content"), record.FinishStop)
	case kind == "reasoning":
		l.addReply(l.Value, record.FinishStop)
	case kind == "web_search_call": // the provider searches, and the reply goes on
		l.addSearch()
		l.addToolCall("web_search", l.Get("action"))
	case strings.HasSuffix(kind, "_call"):
		l.addReply(l.Value, record.FinishToolCall)
		name := cmp.Or(l.text("name"), strings.TrimSuffix(kind, "_call"))
		l.addToolCall(name, jsontree.First(l.Value, "arguments", "input", "action"))
	case strings.HasSuffix(kind, "_output"):
		l.decodeToolOutput()
	}
}

func (l *line) addReply(content *fastjson.Value, finish record.Finish) {
	s := l.begin(replied)
	s.Finish = finish
	s.DetailMessage(reader.OutputKey, "assistant", content)
	s.Done()
}

func (l *line) addSearch() {
	s := l.begin(replied)
	s.Finish = record.FinishStop
	if responses.IsPaidSearch(l.Value) {
		s.Measures[field.WebSearches] = 1
	}
	s.Done()
}

func (l *line) addToolCall(name string, arguments *fastjson.Value) {
	s := l.begin(toolCalled)
	s.Kind = record.KindTool
	s.ID = l.batch.SpanID(cmp.Or(l.text("call_id"), l.text("id")))
	if s.ID == 0 {
		s.ID = l.timedID(name)
	}
	s.Start = l.at
	if l.Exists("call_id") {
		s.Flags = record.Running
	} else {
		// The provider runs some tools itself, and gives no output line for them.
		s.End = l.at
		s.Flags = record.Ended
	}
	arguments = l.batch.Unquote(arguments)
	turns.SetTool(s, name, arguments)
	s.Set(field.Title, reader.Text(scriptSummary(jsontree.String(arguments))))
	s.Done()
}

// patchedFile matches a line that names a file of a patch, also in a string within a script.
var patchedFile = regexp.MustCompile(`\*\*\* (?:Add|Update|Delete) File: (.+?)(?:\n|\\n|$)`)

// scriptSummary returns the files that a patch changes, or that a script patches. Any other
// script it returns as it is.
func scriptSummary(script string) string {
	_, patch, _ := strings.Cut(script, "*** Begin Patch")
	var files []string
	for _, match := range patchedFile.FindAllStringSubmatch(patch, -1) {
		files = append(files, match[1])
	}
	return cmp.Or(strings.Join(files, " "), script)
}

func (l *line) decodeToolOutput() {
	s := l.begin(toolEnded)
	s.ID = l.batch.SpanID(l.text("call_id"))
	s.Kind = record.KindTool
	s.End = l.at
	s.Flags = record.Ended
	output := l.Get("output")
	s.DetailJSON(reader.ResultKey, output)
	if object := l.batch.Unquote(output); object.GetObject() != nil {
		turns.SetExitCode(s, object.GetInt("metadata", "exit_code"))
		s.Spawns = record.KeyOf(cmp.Or(jsontree.String(object, "agent_id"), jsontree.String(object, "task_name")))
	} else {
		setOutcome(s, turns.Text(output))
	}
	s.Done()
}

// toolErrorPrefixes begin the output of a tool that could not run.
var toolErrorPrefixes = []string{
	"apply_patch verification failed", "failed to parse function arguments", "failed in sandbox",
	"exec_command failed", "write_stdin failed", "execution error", "unsupported call",
}

// setOutcome reads a tool's outcome from the header of its output, as nothing else gives it.
func setOutcome(s *reader.Builder, output string) {
	const longestHeader = 400
	header, _, _ := strings.Cut(output[:min(len(output), longestHeader)], "Output:")
	abortedMidway := strings.HasPrefix(header, "Wall time") && strings.Contains(header, "aborted by user")
	switch {
	case strings.HasPrefix(header, "aborted"), abortedMidway:
		turns.Interrupt(s)
	case strings.HasPrefix(header, "Script failed"):
		turns.Fail(s, "script_failed", "")
	case strings.HasPrefix(header, "Exit code:"):
		turns.SetExitCode(s, turns.CodeAfter(header, "Exit code:"))
	case turns.StartsWith(header, "Chunk ID:", "Wall time", "Command:", "Process exited"):
		turns.SetExitCode(s, turns.CodeAfter(header, "Process exited with code"))
	case turns.StartsWith(header, "exec command rejected", "patch rejected"):
		turns.Fail(s, turns.Denied, header)
	case turns.StartsWith(header, toolErrorPrefixes...):
		turns.Fail(s, turns.ToolError, "")
	}
}

// decodeCompletedItem reads the items of a paginated file that no other line gives.
func (l *line) decodeCompletedItem(item *fastjson.Value) {
	switch jsontree.String(item, "type") {
	case "UserMessage":
		l.decodePrompt(turns.Text(item.Get("content")), item.Get("content"))
	case "CommandExecution":
		l.decodeCommand(item)
	case "FileChange":
		l.addPatch(jsontree.String(item, "id"), item)
	case "McpToolCall":
		failed := jsontree.String(item, "status") == "failed" || item.GetBool("result", "isError")
		l.addMCPCall(jsontree.String(item, "id"), item, item.Get("result"), failed, jsontree.String(item, "error", "message"))
	}
}

// decodeMCPEnd reads the event that gives the outcome of an MCP call, in a file that is not paginated.
func (l *line) decodeMCPEnd() {
	failed := l.Exists("result", "Err") || l.GetBool("result", "Ok", "isError")
	l.addMCPCall(l.text("call_id"), l.Get("invocation"), l.Get("result", "Ok"), failed, l.text("result", "Err"))
}

// addMCPCall gives the outcome of an MCP call, which its output does not show.
func (l *line) addMCPCall(id string, invocation, result *fastjson.Value, failed bool, message string) {
	s := l.beginCommand(id)
	turns.SetTool(s, jsontree.String(invocation, "tool"), invocation.Get("arguments"))
	s.Title = cmp.Or(s.Title, l.batch.Symbol(jsontree.String(invocation, "server")))
	s.DetailJSON(reader.ResultKey, result.Get("content"))
	if failed {
		turns.Fail(s, turns.ToolError, message)
	}
	s.Done()
}

// addPatch gives the files and the outcome of a patch.
func (l *line) addPatch(id string, patch *fastjson.Value) {
	var files []string
	patch.GetObject("changes").Visit(func(file []byte, _ *fastjson.Value) { files = append(files, string(file)) })
	slices.Sort(files)
	s := l.beginCommand(id)
	s.Name = l.batch.Symbol("apply_patch")
	s.Set(field.Title, reader.Text(strings.Join(files, " ")))
	s.DetailJSON(reader.ArgumentsKey, patch.Get("changes"))
	s.DetailJSON(reader.ResultKey, patch.Get("stdout"))
	switch status := jsontree.String(patch, "status"); {
	case status == "declined":
		turns.Fail(s, turns.Denied, "")
	case status == "failed", patch.Exists("success") && !patch.GetBool("success"):
		turns.Fail(s, turns.ToolError, jsontree.String(patch, "stderr"))
	}
	s.Done()
}

// beginCommand begins the draft of a command, a patch or an MCP call that has ended.
func (l *line) beginCommand(id string) *reader.Builder {
	b := l.batch
	s := l.begin(commandRan)
	s.ID = b.SpanID(id)
	s.Kind = record.KindTool
	s.Flags = record.Ended
	s.Start = b.Time(l.Get("started_at_ms"), time.Millisecond)
	s.End = cmp.Or(b.Time(l.Get("completed_at_ms"), time.Millisecond), l.at)
	return s
}

func (l *line) decodeCommand(item *fastjson.Value) {
	s := l.beginCommand(jsontree.String(item, "id"))
	s.Name = l.batch.Symbol("exec_command")
	s.Set(field.Title, reader.Text(turns.Summary(item.Get("command"))))
	s.DetailJSON(reader.ArgumentsKey, item.Get("command"))
	s.DetailJSON(reader.ResultKey, item.Get("aggregated_output"))
	status := jsontree.String(item, "status")
	exitCode := item.GetInt("exit_code")
	switch {
	case status == "declined":
		turns.Fail(s, turns.Denied, "")
	case status == "failed" && exitCode == 0:
		turns.Fail(s, turns.ToolError, "")
	default:
		turns.SetExitCode(s, exitCode)
	}
	s.Done()
}
