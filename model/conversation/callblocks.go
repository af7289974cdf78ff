package conversation

import (
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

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
	runsShell := len(words) == 3 && strings.HasSuffix(words[0], "sh")
	if runsShell && (words[1] == "-c" || words[1] == "-lc") {
		return words[2]
	}
	return strings.Join(words, " ")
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
