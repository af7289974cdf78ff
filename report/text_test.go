package report

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
)

func TestAnyTextStaysText(t *testing.T) {
	pieces := []string{"a", " ", "検", "👩‍💻", "e\u0301", "\x1b[2J", "\x1b]0;t\a", "\r", "\n", "\b", "\u009b", "\u2066", "\xc2", "\x00", `"`}
	unsafe := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var text string
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		width := 1 + random.IntN(20)
		if cell := termtext.Pad(termtext.Clip(text, width), width); termtext.Width(cell) != width {
			t.Fatalf("%q takes %d cells, want %d", cell, termtext.Width(cell), width)
		}
		encoded := jsonwrite.AppendQuoted(nil, text)
		table := newTableDocument(document.Column{Title: "name"})
		table.Add(termtext.Plain, text)
		asCSV := strings.Replace(table.drawn(t, Output{Form: CSV}), "\n", "", 2)
		asMarkdown := strings.Replace(table.drawn(t, Output{Form: Markdown}), "\n", "", 4)
		for _, out := range []string{termtext.Line(text), asCSV, asMarkdown, string(encoded)} {
			if !utf8.ValidString(out) || strings.ContainsFunc(out, unsafe) {
				t.Fatalf("%q came out as %q", text, out)
			}
		}
		var decoded string
		if err := json.Unmarshal(encoded, &decoded); err != nil || utf8.ValidString(text) && decoded != text {
			t.Fatalf("%q came back from JSON as %q: %v", text, decoded, err)
		}
	}
}
