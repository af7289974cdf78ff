package conversation

import (
	"cmp"
	"strings"

	"github.com/tracewalk/tracewalk/internal/pyrepr"
)

// Gist returns a message for a reader who has one line: the text itself, or for JSON its
// members as "key: value", and a lone argument without its key. It may be long, and have
// line breaks.
func (m *Message) Gist() string {
	var p parser
	data := p.decode(m.Text)
	if data == nil && m.Role == ToolResult {
		return withoutPreamble(strings.TrimSpace(m.Text))
	}
	if data == nil {
		return strings.TrimSpace(m.Text)
	}
	if m.Role == ToolCall {
		if task := data.word("description"); task != "" && data.get("prompt") != nil { // it starts a sub-agent
			return task
		}
		if subject := cmp.Or(data.word(fileKeys...), commandIn(data)); subject != "" && callBlocks(m.Text, data) != nil {
			return subject
		}
		if items := data.items(); len(items) == 1 && items[0].text != "" {
			return items[0].text
		}
	}
	if data.isList || len(data.items()) == 0 && m.Role != ToolCall {
		return string(data.appendJSON(nil))
	}
	var members []string
	for _, member := range data.without(pyrepr.ClassKey).items() {
		members = append(members, member.key+": "+member.asText())
	}
	return strings.Join(members, ", ")
}

// withoutPreamble drops the lines about its process that Codex puts before a command's output,
// and those that OpenCode puts around a sub-agent's answer.
func withoutPreamble(result string) string {
	if _, rest, isTask := strings.Cut(result, "<task_result>"); isTask && hasAnyPrefix(result, "<task ", "task_id: ") {
		answer, _, _ := strings.Cut(rest, "</task_result>")
		return strings.TrimSpace(answer)
	}
	_, output, hasOutput := strings.Cut(result, "\nOutput:")
	if !hasOutput || !hasAnyPrefix(result, "Chunk ID: ", "Exit code: ", "Wall time", "Script ") {
		return result
	}
	return cmp.Or(strings.TrimSpace(output), "(no output)")
}
