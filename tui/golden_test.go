package tui

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/exp/golden"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/report/termtext"
)

const (
	samples = "../sample-traces"
	support = samples + "/support-request.jsonl"
)

func TestScreens(t *testing.T) {
	for _, c := range []struct{ name, input, keys string }{
		{"tree", support, "e e"},
		{"content", support, "e e c tab pgdown"},
		{"filter", support, "/ kind:tool enter"},
		{"help", support, "?"},
		{"read", support, "5 e"},
		{"origin", samples + "/rag-query.json", "5 o enter"},
		{"traces", samples, "e"},
		{"diff", samples, "/ answer_ticket enter d G d"},
	} {
		snapshot := ingesttest.Paths(t, c.input).Snapshot
		for _, size := range [][2]int{{80, 24}, {200, 50}, {20, 5}} {
			t.Run(fmt.Sprintf("%s-%dx%d", c.name, size[0], size[1]), func(t *testing.T) {
				golden.RequireEqual(t, open(t, snapshot, size[0], size[1]).press(c.keys).Text())
			})
		}
	}
}

func TestStartScreen(t *testing.T) {
	h := NewHeadless(Options{}, 80, 14, modeltest.Epoch)
	start := h.app.showStartScreen(func(context.Context) []Choice {
		return []Choice{{Group: "Here", Name: "a.jsonl", Note: "OTLP JSON"}, {Group: "Or", Name: "Samples", Note: "tracewalk demo"}}
	})
	h.Press("2 / j")
	golden.RequireEqual(t, h.Text())
	h.Press("enter")
	if start.picked == nil || start.picked.Name != "Samples" {
		t.Errorf("picked %v", start.picked)
	}
}

// Whatever is pressed, clicked or resized while data arrives, the frame fits the terminal.
func TestAnyUseKeepsTheFrameInShape(t *testing.T) {
	keys := strings.Fields("j k h l g G pgup pgdown space - + z e E r p b $ backspace [ ] n N s f c y Y d tab enter esc 1 2 2 2 3 4 5 6 6 . ? !")
	keys = append(keys, "/ is:error enter", "/ s1 enter", "/ cost>", "esc esc")
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 0))
		store := modeltest.NewStore(defaults)
		width, height := 80, 24
		s := open(t, store.Add(), width, height)
		for range 500 {
			switch random.IntN(10) {
			case 0:
				width, height = 1+random.IntN(220), 1+random.IntN(50)
				s.Send(tea.WindowSizeMsg{Width: width, Height: height})
			case 1:
				s.Send(tea.MouseClickMsg{X: random.IntN(width), Y: random.IntN(height), Button: tea.MouseLeft})
				s.Send(tea.MouseWheelMsg{X: random.IntN(width), Y: random.IntN(height), Button: tea.MouseWheelDown})
			case 2, 3:
				s.receive(store.Add(randomSpan(random), randomSpan(random)))
			default:
				s.Press(keys[random.IntN(len(keys))])
			}
			lines := strings.Split(s.Screen(), "\n")
			for _, line := range lines {
				if len(lines) != height || termtext.Width(line) > width {
					t.Fatalf("seed %d: the frame is not %d×%d:\n%s", seed, width, height, s.Text())
				}
			}
		}
	}
}
