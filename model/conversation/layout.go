package conversation

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tracewalk/tracewalk/internal/pyrepr"
)

// Block is a stretch of a message that is drawn in one way. Its text is still raw.
type Block struct {
	Kind BlockKind
	// Language is that of Code, as Markdown names it. It may be "".
	Language string
	Text     string
}

// BlockKind says how a block is drawn.
type BlockKind uint8

// The kinds of block.
const (
	Prose BlockKind = iota // it may be wrapped at spaces
	Code                   // its lines keep their shape
	JSON                   // Code that has been indented
	Diff                   // Code whose lines begin with "+", "-", " " or "@@"
)

// HasDiff reports whether some blocks show an edit.
func HasDiff(blocks []Block) bool {
	return slices.ContainsFunc(blocks, func(b Block) bool { return b.Kind == Diff })
}

// Blocks divides a message for drawing. A tool call that edits a file is a diff, and one that
// writes a file or runs a command is code. It takes time in proportion to the text.
func (m *Message) Blocks() []Block {
	var p parser
	data := p.decode(m.Text)
	if m.Role == ToolCall {
		if blocks := callBlocks(m.Text, data); blocks != nil {
			return blocks
		}
	}
	text := strings.TrimRight(strings.TrimLeft(m.Text, "\n"), " \t\r\n")
	switch {
	case text == "", m.Role == ToolCall && text == NoArguments:
		return nil
	case data != nil:
		return []Block{jsonBlock(data)}
	case m.Role == ToolCall, m.Role == ToolResult && strings.Contains(text, "\n"):
		return []Block{{Kind: Code, Text: text}}
	}
	return markdownBlocks(text)
}

func jsonBlock(data *value) Block {
	compact := data.appendJSON(nil)
	var indented bytes.Buffer
	if err := json.Indent(&indented, compact, "", "  "); err != nil { // it has NaN, as Python writes it
		return Block{Kind: JSON, Language: "json", Text: string(compact)}
	}
	return Block{Kind: JSON, Language: "json", Text: indented.String()}
}

// markdownBlocks sets fenced code apart from the prose around it.
func markdownBlocks(text string) (blocks []Block) {
	var current Block
	var fence string // the one that is open
	start := 0
	at := 0
	end := func() {
		current.Text = strings.Trim(text[start:at], "\r\n")
		if current.Text != "" {
			blocks = append(blocks, current)
		}
	}
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		info := strings.TrimLeft(trimmed, "`")
		marks := trimmed[:len(trimmed)-len(info)]
		switch {
		case fence == "" && len(marks) >= 3 && !strings.Contains(info, "`"):
			end()
			fence = marks
			current = Block{Kind: Code, Language: strings.TrimSpace(info)}
			if current.Language == "diff" {
				current.Kind = Diff
			}
			start = at + len(line)
		case fence != "" && len(marks) >= len(fence) && info == "":
			end()
			fence = ""
			current = Block{}
			start = at + len(line)
		}
		at += len(line)
	}
	end()
	return blocks
}

// The arguments of the coding agents' tools.
var (
	fileKeys    = []string{"file_path", "filePath", "path", "absolute_path", "notebook_path"}
	oldTextKeys = []string{"old_string", "oldString", "old_str", "oldText", "old_text"}
	newTextKeys = []string{"new_string", "newString", "new_str", "newText", "new_text"}
	commandKeys = []string{"command", "cmd"}
)

// callBlocks returns the blocks of a tool call that edits, writes or runs something, or else nil.
func callBlocks(text string, arguments *value) []Block {
	if arguments != nil {
		text = arguments.word("patch", "patchText", "input", "diff")
	}
	if hasAnyPrefix(text, "*** Begin Patch", "*** Update File", "diff --git", "--- ") {
		return []Block{{Kind: Diff, Language: "diff", Text: strings.TrimRight(text, "\n")}}
	}
	file := arguments.word(fileKeys...)
	if patch := arguments.word("patch", "diff"); file != "" && hasAnyPrefix(patch, "@@", "-", "+") {
		return []Block{{Text: file}, {Kind: Diff, Language: "diff", Text: strings.TrimRight(patch, "\n")}}
	}
	edits := arguments.get("edits").items()
	if arguments.get(oldTextKeys...) != nil || arguments.get(newTextKeys...) != nil {
		edits = []*value{arguments}
	}
	var diffs []string
	for _, edit := range edits {
		if diff := lineDiff(edit.word(oldTextKeys...), edit.word(newTextKeys...)); diff != "" {
			diffs = append(diffs, diff)
		}
	}
	content := arguments.word("content", "file_text")
	command := commandIn(arguments)
	switch {
	case len(diffs) > 0:
		return []Block{{Text: file}, {Kind: Diff, Language: "diff", Text: strings.Join(diffs, "\n@@\n")}}
	case file != "" && content != "":
		return []Block{{Text: file}, {Kind: Code, Language: strings.TrimPrefix(path.Ext(file), "."), Text: strings.TrimRight(content, "\n")}}
	case file == "" && command != "":
		return []Block{{Kind: Code, Language: "sh", Text: command}}
	}
	return nil
}

// commandIn returns the command that a tool's arguments run, or "". Some give it as a list of
// words, and then often as a script for a shell.
func commandIn(arguments *value) string {
	command := arguments.get(commandKeys...)
	if command == nil || !command.isList {
		return arguments.word(commandKeys...)
	}
	var words []string
	for _, word := range command.items() {
		words = append(words, word.asText())
	}
	if len(words) == 3 && strings.HasSuffix(words[0], "sh") && (words[1] == "-c" || words[1] == "-lc") {
		return words[2]
	}
	return strings.Join(words, " ")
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

// lineDiff has no line numbers, since an edit does not say where in its file it is.
func lineDiff(before, after string) string {
	wholeLines := func(text string) string {
		if text == "" {
			return ""
		}
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	var lines []string
	for line := range strings.Lines(udiff.Unified("before", "after", wholeLines(before), wholeLines(after))) {
		if strings.HasPrefix(line, "@@") {
			line = "@@\n"
		}
		lines = append(lines, line)
	}
	const headerLines = 3 // the two names and the first "@@"
	return strings.TrimSuffix(strings.Join(lines[min(len(lines), headerLines):], ""), "\n")
}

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
