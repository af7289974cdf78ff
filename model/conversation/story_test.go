package conversation_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/conversation/conversationtest"
)

func readAll(tb testing.TB, snapshot *model.Snapshot) *conversation.Conversation {
	tb.Helper()
	c, err := conversation.Read(tb.Context(), snapshot.ByTime())
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func TestAStoryReadsTheSameInEveryDialect(t *testing.T) {
	for _, options := range []conversationtest.Options{
		{Steps: 14, Seed: 1},
		{Steps: 14, Seed: 2, Compact: true},
		{Steps: 14, Seed: 3, Compact: true, Cache: conversationtest.Clock},
	} {
		story := conversationtest.New(options)
		for _, dialect := range []string{"genai", "openinference", "claude"} {
			t.Run(fmt.Sprintf("%s %+v", dialect, options), func(t *testing.T) {
				c := readAll(t, ingesttest.Text(t, conversationtest.Dialects[dialect](story)).Snapshot)
				want := story.Said()
				if dialect == "claude" {
					want = want[1:]
				}
				same := func(e conversation.Entry, m *conversationtest.Message) bool {
					return string(e.Role) == m.Role && e.Text == m.Text && e.Tool == m.Tool
				}
				if !slices.EqualFunc(c.Entries, want, same) {
					t.Errorf("%d entries do not match the %d messages that were said", len(c.Entries), len(want))
				}
				origin := c.FindOrigin(conversationtest.Claim)
				if origin.Message.Text != story.Steps[story.Claimed].Result.Text || !origin.Span.IsTool() {
					t.Errorf("the claim leads to %s, a %s", origin.Span.Name(), origin.Message.Role)
				}
				if len(origin.Carried) != 1 || origin.Carried[0].Entry != c.Answer() {
					t.Errorf("the claim is carried on by %v", origin.Carried)
				}
			})
		}
	}
}

func TestACallHasThePartsOfItsPrompt(t *testing.T) {
	story := conversationtest.New(conversationtest.Options{Steps: 12, Compact: true, Cache: conversationtest.Clock})
	c := readAll(t, ingesttest.Text(t, story.GenAI()).Snapshot)
	for i, call := range c.Calls {
		step := story.Steps[i]
		same := func(part conversation.Part, m *conversationtest.Message) bool {
			return part.Text == m.Text && c.Entries[part.Entry].Role == part.Role
		}
		previous := i - 1
		if step.Compacted {
			previous = conversation.None
		}
		if !slices.EqualFunc(call.Prompt, step.Sent, same) || call.Previous != previous {
			t.Errorf("call %d has %d parts of %d, and goes on from %d", i, len(call.Prompt), len(step.Sent), call.Previous)
		}
	}
	if revisions := c.Entries[0].Revisions; len(revisions) != 11 || revisions[0].Line != 1 {
		t.Errorf("the system prompt has %d revisions", len(revisions))
	}
}

func TestARunWithNoContentHasCallsButNoEntries(t *testing.T) {
	c := readAll(t, ingesttest.Text(t, conversationtest.New(conversationtest.Options{Steps: 12}).Counts()).Snapshot)
	if len(c.Entries) != 0 || len(c.Calls) != 12 {
		t.Errorf("%d entries and %d calls", len(c.Entries), len(c.Calls))
	}
}

// BenchmarkStory compares reading a long run with loading it.
func BenchmarkStory(b *testing.B) {
	story := conversationtest.New(conversationtest.Options{Steps: 400})
	for _, dialect := range []string{"genai", "openinference"} {
		path := filepath.Join(b.TempDir(), dialect+".jsonl")
		if err := os.WriteFile(path, []byte(conversationtest.Dialects[dialect](story)), 0o600); err != nil {
			b.Fatal(err)
		}
		b.Run(dialect+"/load", func(b *testing.B) {
			for b.Loop() {
				ingesttest.Paths(b, path)
			}
		})
		b.Run(dialect+"/load and read", func(b *testing.B) {
			for b.Loop() {
				readAll(b, ingesttest.Paths(b, path).Snapshot)
			}
		})
	}
}
