package jsontext

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// terminalSyntax is the syntax of text that was decorated for a terminal: with colours, or
// with the name of a container before each line.
type terminalSyntax struct{ *Syntax }

// Cut implements reader.Syntax. It cuts only between lines.
func (t *terminalSyntax) Cut(data []byte, _ int, flow reader.Flow) int {
	if flow == reader.Ended {
		return len(data)
	}
	lines := withoutDecoration(data[:lastNewline(data)+1])
	cut := t.Syntax.Cut(lines, 0, flow)
	if cut == 0 {
		return 0
	}
	last := cut - 1
	return last + len(lineAt(lines, last))
}

// Decode implements reader.Syntax.
func (t *terminalSyntax) Decode(b *reader.Batch, block []byte) reader.Syntax {
	t.Syntax.Decode(b, withoutDecoration(block))
	return t
}

// withoutDecoration returns text without its decoration, and copies it only if it has
// some. Spaces at the end make up each line's length, so that lines keep their offsets.
func withoutDecoration(text []byte) []byte {
	var plain []byte
	at := 0
	for wholeLine := range bytes.Lines(text) {
		line := bytes.TrimSuffix(wholeLine, []byte("\n"))
		if bare := withoutComposePrefix(withoutEscapes(line)); len(bare) < len(line) {
			if plain == nil {
				plain = bytes.Clone(text)
			}
			copy(plain[at:], bare)
			for i := len(bare); i < len(line); i++ {
				plain[at+i] = ' '
			}
		}
		at += len(wholeLine)
	}
	if plain == nil {
		return text
	}
	return plain
}

func withoutEscapes(line []byte) []byte {
	if bytes.IndexByte(line, ansi.ESC) < 0 {
		return line
	}
	return []byte(ansi.Strip(bytestring.View(line)))
}

// withoutComposePrefix removes the container's name, and perhaps the time, that docker
// compose puts before a line:
//
//	agent-1  | 2026-09-15T14:03:22.000000000Z {
func withoutComposePrefix(line []byte) []byte {
	if len(line) == 0 || !isLetter(line[0]) {
		return line
	}
	name, rest, _ := bytes.Cut(line, []byte(" "))
	rest, found := bytes.CutPrefix(bytes.TrimLeft(rest, " "), []byte("| "))
	if !found || bytes.ContainsAny(name, `{"=`) {
		return line
	}
	const stampLength = len("2026-09-15T14:03:22.000000000Z ")
	if len(rest) < stampLength {
		return rest
	}
	stamp := rest[:stampLength]
	if stamp[len("2026-09-15")] == 'T' && stamp[len("2026-09-15T14:03:22")] == '.' && bytes.HasSuffix(stamp, []byte("Z ")) {
		return rest[stampLength:]
	}
	return rest
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }
