package sessions_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/sessions"
)

const (
	minute = time.Minute
	hour   = time.Hour
)

func TestStatus(t *testing.T) {
	asked := prompt(0, "Fix it")
	inBash := asked + uses(2*second, "Bash")
	counted := codexTurn(0, "c1") + tokenCount(second, codexCounts, "null")
	apiError := claude(2*second, "assistant", `"isApiErrorMessage":true,"error":"rate_limit","message":{"model":"<synthetic>","content":[]}`)
	inBackground := asked + uses(second, "Agent") + result(2*second, "Agent") + inSubAgent(prompt(2*second, "Look"))
	for _, c := range []struct {
		name, log string
		now       time.Duration
		want      string
	}{
		{"a prompt", asked, 10 * second, "thinking 10s"},
		{"a tool", inBash, 42 * second, "running Bash 40s"},
		{"its result", inBash + result(5*second, "Bash"), 10 * second, "thinking 5s"},
		{"a tool in a killed program", inBash, hour, "stalled Bash 59m58s"},
		{"a tool that an earlier turn left", inBash + turn(minute), 2 * minute, "waiting 59s"},
		{"a question", asked + uses(0, "AskUserQuestion"), 2 * hour, "asking AskUserQuestion 2h0m0s"},
		{"an answer", turn(0), 12 * minute, "waiting 11m59s"},
		{"an old answer", turn(0), 2 * hour, "idle 1h59m59s"},
		{"a clock that is behind", inBash, -hour, "running Bash 0s"},
		{"an interrupt", inBash + prompt(4*second, "[Request interrupted by user]"), 10 * second, "waiting 6s"},
		{"an error", asked + apiError, 10 * second, "failed rate_limit 8s"},
		{"a compaction", turn(0) + compaction(5*second), 10 * second, "waiting 5s"},
		{"a reply with no finish", asked + reply(0, "null", done, cached), 10 * second, "thinking 10s"},
		{"the same, later", asked + reply(0, "null", done, cached), minute, "waiting 1m0s"},
		{"a sub-agent's tool", asked + uses(second, "Agent") + inSubAgent(prompt(2*second, "Look")+uses(3*second, "Grep")), 10 * second, "running Grep 7s"},
		{"one in the background", inBackground + turn(4*second) + inSubAgent(uses(6*second, "Grep")), 10 * second, "running Grep 4s"},
		{"a stray sub-agent", turn(0) + inSubAgent(prompt(2*second, "Look")), 10 * second, "waiting 9s"},
		{"Codex, midway", counted, minute, "thinking 59s"},
		{"Codex, done", counted + codex(2*second, "event_msg", `"type":"task_complete"`), minute, "waiting 58s"},
		{"Codex, failed", counted + codex(2*second, "event_msg", `"type":"task_complete","error":{"message":"no"}`), minute, "failed api_error 58s"},
	} {
		status := boardAt(t, c.now, c.log).Sessions[0].Status(noon.Add(c.now))
		if got := strings.Join(strings.Fields(fmt.Sprintln(status.State, status.Tool, status.Error, status.For)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestASessionWithNoTimesIsIdle(t *testing.T) {
	snapshot := ingesttest.Text(t, strings.ReplaceAll(turn(0), `"timestamp"`, `"other"`)).Snapshot
	board := sessions.NewBoard(snapshot, sessions.Options{Now: noon, Since: noon, OrLatest: true})
	if status := board.Sessions[0].Status(noon); status != (sessions.Status{State: sessions.Idle}) || !board.Latest {
		t.Errorf("got %+v", status)
	}
}

func TestContextAndCache(t *testing.T) {
	withUsage := func(usage string) string { return prompt(0, "Fix it") + reply(second, `"end_turn"`, done, usage) }
	forAnHour := withUsage(cached + `,"cache_creation":{"ephemeral_1h_input_tokens":1000}`)
	readsOnly := prompt(minute, "Go on") + reply(minute+second, `"end_turn"`, done, `"input_tokens":0,"cache_read_input_tokens":50000`)
	subAgent := uses(2*second, "Agent") + inSubAgent(prompt(3*second, "Look")+reply(4*second, `"end_turn"`, done, `"input_tokens":7`))
	counted := codexTurn(0, "c1") + tokenCount(second, codexCounts, "null")
	for _, c := range []struct {
		name, log string
		now       time.Duration
		want      string // tokens, fill, cache and its time left
	}{
		{"a fresh cache", turn(0), minute, "50000 0.25 warm 4m0s"},
		{"an old one", turn(0), 5 * minute, "50000 0.25 expired 0s"},
		{"one of an hour", forAnHour, 10 * minute, "50000 0.25 warm 50m0s"},
		{"renewed by a read", forAnHour + readsOnly, 10 * minute, "50000 0.25 warm 51m0s"},
		{"then written for five minutes", forAnHour + turn(minute), 10 * minute, "50000 0.25 expired 0s"},
		{"no cache", withUsage(`"input_tokens":2000`), minute, "2000 0.01 none 0s"},
		{"beyond the listed window", withUsage(`"input_tokens":300000`), minute, "300000 0 none 0s"},
		{"a sub-agent's is its own", prompt(0, "Fix it") + subAgent, minute, "50000 0.25 warm 4m0s"},
		{"compacted", turn(0) + compaction(5*second), minute, "0 0 none 0s"},
		{"a share of the session's input", copilotLog, minute, "0 0 none 0s"},
		{"Codex's own window", counted, minute, "1000 0.25 warm 4m0s"},
		{"OpenAI may keep it", counted, hour, "1000 0.25 unknown 0s"},
	} {
		context := boardAt(t, c.now, c.log).Sessions[0].Context
		fill, _ := context.Fill()
		cache, left := context.Cache(noon.Add(c.now))
		if got := fmt.Sprintf("%d %v %s %v", context.Tokens, fill, cache, left); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func describeLimits(board *sessions.Board, now time.Time) string {
	var parts []string
	for _, limits := range board.Limits {
		for _, w := range limits.Windows {
			resets := time.Unix(0, w.ResetsAt).UTC().Format("15:04")
			parts = append(parts, fmt.Sprintf("%s%s %v%% of %v to %s, %v old", limits.Agent, limits.Name, w.UsedPercent, w.Length, resets, limits.Age(now)))
		}
	}
	return strings.Join(parts, "; ")
}

func TestLimits(t *testing.T) {
	used := func(id string, percent int) string {
		return fmt.Sprintf(`{"limit_id":%q,"primary":{"used_percent":%d,"window_minutes":300,"resets_at":%d},"secondary":null}`,
			id, percent, noon.Add(2*hour).Unix())
	}
	first := codexTurn(0, "c1") + tokenCount(minute, codexCounts, used("codex", 40))
	noCall := codex(0, "session_meta", `"id":"c1"`) + codex(0, "event_msg", `"type":"task_started","turn_id":"t"`)
	older := `{"primary":{"used_percent":5,"window_minutes":300,"resets_in_seconds":600},"secondary":{"used_percent":6,"window_minutes":10080,"resets_in_seconds":60}}`
	for _, c := range []struct {
		name string
		logs []string
		want string
	}{
		{"with a count", []string{first}, "codex 40% of 5h0m0s to 14:00, 9m0s old"},
		{"with a repeated count", []string{first + tokenCount(2*minute, codexCounts, used("codex", 0))}, "codex 0% of 5h0m0s to 14:00, 8m0s old"},
		{"with no call", []string{noCall + tokenCount(minute, "null", used("codex", 100))}, "codex 100% of 5h0m0s to 14:00, 9m0s old"},
		{"of two sessions", []string{codexTurn(2*minute, "c2") + tokenCount(3*minute, codexCounts, used("codex", 45)), first}, "codex 45% of 5h0m0s to 14:00, 7m0s old"},
		{"a newer session without", []string{first, codexTurn(2*minute, "c2")}, "codex 40% of 5h0m0s to 14:00, 9m0s old"},
		{"a model's own", []string{first + tokenCount(2*minute, "null", used("-spark", 3))}, "codex 40% of 5h0m0s to 14:00, 9m0s old; codex-spark 3% of 5h0m0s to 14:00, 8m0s old"},
		{"an older form", []string{codexTurn(0, "c1") + tokenCount(minute, codexCounts, older)}, "codex 5% of 5h0m0s to 12:11, 9m0s old; codex 6% of 168h0m0s to 12:02, 9m0s old"},
		{"Claude Code has none", []string{turn(0)}, ""},
	} {
		if got := describeLimits(boardAt(t, 10*minute, c.logs...), noon.Add(10*minute)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func describeWindow(w sessions.Window, now time.Time) string {
	if !w.IsOpen(now) {
		return "closed"
	}
	return fmt.Sprintf("%d from %s, placed: %v", w.Spent.Calls, w.Start.UTC().Format("15:04"), !w.End.IsZero())
}

func TestClaudeWindow(t *testing.T) {
	var allDay string
	for at := -26 * hour; at < 0; at += 2 * hour {
		allDay += turn(at)
	}
	for _, c := range []struct{ name, log, want string }{
		{"opens at the hour", turn(-160*minute) + turn(-hour), "2 from 09:00, placed: true"},
		{"follows the one before", turn(-7*hour) + turn(-3*hour) + turn(-50*minute), "1 from 11:00, placed: true"},
		{"has ended", turn(-6*hour) + turn(-2*hour), "closed"},
		{"has no pause to go by", allDay, "2 from 07:00, placed: false"},
		{"is not Codex's", codexTurn(-hour, "c1") + tokenCount(-hour+second, codexCounts, "null"), "closed"},
	} {
		if got := describeWindow(boardAt(t, 0, c.log).Window, noon); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPeriodChoosesSessionsButCutsNone(t *testing.T) {
	logs := []string{inSession("old", turn(-30*hour)), inSession("long", turn(-20*hour)+turn(-hour)), inSession("new", turn(-minute))}
	board := boardAt(t, 0, logs...)
	var got []string
	for _, s := range board.Sessions {
		got = append(got, fmt.Sprint(s.ID, " ", s.Totals.Calls))
	}
	if want := []string{"new 1", "long 2"}; !slices.Equal(got, want) || board.Spent.Calls != 2 {
		t.Errorf("got %v with %d calls today, want %v with 2", got, board.Spent.Calls, want)
	}
	if working, waiting := board.CountOthers("long", noon); working != 0 || waiting != 1 {
		t.Errorf("%d others are working and %d waiting, want 0 and 1", working, waiting)
	}
}

func TestStatusLineGivesTheTrueWindows(t *testing.T) {
	line := new(sessions.StatusLine)
	err := json.Unmarshal(fmt.Appendf(nil, `{"session_id":"s1","context_window":{"context_window_size":1000000},
		"rate_limits":{"five_hour":{"used_percentage":23.5,"resets_at":%d}}}`, noon.Add(270*minute).Unix()), line)
	if err != nil {
		t.Fatal(err)
	}
	snapshot := ingesttest.Text(t, turn(-hour)+turn(-minute)).Snapshot
	board := sessions.NewBoard(snapshot, sessions.Options{Now: noon, Since: noon, StatusLine: line})
	fill, _ := board.Session("s1").Context.Fill()
	got := fmt.Sprint(fill, "; ", board.Reported[0].UsedPercent, "% of ", board.Reported[0].Length, "; ", describeWindow(board.Window, noon))
	if want := "0.05; 23.5% of 5h0m0s; 1 from 11:30, placed: true"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func resumeCommand(t *testing.T, id, folder string) string {
	quoted, _ := json.Marshal(folder)
	log := strings.ReplaceAll(inSession(id, turn(0)), `"/src/shop"`, string(quoted))
	command, _ := sessions.ResumeCommand(ingesttest.Text(t, log).Snapshot.Trace(0))
	return command
}

func TestResumeCommand(t *testing.T) {
	for _, c := range []struct{ id, folder, want string }{
		{"s1", "/src/shop", `cd '/src/shop' && claude --resume s1`},
		{"s1", "/src/shop/.claude/worktrees/fix", `cd '/src/shop/.claude/worktrees/fix' && claude --resume s1`},
		{"s1", `C:\My Work\shop`, `cd "C:\My Work\shop" && claude --resume s1`},
		{"s1", `C:\%TEMP%`, `claude --resume s1`},
		{"s1", "/src/two\nlines", `claude --resume s1`},
		{"s1", `/src/back\`, `claude --resume s1`},
		{"s1", "-", `claude --resume s1`},
		{"s1; ls", "/src/shop", ""},
		{"--help", "/src/shop", ""},
	} {
		if got := resumeCommand(t, c.id, c.folder); got != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.id, c.folder, got, c.want)
		}
	}
}

func TestAShellReadsTheFolderAsItIs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	const folder = "/it's $(echo a) `echo b` \"c\" *; é"
	cd, _, _ := strings.Cut(resumeCommand(t, "s1", folder), " && ")
	printed, err := exec.Command("sh", "-c", "printf %s"+strings.TrimPrefix(cd, "cd")).Output()
	if string(printed) != folder {
		t.Errorf("%s gave %q, %v", cd, printed, err)
	}
}
