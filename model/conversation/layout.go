package conversation

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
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
	case text == "", m.Role == ToolCall && text == noArguments:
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
