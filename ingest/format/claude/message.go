// Package claude reads Claude Code's session files and its stream-json output.
package claude

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// line is a record of either format, whose envelopes differ but whose messages do not.
type line struct {
	*fastjson.Value
	batch   *reader.Batch
	at      int64
	session string
	scope   record.Scope
	thread  record.Symbol // a sub-agent's, or 0

	// What most lines are asked for.
	kind, cwd, failure           string
	message, forkedFrom, outcome *fastjson.Value
	sidechain, apiError          bool
}

// read finds the line's members in one pass. The formats spell its session's key differently.
func (l *line) read(sessionKey string) {
	for _, member := range l.batch.Listed() {
		switch v := member.Value; member.Key.Text {
		case "type":
			l.kind = reader.String(v)
		case "timestamp":
			l.at = l.batch.Time(v, 0)
		case "cwd":
			l.cwd = reader.String(v)
		case "error":
			l.failure = reader.String(v)
		case "message":
			l.message = v
		case "forkedFrom":
			l.forkedFrom = v
		case "toolUseResult", "tool_use_result":
			l.outcome = v
		case "isSidechain":
			l.sidechain = v.Type() == fastjson.TypeTrue
		case "isApiErrorMessage":
			l.apiError = v.Type() == fastjson.TypeTrue
		case "sessionId", "session_id":
			if member.Key.Text == sessionKey {
				l.session = reader.String(v)
			}
		}
	}
}

// begin starts a draft. Until it is folded, its Run names its thread.
func (l *line) begin(step turns.Step, id string) *reader.Builder {
	return l.own(turns.Begin(l.batch, step, id))
}

func (l *line) own(s *reader.Builder) *reader.Builder {
	s.Scope, s.Run = l.scope, l.thread
	return s
}

// uuid is the line's id. A fork gives its copies new ones, but names the old.
func (l *line) uuid() string {
	return cmp.Or(reader.String(l.forkedFrom, "messageUuid"), reader.String(l.Value, "uuid"))
}

func (l *line) decode() {
	switch l.kind {
	case "assistant":
		l.assistant(l.message)
	case "user":
		l.user(l.message.Get("content"))
	case "system":
		l.system()
	}
}

func (l *line) assistant(message *fastjson.Value) {
	content := message.Get("content")
	failed := l.apiError || l.failure != ""
	synthetic := reader.String(message, "model") == "<synthetic>"
	if synthetic && !failed {
		s := l.begin(turns.Remark, "")
		s.Message(reader.OutputKey, "assistant", content)
		s.Done()
		return
	}
	id := reader.String(message, "id")
	if id == "" {
		id = l.uuid()
	}
	s := l.begin(turns.Call, id)
	s.End = l.at
	if !synthetic {
		responses.AnthropicMessage(s, message)
		s.Message(reader.OutputKey, "assistant", content)
	}
	if failed {
		errorType := l.failure
		if errorType == "" || errorType == "unknown" || !field.IsWord(errorType) {
			errorType = turns.APIError
		}
		turns.Fail(s, errorType, turns.Text(content))
	}
	if l.batch.Detailed() {
		s.DetailJSON("request_id", reader.First(l.Value, "requestId", "request_id"))
	}
	s.Done()
	for _, block := range content.GetArray() {
		if reader.String(block, "type") == "tool_use" {
			l.toolUse(block)
		}
	}
}

func (l *line) toolUse(block *fastjson.Value) {
	id, name, input := reader.String(block, "id"), reader.String(block, "name"), block.Get("input")
	s := l.begin(turns.Tool, id)
	s.Start, s.Flags = l.at, record.Running
	turns.SetTool(s, name, input)
	if name != "Agent" && name != "Task" {
		s.Done()
		return
	}
	s.Agent, s.Spawns = l.batch.Symbol(cmp.Or(reader.String(input, "subagent_type"), "general-purpose")), record.KeyOf(id)
	if l.at == 0 {
		s.Flags |= record.Elastic // only the sub-agent's lines say when it began
	}
	s.Done()
	// Until the result names the sub-agent, its first prompt is all that ties it to this call.
	s = l.begin(turns.Result, id)
	s.Spawns = record.KeyOf(l.session, reader.String(input, "prompt"))
	s.Done()
}

func (l *line) user(content *fastjson.Value) {
	results := false
	for _, block := range content.GetArray() {
		if reader.String(block, "type") == "tool_result" {
			l.toolResult(block)
			results = true
		}
	}
	if !results && !l.GetBool("isMeta") && !l.GetBool("isCompactSummary") && !l.GetBool("isSynthetic") {
		l.prompt(content)
	}
}

func (l *line) toolResult(block *fastjson.Value) {
	s := l.begin(turns.Result, reader.String(block, "tool_use_id"))
	if s.End = l.at; l.at == 0 {
		s.Flags = record.Ended
	}
	s.DetailJSON(reader.ResultKey, block.Get("content"))
	// The result also has the tokens of the sub-agent's last call, which its own lines give.
	s.Spawns = record.KeyOf(reader.String(reader.First(l.outcome, "agentId", "runId")))
	if block.GetBool("is_error") {
		judge(s, turns.Text(block.Get("content")))
	}
	s.Done()
}

// judge names what went wrong with a tool, from the start of its result.
func judge(s *reader.Builder, result string) {
	head := result[:min(len(result), 200)]
	first, _, _ := strings.Cut(head, "\n")
	switch {
	case strings.Contains(head, interruption), strings.HasPrefix(head, "Interrupted by user"):
		turns.Interrupt(s)
	case strings.HasPrefix(first, "Exit code ") && turns.CodeAfter(first, "Exit code") != 0:
		turns.SetExitCode(s, turns.CodeAfter(first, "Exit code"))
	case strings.HasPrefix(head, "The user doesn't want"), strings.HasPrefix(head, "Permission "),
		strings.HasPrefix(head, "Claude requested permissions"):
		turns.Fail(s, turns.Denied, "")
	case strings.HasPrefix(head, "<tool_use_error>"):
		turns.Fail(s, turns.ToolError, between(result, "tool_use_error"))
	default:
		turns.Fail(s, turns.ToolError, "")
	}
}

const interruption = "[Request interrupted"

func (l *line) prompt(content *fastjson.Value) {
	text := typed(content)
	step, title := turns.Prompt, text
	switch opens := func(with string) bool { return strings.HasPrefix(text, with) }; {
	case opens(interruption):
		s := l.begin(turns.End, "")
		s.End = l.at
		s.Event("interrupted", l.at, func() {})
		s.Done()
		return
	case opens("<local-command-"), opens("<bash-std"):
		return
	case opens("<command-"):
		step, title = turns.TentativePrompt, between(text, "command-name")+" "+between(text, "command-args")
	case opens("<bash-input>"):
		step, title = turns.TentativePrompt, "!"+between(text, "bash-input")
	case opens("<task-notification>"):
		title = cmp.Or(between(text, "summary"), "task notification")
	}
	s := l.begin(step, l.uuid())
	s.Start = l.at
	if l.thread != 0 {
		s.SpawnedBy = record.KeyOf(l.session, text)
	}
	turns.SetPrompt(s, title, content)
	s.DetailJSON("version", l.Get("version"))
	s.DetailJSON("git.branch", l.Get("gitBranch"))
	s.Done()
}

// typed returns the text of a prompt, past the context that an editor puts before it.
func typed(content *fastjson.Value) string {
	for _, block := range content.GetArray() {
		text := reader.String(block, "text")
		if text != "" && !strings.HasPrefix(text, "<ide_") && !strings.HasPrefix(text, "<system-reminder>") {
			return text
		}
	}
	return turns.Text(content)
}

// between returns the text of the first element with this tag.
func between(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}

func (l *line) system() {
	switch reader.String(l.Value, "subtype") {
	case "turn_duration":
		s := l.begin(turns.End, "")
		s.End = l.at
		s.Done()
	case "api_error", "api_retry":
		// The call may yet succeed, so this is no failure.
		s := l.begin(turns.Remark, "")
		s.Event("retry", l.at, func() {
			s.DetailJSON("attempt", reader.First(l.Value, "retryAttempt", "attempt"))
			s.DetailJSON("http.response.status_code", cmp.Or(l.Get("error", "status"), l.Get("error_status")))
		})
		s.Done()
	case "compact_boundary":
		l.compaction(reader.First(l.Value, "compactMetadata", "compact_metadata"))
	}
}

func (l *line) compaction(facts *fastjson.Value) {
	start := max(l.at-facts.GetInt64("durationMs")*1e6, 0)
	if reader.String(facts, "trigger") == "manual" {
		// The command's own line comes later.
		s := l.begin(turns.Prompt, "compact-"+l.uuid())
		s.Start, s.Title = start, l.batch.Symbol("/compact")
		s.Done()
	}
	s := l.begin(turns.Tool, l.uuid())
	s.Kind, s.Name, s.Start, s.End = record.KindEvent, l.batch.Symbol("compaction"), start, l.at
	if before := reader.First(facts, "preTokens", "pre_tokens").GetInt(); before > 0 {
		s.Title = l.batch.Symbol("from " + strconv.Itoa(before) + " tokens")
	}
	s.DetailJSON("trigger", facts.Get("trigger"))
	s.Done()
}
