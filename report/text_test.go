package report

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tracewalk/tracewalk/report/termtext"
)

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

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
		var encoded bytes.Buffer
		if err := writeJSONLine(&encoded, text); err != nil {
			t.Fatal(err)
		}
		for _, out := range []string{termtext.Line(text), csvCell(text), markdownText(text), strings.TrimSuffix(encoded.String(), "\n")} {
			if !utf8.ValidString(out) || strings.ContainsFunc(out, unsafe) {
				t.Fatalf("%q came out as %q", text, out)
			}
		}
		var decoded string
		if err := json.Unmarshal(encoded.Bytes(), &decoded); err != nil || utf8.ValidString(text) && decoded != text {
			t.Fatalf("%q came back from JSON as %q: %v", text, decoded, err)
		}
	}
}

func TestCSVCell(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+cmd": "'+cmd", "@SUM(A1)": "'@SUM(A1)", "-2+3": "'-2+3", "\t=x": "' =x", "-Inf": "'-Inf",
		"-0.5": "-0.5", "a=b": "a=b", "": "",
	} {
		expectText(t, csvCell(text), want)
	}
}

func TestMarkdownText(t *testing.T) {
	for text, want := range map[string]string{
		"lookup_order costs $0.01": "lookup_order costs $0.01",
		"![x](https://a.test)":     `!\[x\](https\://a.test)`,
		"<b>*a* _b_ `c` | d":       "\\<b\\>\\*a\\* \\_b\\_ \\`c\\` \\| d",
		"www.a.test $x$ @team":     `www\.a.test \$x\$ @&#8288;team`,
	} {
		expectText(t, markdownText(text), want)
	}
	expectText(t, markdownItem("- item"), `\- item`)
	expectText(t, markdownItem("1. item"), `1\. item`)
	expectText(t, markdownItem("1.5k tokens"), "1.5k tokens")
}
