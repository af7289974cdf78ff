package query

import "testing"

func TestAModelIsFoundWithoutItsRouterReleaseOrTag(t *testing.T) {
	for _, c := range []struct {
		recorded, wanted string
		found            bool
	}{
		{"gpt-4o-2024-08-06", "gpt-4o", true},
		{"claude-sonnet-4-5@20250929", "claude-sonnet-4-5", true},
		{"claude-3-5-haiku-latest", "claude-3-5-haiku", true},
		{"llama3.2:latest", "llama3.2", true},
		{"llama3.2:1b", "llama3.2", true},
		{"anthropic/claude-3.5-sonnet-20240620:beta", "claude-3.5-sonnet", true},
		{"anthropic/claude-3.5-sonnet-20240620:beta", "claude-3.5-sonnet-20240620", true},
		{"gpt-4o-mini-2024-07-18", "gpt-4o", false},
		{"gpt-4o-2024-08-06", "gpt-4o-2024-11-20", false},
		{"llama3.2:1b", "llama3.2:3b", false},
	} {
		if got := isModel(c.recorded, c.wanted); got != c.found {
			t.Errorf("model:%s finds %s: %v", c.wanted, c.recorded, got)
		}
	}
}
