package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// The logs of these tests are from the days of one September, and the time asked for is from the 10th on.
func september(day int) time.Time { return time.Date(2026, time.September, day, 12, 0, 0, 0, time.UTC) }

var tenth = september(10)

// storeLog is a file of a store, and the day of its last write.
type storeLog struct {
	path    string
	written int
	text    string
}

func (l storeLog) write(t *testing.T, home string) {
	t.Helper()
	path := filepath.Join(home, l.path)
	written := september(l.written).Add(time.Hour)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(l.text), 0o600) != nil || os.Chtimes(path, written, written) != nil {
		t.Fatal("cannot write", path)
	}
}

// claudeTurn is a prompt with the title id, and a call of 100 tokens. Both lines get the extra members.
func claudeTurn(session, id string, day int, extra, block string) string {
	at := september(day).Add(time.Minute)
	envelope := fmt.Sprintf(`{"parentUuid": null, %s"sessionId": %q, "cwd": "/a/shop", `, extra, session)
	return envelope + fmt.Sprintf(`"type": "user", "uuid": "u-%s-%s", "timestamp": %q, "message": {"role": "user", "content": %[2]q}}`+"\n", session, id, at.Format(time.RFC3339)) +
		envelope + fmt.Sprintf(`"type": "assistant", "uuid": "a-%s", "timestamp": %q, "message": {"id": "msg-%[1]s", "role": "assistant", "model": "m", "content": [%[3]s], "stop_reason": "end_turn", "usage": {"input_tokens": 100, "output_tokens": 9}}}`+"\n",
		id, at.Add(2*time.Second).Format(time.RFC3339), block)
}

func claudeLog(path string, written int, turns ...string) storeLog {
	return storeLog{".claude/projects/p/" + path, written, strings.Join(turns, "")}
}

// codexLog is a rollout with one turn, whose title is that of the session.
func codexLog(folder, session, parent string, day, written int, tool string) storeLog {
	id := func(name string) string { return fmt.Sprintf("%036s", name) }
	source := `"cli"`
	if parent != "" {
		source = fmt.Sprintf(`{"subagent":{"thread_spawn":{"parent_thread_id":%q}}}`, id(parent))
	}
	var text strings.Builder
	for i, line := range []string{
		fmt.Sprintf(`"session_meta","payload":{"id":%q,"source":%s}`, id(session), source),
		fmt.Sprintf(`"event_msg","payload":{"type":"user_message","message":%q}`, session),
		fmt.Sprintf(`"response_item","payload":{"type":"function_call","name":%q,"call_id":"c"}`, tool),
		`"event_msg","payload":{"type":"token_count","info":{"last_token_usage":{"input_tokens":100},"total_token_usage":{"input_tokens":100}}}`,
	} {
		fmt.Fprintf(&text, `{"timestamp":%q,"type":%s}`+"\n", september(day).Add(time.Duration(i+1)*time.Second).Format(time.RFC3339), line)
	}
	return storeLog{fmt.Sprintf(".codex/%s/rollout-2026-09-01T12-00-00-%s.jsonl", folder, id(session)), written, text.String()}
}

func geminiLog(path, session, kind string, day, written int) storeLog {
	const text = `{"sessionId":%q,"projectHash":"h","kind":%q}
{"id":"u%[1]s","timestamp":%[3]q,"type":"user","content":%[1]q}
{"id":"g%[1]s","timestamp":%[3]q,"type":"gemini","content":"","tokens":{"input":100}}
`
	return storeLog{path, written, fmt.Sprintf(text, session, kind, september(day).Add(time.Minute).Format(time.RFC3339))}
}

func loadAll(t *testing.T, env ingest.Environment) *model.Snapshot {
	t.Helper()
	source, err := ingest.Open(ingest.AllStores, env)
	if err != nil {
		t.Fatal(err)
	}
	update := ingest.Load(t.Context(), pipeline.Options{}, source)
	if update.Err != nil || update.NoTraces != nil {
		t.Fatal(update.Err, update.NoTraces)
	}
	return update.Snapshot
}

// titlesOf lists the titles of the turns and sub-agents, in the order that their traces were read.
func titlesOf(snapshot *model.Snapshot) string {
	var titles []string
	for trace := range snapshot.Traces() {
		for span := range trace.Spans() {
			if span.Title() != "" {
				titles = append(titles, span.Title())
			}
		}
	}
	return strings.Join(titles, " ")
}

func totalsSinceTenth(t *testing.T, snapshot *model.Snapshot) model.Totals {
	t.Helper()
	filter, _ := query.Since(tenth.Format(time.RFC3339), tenth)
	selection, err := query.All(snapshot).Where(t.Context(), filter, nil)
	if err != nil {
		t.Fatal(err)
	}
	var sum model.Totals
	for matches := range selection.Matches() {
		sum.Add(new(matches.Totals()))
	}
	return sum
}

func TestSinceReadsOnlyWhatCanMatter(t *testing.T) {
	const (
		sidechain = `"isSidechain": true, "agentId": "x", `
		spawn     = `{"type": "tool_use", "id": "t", "name": "Task", "input": {"prompt": "sub"}}`
	)
	unrelated := []storeLog{
		claudeLog("old.jsonl", 2, claudeTurn("old", "unrelated", 2, "", "")),
		claudeLog("old/subagents/agent-y.jsonl", 2, claudeTurn("old", "unrelated2", 2, `"isSidechain": true, "agentId": "y", `, "")),
		codexLog("sessions", "unrelated", "", 4, 4, "ls"),
		geminiLog(".gemini/tmp/p/chats/session-1-unrelate.jsonl", "unrelated", "main", 2, 2),
	}
	longPrompt := `"padding": "` + strings.Repeat("x", 100_000) + `", `
	for name, c := range map[string]struct {
		logs  []storeLog
		read  string
		calls int32
	}{
		"nothing is recent": {},
		"a session that began before": {
			[]storeLog{claudeLog("s.jsonl", 11, claudeTurn("s", "a", 3, "", ""), claudeTurn("s", "b", 11, "", ""))}, "a b", 1,
		},
		"the parent of a sub-agent that outlived it": {[]storeLog{
			claudeLog("s.jsonl", 3, claudeTurn("s", "a", 3, "", spawn)),
			claudeLog("s/subagents/agent-x.jsonl", 11, claudeTurn("s", "sub", 11, sidechain, "")),
		}, "a sub sub", 1},
		"the sub-agent of a session that went on": {[]storeLog{
			claudeLog("s.jsonl", 11, claudeTurn("s", "a", 3, "", spawn), claudeTurn("s", "b", 11, "", "")),
			claudeLog("s/subagents/workflows/w/agent-x.jsonl", 3, claudeTurn("s", "sub", 3, sidechain, "")),
		}, "a sub sub b", 1},
		"the same, from an older version": {[]storeLog{
			claudeLog("s.jsonl", 11, claudeTurn("s", "a", 3, "", spawn), claudeTurn("s", "b", 11, "", "")),
			claudeLog("agent-x.jsonl", 3, claudeTurn("s", "sub", 3, sidechain, "")),
		}, "a sub sub b", 1},
		"the original of a copy with new times": {[]storeLog{
			claudeLog("z.jsonl", 3, claudeTurn("z", "a", 3, longPrompt, "")),
			claudeLog("s.jsonl", 12, claudeTurn("s", "a", 11, longPrompt, ""), claudeTurn("s", "b", 12, "", "")),
		}, "a a b", 1},
		"the original of a fork, in another project": {[]storeLog{
			claudeLog("../q/z.jsonl", 3, claudeTurn("z", "a", 3, "", "")),
			claudeLog("s.jsonl", 12, claudeTurn("s", "a", 11, `"forkedFrom": {"sessionId": "z"}, `, ""), claudeTurn("s", "b", 12, "", "")),
		}, "a a b", 1},
		"the archived parent of a Codex sub-agent, and its other one": {[]storeLog{
			codexLog("archived_sessions", "parent", "", 3, 3, "spawn_agent"),
			codexLog("sessions", "early", "parent", 3, 3, "ls"),
			codexLog("sessions", "late", "parent", 11, 11, "ls"),
		}, "parent early late", 1},
		"the parent of a Gemini sub-agent, in the sandbox's folder": {[]storeLog{
			geminiLog(".cache/.gemini/tmp/p/chats/session-1-12345678.jsonl", "12345678-9", "main", 3, 3),
			geminiLog(".cache/.gemini/tmp/p/chats/12345678-9/sub.jsonl", "sub", "subagent", 11, 11),
		}, "12345678-9 sub", 1},
	} {
		t.Run(name, func(t *testing.T) {
			home := newHome(t)
			for _, log := range slices.Concat(unrelated, c.logs) {
				log.write(t, home)
			}
			recent := loadAll(t, ingest.Environment{Since: tenth})
			if got := titlesOf(recent); got != c.read {
				t.Errorf("read %q, want %q", got, c.read)
			}
			got := totalsSinceTenth(t, recent)
			if want := totalsSinceTenth(t, loadAll(t, ingest.Environment{})); got != want || got.Calls != c.calls {
				t.Errorf("totals are %+v, but %+v in a full reading, and should have %d calls", got, want, c.calls)
			}
		})
	}
}

func TestAStoreIsReadInOrderOfTimeWithOriginalsFirst(t *testing.T) {
	home := newHome(t)
	original := claudeTurn("z", "original", 1, "", "")
	for _, log := range []storeLog{
		claudeLog("a.jsonl", 5, claudeTurn("a", "middle", 5, "", "")),
		claudeLog("b.jsonl", 9, original, claudeTurn("b", "fork", 9, "", "")),
		claudeLog("c.jsonl", 3, claudeTurn("c", "oldest", 3, "", "")),
		claudeLog("z.jsonl", 2, original, claudeTurn("z", "sequel", 2, "", "")),
	} {
		log.write(t, home)
	}
	for newestFirst, want := range map[bool]string{true: "original sequel fork middle oldest", false: "oldest middle original sequel fork"} {
		if got := titlesOf(loadAll(t, ingest.Environment{NewestFirst: newestFirst})); got != want {
			t.Errorf("newest first %t: read %q, want %q", newestFirst, got, want)
		}
	}
}

func TestAnOldSessionIsReadWithItsSubAgentsOnceItIsResumed(t *testing.T) {
	home := newHome(t)
	first := claudeTurn("s", "a", 3, "", `{"type": "tool_use", "id": "t", "name": "Task", "input": {"prompt": "sub"}}`)
	claudeLog("s.jsonl", 3, first).write(t, home)
	claudeLog("s/subagents/agent-x.jsonl", 3, claudeTurn("s", "sub", 3, `"isSidechain": true, "agentId": "x", `, "")).write(t, home)
	source, _ := ingest.Open("@claude", ingest.Environment{Since: tenth})
	session := ingest.Start(t.Context(), pipeline.Options{Follow: true}, source)
	defer session.Close()
	await := func(want string) {
		t.Helper()
		got := "nothing"
		for deadline := time.After(time.Minute); got != want; {
			select {
			case update := <-session.Updates():
				if update.Loaded {
					got = titlesOf(update.Snapshot)
				}
			case <-deadline:
				t.Fatalf("read %q, want %q", got, want)
			}
		}
	}
	await("")
	claudeLog("s.jsonl", 11, first, claudeTurn("s", "b", 11, "", "")).write(t, home)
	await("a sub sub b")
}
