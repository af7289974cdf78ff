package stats_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/exp/golden"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui"
	statsview "github.com/tracewalk/tracewalk/tui/stats"
	"github.com/tracewalk/tracewalk/tui/view"
	"github.com/tracewalk/tracewalk/tui/view/viewtest"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

func samples(t *testing.T) *model.Snapshot {
	t.Helper()
	source, err := ingest.Open("../../sample-traces", ingest.Environment{})
	if err != nil {
		t.Fatal(err)
	}
	flat := price.New(price.Override{Input: 3, Output: 15, Cached: 0.3}, price.Override{Model: "llama3.2", Local: true})
	return ingest.Load(context.Background(), pipeline.Options{Pricer: flat, Details: true}, source).Snapshot
}

func open(snapshot *model.Snapshot, width, height int) *tui.Headless {
	screen := tui.NewHeadless(tui.Options{Inputs: []string{"traces"}}, width, height, modeltest.Epoch)
	screen.Press("4")
	show(screen, snapshot)
	return screen
}

func show(screen *tui.Headless, snapshot *model.Snapshot) {
	screen.Send(tui.Update{Status: view.Status{Snapshot: snapshot, Loaded: true}})
}

// body is the screen without the header and footer, which are not this view's.
func body(screen *tui.Headless) string {
	lines := strings.SplitAfter(screen.Text(), "\n")
	return strings.Join(lines[1:len(lines)-2], "")
}

func wantText(t *testing.T, screen *tui.Headless, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(screen.Text(), text) {
			t.Fatalf("no %q in:\n%s", text, screen.Text())
		}
	}
}

func TestScreens(t *testing.T) {
	snapshot := samples(t)
	for name, c := range map[string]struct {
		width, height int
		keys          string
	}{
		"models":      {80, 24, ""},
		"agents":      {80, 24, "l j"},
		"agents wide": {200, 50, "l j j"},
		"one chart":   {80, 24, "/ agent:researcher enter tab tab tab"},
		"tools":       {80, 24, "/ kind:tool enter a tool enter j"},
	} {
		t.Run(name, func(t *testing.T) {
			screen := open(snapshot, c.width, c.height)
			screen.Press(c.keys)
			golden.RequireEqual(t, body(screen))
		})
	}
}

func TestEverySizeIsDrawnWithinItsFrame(t *testing.T) {
	snapshot := samples(t)
	for _, size := range [][2]int{{1, 1}, {20, 5}, {40, 12}, {60, 16}, {119, 31}, {300, 100}} {
		screen := open(snapshot, size[0], size[1])
		for _, keys := range []string{"j", "l G", "h h h tab", "s tab", "a run,name enter G tab", "/ nothing-here enter j enter"} {
			screen.Press(keys)
			for line := range strings.Lines(screen.Text()) {
				if termtext.Width(line) > size[0] {
					t.Fatalf("at %v after %q this line is too wide:\n%s", size, keys, line)
				}
			}
		}
	}
}

func call(id, agent, user string, input uint32) modeltest.Span {
	return modeltest.Span{Trace: id, ID: id, Name: "ask-" + id, Agent: agent, User: user, Model: "m", In: input, End: time.Second}
}

func TestNewDataLeavesTheCursorOnItsGroup(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	screen := open(store.Add(call("a", "planner", "", 900), call("b", "critic", "", 100)), 80, 24)
	screen.Press("l j")
	wantText(t, screen, "▶ planner", "1 of 2")
	show(screen, store.Add(call("c", "critic", "", 5000)))
	wantText(t, screen, "▶ planner", "2 of 2", "6,000 in")
	screen.Press("s s s s s s s s")
	wantText(t, screen, "↑agent", "▶ planner")
}

func TestEnterShowsTheSpansOfOneMaskedUser(t *testing.T) {
	screen := open(modeltest.Snapshot(call("a", "", "alpha", 900), call("b", "", "altair", 100), call("c", "", "altair", 100)), 100, 24)
	screen.Press("a user enter G")
	wantText(t, screen, "▶ al***")
	screen.Press("enter")
	wantText(t, screen, "[1 Traces]", "ask-b", "ask-c")
	if text := screen.Text(); strings.Contains(text, "ask-a") || strings.Contains(text, "altair") {
		t.Errorf("another user's trace, or a whole id, is shown:\n%s", text)
	}
	screen.Press("esc")
	wantText(t, screen, "[4 Stats]", "3 traces", "2 of 2")
}

func TestGroupingByAnAttribute(t *testing.T) {
	hostile := call("a", "", "", 10)
	hostile.Attributes = []string{"tenant", "ac\x1b[31mme"}
	screen := open(modeltest.Snapshot(hostile), 80, 24)
	screen.Press("a tenant enter")
	wantText(t, screen, "[tenant]", "ac␛[31mme")
	screen.Press("a modle enter") //nolint:misspell // the slip under test
	wantText(t, screen, "did you mean model?")
	screen.Press("a run space agent enter")
	wantText(t, screen, "put a comma between keys", "group by run agent")
}

func TestClickChoosesAGrouping(t *testing.T) {
	screen := open(samples(t), 80, 24)
	for y, line := range strings.Split(screen.Text(), "\n") {
		if before, _, found := strings.Cut(line, "session"); found {
			screen.Send(tea.MouseClickMsg{X: termtext.Width(before), Y: y, Button: tea.MouseLeft})
		}
	}
	wantText(t, screen, "[session]")
}

// bare is the view without the app, so that a test decides when background work runs.
func bare(snapshot *model.Snapshot) (*view.Env, *statsview.View) {
	env := viewtest.NewEnv(snapshot, 200, 48)
	v := statsview.New(env, stats.Assumptions{})
	v.Refresh()
	viewtest.Finish(env)
	return env, v
}

func press(v *statsview.View, letter rune) {
	v.Key(tea.KeyPressMsg{Code: letter, Text: string(letter)})
}

func TestEscCancelsARegrouping(t *testing.T) {
	env, v := bare(samples(t))
	before := strings.Join(v.Render(), "\n")
	press(v, 'l')
	if waiting := strings.Join(v.Render(), "\n"); !strings.Contains(waiting, "grouping…") {
		t.Errorf("the work was done on the UI thread:\n%s", waiting)
	}
	v.Key(tea.KeyPressMsg{Code: tea.KeyEscape})
	viewtest.Finish(env)
	if after := strings.Join(v.Render(), "\n"); after != before {
		t.Errorf("got\n%s\nwant\n%s", after, before)
	}
}

func TestCopyGivesMarkdown(t *testing.T) {
	env, v := bare(modeltest.Snapshot(call("a", "", "", 1200)))
	press(v, 'y')
	viewtest.Finish(env)
	if copied, _ := env.TakeRequests()[0].(view.Copy); !strings.Contains(copied.Text, "| m | 1 | 1,200 |") {
		t.Errorf("copied %q", copied.Text)
	}
}

// BenchmarkKey is a key and a frame among 40,000 groups. The view never touches their spans.
func BenchmarkKey(b *testing.B) {
	spans := make([]modeltest.Span, 40_000)
	for i := range spans {
		spans[i] = call(fmt.Sprint(i), fmt.Sprint("agent-", i), "", uint32(i))
	}
	env, v := bare(modeltest.Snapshot(spans...))
	press(v, 'l')
	viewtest.Finish(env)
	for b.Loop() {
		press(v, 'j')
		v.Render()
		env.TakeJobs()
	}
}
