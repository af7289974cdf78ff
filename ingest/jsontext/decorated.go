package jsontext

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// decorated is the syntax of text that was written for a terminal: in colour, or with
// the name of a container before each line.
type decorated struct{ *Syntax }

// Cut implements reader.Syntax. It cuts only between lines.
func (d *decorated) Cut(data []byte, _ int, flow reader.Flow) int {
	if flow == reader.Ended {
		return len(data)
	}
	lines := undecorated(data[:lastNewline(data)+1])
	cut := d.Syntax.Cut(lines, 0, flow)
	if cut == 0 {
		return 0
	}
	return cut - 1 + len(lineAt(lines, cut-1))
}

// Decode implements reader.Syntax.
func (d *decorated) Decode(b *reader.Batch, block []byte) reader.Syntax {
	d.Syntax.Decode(b, undecorated(block))
	return d
}

// undecorated returns text without its decoration, and copies it only if it has some.
// Spaces at the end make up each line's length, so that lines keep their offsets.
func undecorated(text []byte) []byte {
	var plain []byte
	for at := 0; at < len(text); {
		whole := lineAt(text, at)
		line := bytes.TrimSuffix(whole, []byte("\n"))
		if bare := bareLine(line); len(bare) < len(line) {
			if plain == nil {
				plain = bytes.Clone(text)
			}
			for i := copy(plain[at:], bare); i < len(line); i++ {
				plain[at+i] = ' '
			}
		}
		at += len(whole)
	}
	if plain == nil {
		return text
	}
	return plain
}

// bareLine takes off escape sequences, and what docker compose puts before a line:
//
//	agent-1  | 2026-09-15T14:03:22.000000000Z {
func bareLine(line []byte) []byte {
	if bytes.IndexByte(line, ansi.ESC) >= 0 {
		line = []byte(ansi.Strip(reader.View(line)))
	}
	if len(line) == 0 || (line[0]|0x20)-'a' >= 26 {
		return line
	}
	name, rest, _ := bytes.Cut(line, []byte(" "))
	rest, found := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte("| "))
	if !found || bytes.ContainsAny(name, `{"=`) {
		return line
	}
	const stamp = len("2026-09-15T14:03:22.000000000Z ")
	if len(rest) >= stamp && rest[10] == 'T' && rest[19] == '.' && string(rest[stamp-2:stamp]) == "Z " {
		return rest[stamp:]
	}
	return rest
}
