package live_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/exp/golden"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/tui"
	"github.com/tracewalk/tracewalk/tui/view"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC
	os.Exit(m.Run())
}

type span = modeltest.Span

// call is the nth call of a long day: three agents take turns, and a run has twelve calls.
func call(n int) span {
	end, run := time.Duration(n+1)*7*time.Second, fmt.Sprint("run-", n/12+1)
	s := span{Trace: run, Run: run, ID: fmt.Sprint("call", n), Kind: record.KindChat, Start: end - 2*time.Second, End: end, Finish: record.FinishStop}
	s.In = uint32(500 + n*37%400)
	s.Out = uint32(100 + n*13%90)
	switch n % 3 {
	case 0:
		s.Agent, s.Model = "planner", "gpt-4o"
	case 1:
		s.Agent, s.Model, s.In = "researcher", "claude-sonnet-4-5", s.In*3
	default:
		s.Agent, s.Model, s.In, s.Out, s.Measures = "critic", "local", s.In*5, s.Out/4, record.Measures{field.PromptTime: record.SecondsAmount(1.4), field.GenerateTime: record.SecondsAmount(0.5)}
	}
	return s
}

type screen struct {
	*tui.Headless
	t     testing.TB
	store *modeltest.Store
	next  int
}

func open(t testing.TB, tab string, width, height, calls int, rules ...*rule.Rule) *screen {
	options := tui.Options{Rules: rules}
	s := &screen{Headless: tui.NewHeadless(options, width, height, modeltest.Epoch.Add(150*time.Second)), t: t, store: modeltest.NewStore(model.Options{})}
	s.Press(tab)
	s.land(calls)
	return s
}

func (s *screen) land(calls int, more ...span) {
	var spans []span
	for range calls {
		spans, s.next = append(spans, call(s.next)), s.next+1
	}
	s.Send(tui.Update{Status: view.Status{Snapshot: s.store.Add(append(spans, more...)...), Loaded: true, Following: true}})
}

func (s *screen) want(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.Text(), text) {
			s.t.Fatalf("no %q in:\n%s", text, s.Text())
		}
	}
}

// chosen is the cursor's row and its line.
func (s *screen) chosen() string {
	for i, line := range strings.Split(s.Text(), "\n") {
		if strings.HasPrefix(line, "▶") {
			return fmt.Sprint(i, strings.TrimRight(line, "│┃ "))
		}
	}
	return ""
}

// The keys that choose a view.
const inTraces, inLive = "1", "3"

func TestScreens(t *testing.T) {
	for name, c := range map[string]struct {
		width, height int
		keys          string
	}{"80x24": {80, 24, ""}, "200x50": {200, 50, ""}, "runs": {80, 24, "tab down down down"}, "40x10": {40, 10, ""}} {
		t.Run(name, func(t *testing.T) {
			s := open(t, inLive, c.width, c.height, 17)
			cut, empty, running := call(17), call(18), call(21)
			cut.Finish, empty.In, empty.Out = record.FinishLength, 0, 0
			running.End, running.In, running.Out, running.Finish, running.Flags = 0, 0, 0, record.FinishNone, record.Running
			s.land(0, cut, empty, running, span{Trace: "run-2", Agent: "researcher", ID: "tool", Kind: record.KindTool, Tool: "search", Error: "timeout", End: 140 * time.Second})
			s.Press(c.keys)
			lines := strings.SplitAfter(s.Text(), "\n")
			golden.RequireEqual(t, strings.Join(lines[1:len(lines)-2], ""))
		})
	}
}

func TestAnySizeAndKeyIsSafe(t *testing.T) {
	for _, calls := range []int{0, 1, 40} {
		s := open(t, inLive, 80, 24, calls)
		for _, width := range []int{1, 20, 47, 48, 80, 160} {
			for _, height := range []int{1, 3, 5, 8, 20, 50} {
				s.Send(tea.WindowSizeMsg{Width: width, Height: height})
				for _, name := range strings.Fields("up tab down G tab g f enter 3 pgdown f") {
					s.Send(tea.MouseWheelMsg{X: width - 1, Y: height / 2, Button: tea.MouseWheelUp})
					s.Press(name)
					if strings.Count(s.Text(), "\n") != height {
						t.Fatalf("%dx%d after %s:\n%s", width, height, name, s.Text())
					}
				}
			}
		}
	}
}

func TestTheCursorFollowsUntilItIsMoved(t *testing.T) {
	s := open(t, inLive, 80, 24, 30)
	s.land(1)
	s.want("▶ 14:03:37")
	s.Press("up up")
	before := s.chosen()
	for _, calls := range []int{3, 2 * live.FeedLength} {
		s.land(calls)
		if s.chosen() != before {
			t.Fatalf("%d new calls moved the cursor from %q to %q", calls, before, s.chosen())
		}
	}
	s.want("paused")
	s.Press("f")
	s.want("▶ 17:57:18")
}

func TestEnterGoesToTheSpanThatSpentARow(t *testing.T) {
	s := open(t, inLive, 100, 30, 0)
	s.land(0, span{Trace: "r", Run: "r", ID: "row", Kind: record.KindChat, Agent: "critic", Model: "m", In: 7, Out: 3, Flags: record.LedgerRow | record.Anonymous})
	s.land(0, span{ID: "root1", Name: "review", Run: "r"}, span{ID: "spender", Parent: "root1", In: 7, Out: 3})
	s.want("1 call ")
	s.Press("enter")
	s.want("[2 Tree]", "span spender")
	s.Press("r")
	s.want("span root1")
}

func TestAPickedRunStays(t *testing.T) {
	s := open(t, inLive, 80, 24, 20)
	s.Press("tab down down down enter")
	s.land(12)
	s.want("run-1 · 12 calls", "picked")
	s.Press("f")
	s.want("run-3 · 8 calls", "newest run")
	s.Press("tab down enter")
	s.want("All runs · 32 calls")
}

func TestAlertsShowInAnyView(t *testing.T) {
	r, err := rule.Parse("max(output_tokens) < 1000 where agent:critic", modeltest.Epoch)
	if err != nil {
		t.Fatal(err)
	}
	s := open(t, inTraces, 120, 24, 18, r)
	huge, wordy := call(18), call(20)
	huge.In, wordy.Out = 60_000, 2000
	s.land(0, huge)
	s.want("Spike: planner spent 60k tokens in one call", "1 alert")
	s.land(0, wordy)
	s.land(0, call(21))
	s.want("Rule broken: max(output_tokens) < 1000", "2 alerts")
	s.Press("3")
	s.want("▲ spike")
}

func TestTextFromATraceStaysText(t *testing.T) {
	const evil = "a\x1b]0;x\x07\r\u202eb"
	s := open(t, inLive, 200, 50, 0)
	s.land(0, span{Trace: evil, Run: evil, ID: "c", Agent: evil, Model: evil, Error: evil, In: 1, End: time.Second})
	s.want("1 call")
	if strings.ContainsAny(s.Screen(), "\x07\r\u202e") || strings.Contains(s.Screen(), "\x1b]") {
		t.Errorf("%q", s.Screen())
	}
}

// BenchmarkKey is a key and its frame, with a full feed.
func BenchmarkKey(b *testing.B) {
	s := open(b, inLive, 200, 50, 100_000)
	for i := 0; b.Loop(); i++ {
		s.Press([]string{"up", "down"}[i%2])
		_ = s.Screen()
	}
}

func TestWhatCameWithTheFirstUpdateButAfterHistoryIsNew(t *testing.T) {
	r, err := rule.Parse("max(output_tokens) < 10", modeltest.Epoch)
	if err != nil {
		t.Fatal(err)
	}
	s := &screen{Headless: tui.NewHeadless(tui.Options{Rules: []*rule.Rule{r}}, 120, 24, modeltest.Epoch), t: t}
	store := modeltest.NewStore(model.Options{})
	history := store.Snapshot()
	store.Add(call(0))
	s.Send(tui.Update{Status: view.Status{Snapshot: store.Snapshot(), History: history, Loaded: true, Following: true}})
	s.want("Rule broken: max(output_tokens) < 10")
}

func TestLocalCallsGetNoChartOfDollars(t *testing.T) {
	s := open(t, inLive, 80, 24, 0)
	s.land(0, call(2))
	s.want("tokens per minute")
	if strings.Contains(s.Text(), "dollars") {
		t.Errorf("the screen is:\n%s", s.Text())
	}
	s.land(0, call(3))
	s.want("tokens per minute", "dollars per minute")
}
