package traces_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/tui/view"
	"github.com/tracewalk/tracewalk/tui/view/viewtest"
)

func claudeTurn(session, folder, prompt string, minute int) string {
	const line = `{"parentUuid":null,"type":"user","uuid":"u%d","timestamp":"2026-10-05T14:%02[1]d:00Z","sessionId":%q,"cwd":%q,` +
		`"message":{"role":"user","content":%q}}` + "\n"
	return fmt.Sprintf(line, minute, session, folder, prompt)
}

// threeSessions has one that began first and ended last, after its shell had moved.
func threeSessions(t *testing.T) *model.Snapshot {
	return ingesttest.Text(t,
		claudeTurn("s1", "/a/shop", "begin", 1)+claudeTurn("s1", "/a/shop/cart", "finish", 9)+`{"type":"ai-title","aiTitle":"Rounding","sessionId":"s1"}`+"\n",
		claudeTurn("s2", "/a/docs", "intro", 2)+claudeTurn("s2", "/a/docs", "outro", 3),
		claudeTurn("s3", "/b/docs", "alone", 4),
	).Snapshot
}

func expectRows(t *testing.T, d *viewtest.Driver, want ...string) {
	t.Helper()
	rows := strings.Split(d.Text(), "\n")[2:]
	for i, text := range want {
		if !strings.Contains(rows[i], text) {
			t.Fatalf("row %d lacks %q:\n%s", i, text, d.Text())
		}
	}
	if strings.TrimSpace(rows[len(want)]) != "" {
		t.Fatalf("there are more than %d rows:\n%s", len(want), d.Text())
	}
}

func TestTheNewestSessionComesFirstAndTheOthersAreFolded(t *testing.T) {
	d := open(t, threeSessions(t)).On("Rounding")
	folded := []string{"▾ shop  Rounding · 2 turns", "├ finish", "└ begin", "▸ b/docs  alone · 1 turn", "▸ a/docs  intro · 2 turns"}
	expectRows(t, d, folded...)

	expectRows(t, d.Filter("outro"), "▾ docs", "└ outro")
	d.Env.Filter = nil
	expectRows(t, d.Refresh(), "▸ shop", "▸ b/docs", "▾ a/docs", "outro", "intro")
}

func TestEnterReadsASessionAndLeavesItFolded(t *testing.T) {
	snapshot := threeSessions(t)
	byTime := snapshot.ByTime()
	d := open(t, snapshot).Press("G enter").Asked(view.OpenRead{Trace: byTime[2].Key()})
	d.Env.Trace = byTime[1].Key() // as when Read has moved to its first turn
	d.Refresh().On("▸ a/docs")
}

func TestYCopiesTheCommandThatResumes(t *testing.T) {
	const command = "cd '/a/shop' && claude --resume s1"
	open(t, threeSessions(t)).Press("j").On("finish").Press("y").Asked(view.Copy{Text: command})
	open(t, threeTraces()).Press("y").Asked(view.Say{Text: "There is no command to resume it: this is no session of a coding agent."})
}
