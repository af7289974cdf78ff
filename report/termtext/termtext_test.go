package termtext

import (
	"strings"
	"testing"
)

func TestLine(t *testing.T) {
	expectText(t, Line("red\x1b[31m\r\n\tx"), "red␛[31m␍↵ x")
	expectText(t, Line("a\u202eb\u009bc\x7fd\xffe"), "a�b�c�d�e")
	expectText(t, Line("naïve 検索 👩‍💻"), "naïve 検索 👩‍💻")
	expectText(t, Lines("one\r\n\ttwo\a"), "one\n    two␇")
}

func TestFittingGoesByCells(t *testing.T) {
	expectText(t, Pad("検索ツール", 6), "検索… ")
	expectText(t, PadLeft("→", 3), "  →")
	expectText(t, Clip(strings.Repeat("x", 1<<20), 4), "xxx…")
	expectText(t, Clip("abc", 0), "")
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
