package claude

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// interruption begins the text that Claude Code writes when the user stops it.
const interruption = "[Request interrupted"

// planRejection begins the result of a plan that the user sent back.
const planRejection = "The agent proposed a plan that was rejected by the user"

// decodeUser reads the results of tools, or else a prompt.
func (l *line) decodeUser() {
	content := l.message.Get("content")
	hasResults := false
	for _, block := range content.GetArray() {
		if jsontree.String(block, "type") == "tool_result" {
			l.decodeToolResult(block)
			hasResults = true
		}
	}
	if hasResults {
		return
	}
	switch {
	case l.GetBool("isCompactSummary"):
		l.addAside(record.SummaryEvent, content)
	case l.GetBool("isMeta"), l.GetBool("isSynthetic"): // the program added it
	default:
		l.decodePrompt(content)
	}
}

// queuedPrompt returns the text of a line that holds what the user typed while the agent
// worked, or nil. Such a prompt joins the turn that is under way.
func (l *line) queuedPrompt() *fastjson.Value {
	if l.kind != "attachment" || l.text("attachment", "type") != "queued_command" {
		return nil
	}
	if mode := l.text("attachment", "commandMode"); mode != "" && mode != "prompt" {
		return nil
	}
	return l.Get("attachment", "prompt")
}

func (l *line) addAside(event string, content *fastjson.Value) {
	s := l.begin(turns.Remark, "")
	turns.AddAside(s, event, l.at, content)
	s.Done()
}

func (l *line) decodeToolResult(block *fastjson.Value) {
	s := l.begin(turns.Result, jsontree.String(block, "tool_use_id"))
	s.End = l.at
	if l.at == 0 {
		s.Flags = record.Ended
	}
	s.DetailJSON(reader.ResultKey, block.Get("content"))
	// A sub-agent's result also has the tokens of its last call. They are not read, since its own lines give them.
	s.Spawns = record.KeyOf(jsontree.String(jsontree.First(l.toolOutcome, "agentId", "runId")))
	if block.GetBool("is_error") {
		setToolError(s, turns.Text(block.Get("content")))
	}
	s.Done()
}

// setToolError names what went wrong with a tool, from the start of its result.
func setToolError(s *reader.Builder, result string) {
	const headLength = 200
	head := result[:min(len(result), headLength)]
	firstLine, _, _ := strings.Cut(head, "\n")
	exitCode := turns.CodeAfter(firstLine, "Exit code")
	switch {
	case strings.Contains(head, interruption), strings.HasPrefix(head, "Interrupted by user"):
		turns.Interrupt(s)
	case strings.HasPrefix(head, "Exit code ") && exitCode != 0:
		turns.SetExitCode(s, exitCode)
	case turns.StartsWith(head, "The user doesn't want", "Permission ", "Claude requested permissions", planRejection):
		turns.Fail(s, turns.Denied, "")
	case strings.HasPrefix(head, "<tool_use_error>"):
		turns.Fail(s, turns.ToolError, elementText(result, "tool_use_error"))
	default:
		turns.Fail(s, turns.ToolError, "")
	}
}

func (l *line) decodePrompt(content *fastjson.Value) {
	text := typedText(content)
	if strings.HasPrefix(text, interruption) {
		s := l.begin(turns.End, "")
		s.End = l.at
		s.Event("interrupted", l.at, func() {})
		s.Done()
		return
	}
	if turns.StartsWith(text, "<local-command-", "<bash-std") {
		return // the output of a command that the user ran
	}
	step, title := classifyPrompt(text)
	s := l.begin(step, l.uuid())
	s.Start = l.at
	if l.subAgent != 0 {
		s.SpawnedBy = l.promptKey(text)
	}
	turns.SetPrompt(s, title, content)
	s.DetailJSON("version", l.Get("version"))
	s.DetailJSON("cwd", l.Get("cwd"))
	s.DetailJSON("git.branch", l.Get("gitBranch"))
	s.Done()
}

// classifyPrompt returns a prompt's step and title. A slash or shell command is
// tentative, since it may never reach the model.
func classifyPrompt(text string) (step turns.Step, title string) {
	switch {
	case strings.HasPrefix(text, "<command-"):
		return turns.TentativePrompt, elementText(text, "command-name") + " " + elementText(text, "command-args")
	case strings.HasPrefix(text, "<bash-input>"):
		return turns.TentativePrompt, "!" + elementText(text, "bash-input")
	case strings.HasPrefix(text, "<task-notification>"):
		return turns.Prompt, cmp.Or(elementText(text, "summary"), "task notification")
	}
	return turns.Prompt, text
}

// typedText returns the text of a prompt, past the context that an editor puts before it.
func typedText(content *fastjson.Value) string {
	for _, block := range content.GetArray() {
		text := jsontree.String(block, "text")
		if text != "" && !turns.StartsWith(text, "<ide_", "<system-reminder>") {
			return text
		}
	}
	return turns.Text(content)
}

// elementText returns the text of the first element with this tag.
func elementText(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}
