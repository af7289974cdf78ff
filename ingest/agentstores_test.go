package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

// newHome makes a home folder in which each of these files holds a call of one token.
func newHome(t *testing.T, names ...string) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "OPENCODE_DB", "COPILOT_HOME", "PI_CODING_AGENT_DIR",
		"PI_CODING_AGENT_SESSION_DIR", "QWEN_HOME", "QWEN_RUNTIME_DIR", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, "")
	}
	for _, name := range names {
		path := filepath.Join(home, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, fmt.Appendf(nil, `{"trace_id":%q,"input_tokens":1}`, name), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return home
}

func filesOf(t *testing.T, input string) string {
	t.Helper()
	var names []string
	for trace := range ingesttest.Paths(t, input).Snapshot.Traces() {
		names = append(names, filepath.Base(trace.ID()))
	}
	return strings.Join(names, " ")
}

func TestStoresHoldOnlyLogs(t *testing.T) {
	newHome(t, ".claude/projects/p/a.jsonl", ".config/claude/projects/p/b.jsonl", ".claude/projects/p/memory/no.md", ".claude/no.json",
		".codex/sessions/2026/a.jsonl", ".codex/archived_sessions/b.jsonl", ".codex/no.json",
		".copilot/session-state/a.jsonl", ".copilot/session-state/s/events.jsonl", ".copilot/session-state/s/files/no.jsonl",
		".pi/agent/sessions/p/a.jsonl", ".pi/agent/sessions/p/no.html", ".pi/agent/no.jsonl",
		".qwen/projects/p/chats/a.jsonl", ".qwen/projects/p/subagents/s/b.jsonl", ".qwen/projects/p/subagents/s/no.meta.json", ".qwen/projects/p/memory/no.jsonl",
		".gemini/tmp/p/chats/a.jsonl", ".gemini/tmp/p/chats/s/b.jsonl", ".gemini/tmp/p/tool-outputs/no.txt", ".gemini/tmp/no.json",
		".local/share/opencode/opencode.db", ".local/share/opencode/opencode-beta.db", ".local/share/opencode/no.json", ".local/share/opencode/storage/message/no.json")
	for input, want := range map[string]string{
		"@claude": "a.jsonl b.jsonl", "@codex": "a.jsonl b.jsonl", "@gemini": "a.jsonl b.jsonl", "@opencode": "opencode.db opencode-beta.db",
		"@copilot": "a.jsonl events.jsonl", "@pi": "a.jsonl", "@qwen": "a.jsonl b.jsonl",
	} {
		if got := filesOf(t, input); got != want {
			t.Errorf("%s read %q, want %q", input, got, want)
		}
	}
}

func TestVariablesMoveStores(t *testing.T) {
	home := newHome(t, "c/projects/a.jsonl", "x/sessions/a.jsonl", "g/.gemini/tmp/p/chats/a.jsonl", "d/opencode/a.jsonl",
		"o/session-state/a.jsonl", "p/sessions/a.jsonl", "q/projects/p/chats/a.jsonl", ".claude/projects/no.jsonl")
	if stores := ingest.AgentStores(); len(stores) != 1 || stores[0].Input != "@claude" {
		t.Errorf("stores = %v", stores)
	}
	for variable, folder := range map[string]string{"CLAUDE_CONFIG_DIR": "c", "CODEX_HOME": "x", "GEMINI_CLI_HOME": "g", "XDG_DATA_HOME": "d",
		"COPILOT_HOME": "o", "PI_CODING_AGENT_DIR": "p", "QWEN_HOME": "q"} {
		t.Setenv(variable, filepath.Join(home, folder))
	}
	t.Setenv("OPENCODE_DB", "a.jsonl")
	for _, input := range []string{"@claude", "@codex", "@gemini", "@opencode", "@copilot", "@pi", "@qwen"} {
		if got := filesOf(t, input); got != "a.jsonl" {
			t.Errorf("%s read %q", input, got)
		}
	}
}

func TestMissingAndUnknownStores(t *testing.T) {
	newHome(t)
	if _, err := ingest.Open("@cursor", ingest.Environment{}); !strings.Contains(fmt.Sprint(err), "@claude, @codex") {
		t.Errorf("unknown store: %v", err)
	}
	source, err := ingest.Open("@codex", ingest.Environment{})
	if err != nil {
		t.Fatal(err)
	}
	if err := ingest.Load(t.Context(), pipeline.Options{}, source).Err; !strings.Contains(fmt.Sprint(err), "set CODEX_HOME") {
		t.Errorf("missing store: %v", err)
	}
}
