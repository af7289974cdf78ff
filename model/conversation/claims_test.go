package conversation

import (
	"strings"
	"testing"
)

func TestClaims(t *testing.T) {
	for text, want := range map[string]string{
		"Sorry, the 14-day window for order A-17 ended 21 days ago.":    "14-day|A-17|21 days",
		"It costs $49.99 or 3% of 1,200 in all, since 2024-05-01.":      "$49.99|3%|1,200|2024-05-01",
		"Run `make check` in cart/total.go. See https://x.org/a.":       "make check|cart/total.go|https://x.org/a",
		`Python is by Guido Rossum, who said "keep it simple" in 1991.`: "keep it simple|1991|Guido Rossum",
		"1. Yes.\n2. No.": "",
	} {
		if got := strings.Join((&Message{Text: text}).Claims(10), "|"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestGistLeadsWithWhatMatters(t *testing.T) {
	for _, c := range []struct {
		role       Role
		text, want string
	}{
		{ToolCall, `{"subagent_type":"Explore","description":"Count files","prompt":"Count the files in core."}`, "Count files"},
		{ToolCall, `{"command":["bash","-lc","go test ./..."]}`, "go test ./..."},
		{ToolCall, `{"command":["go","vet"]}`, "go vet"},
		{ToolResult, "Chunk ID: 1a\nWall time: 0.1 seconds\nOutput:\nok  cart", "ok  cart"},
		{ToolResult, "Input: 1\nOutput: 2", "Input: 1\nOutput: 2"},
	} {
		if got := (&Message{Role: c.role, Text: c.text}).Gist(); got != c.want {
			t.Errorf("the gist of %s is %q, want %q", c.text, got, c.want)
		}
	}
}
