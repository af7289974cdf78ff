package tui

import (
	"context"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Choice is something that the start screen offers.
type Choice struct {
	Group, Name, Note string
	Arguments         []string // that open it from the command line
}

// Pick shows the start screen and returns what the user chose, or nil. Find runs
// off the UI thread. Of options, only NoColor counts.
func Pick(ctx context.Context, options Options, find func(context.Context) []Choice) (*Choice, error) {
	a := newApp(options)
	s := a.offer(find)
	err := a.run(ctx)
	return s.picked, err
}

func (a *app) offer(find func(context.Context) []Choice) *start {
	s := &start{env: a.env, done: func() { a.do(tea.Quit) }}
	s.finding.Start(a.env, find, func(choices []Choice) { s.choices = choices })
	a.tabs, a.open = []tab{{view: s}}, 1
	return s
}

// start is the view for when no input was named.
type start struct {
	env     *view.Env
	finding view.Task[[]Choice]
	choices []Choice
	row     int
	picked  *Choice
	done    func()
}

func (s *start) Refresh() {}

func (s *start) Waiting() bool { return s.finding.Busy() }

func (s *start) Key(msg tea.KeyPressMsg) bool {
	if key.Matches(msg, keys.Open) && len(s.choices) > 0 {
		s.pick()
		return true
	}
	step, ok := view.Step(msg, s.env.Height)
	s.move(step)
	return ok || key.Matches(msg, keys.Views, keys.Filter, keys.Problems)
}

func (s *start) move(rows int) { s.row = max(min(s.row+rows, len(s.choices)-1), 0) }

func (s *start) pick() {
	s.picked = &s.choices[s.row]
	s.done()
}

func (s *start) Mouse(m view.Mouse) {
	s.move(max(min(m.Wheel, 1), -1))
	if _, rows := s.lines(); m.Wheel == 0 {
		if row, ok := rows[m.Y]; ok {
			s.row = row
			s.pick()
		}
	}
}

// lines returns the screen, and the choice on each line that has one.
func (s *start) lines() (lines []string, rows map[int]int) {
	const widest, nameWidth = 100, 34
	t, width := s.env.Theme, min(s.env.Width-1, widest)
	lines = []string{" " + t.Muted.Render("What went wrong in an agent's run, what came before it, and what it cost.")}
	at := make([]int, len(s.choices))
	for i, choice := range s.choices {
		if i == 0 || choice.Group != s.choices[i-1].Group {
			lines = append(lines, "", view.Rule(t, t.Strong.Render(choice.Group), "", width+1))
		}
		at[i] = len(lines)
		text := report.Pad(report.Clip(choice.Name, nameWidth), nameWidth+2) + t.Muted.Render(report.Clip(choice.Note, width))
		lines = append(lines, view.Row(t, text, width, i == s.row))
	}
	if len(at) == 0 {
		return append(lines, "", " "+t.Muted.Render("Looking for traces here…")), nil
	}
	top, rows := max(at[s.row]+1-s.env.Height, 0), map[int]int{}
	for row, line := range at {
		rows[line-top] = row
	}
	return lines[top:], rows
}

func (s *start) Render() []string {
	lines, _ := s.lines()
	return lines
}

func (s *start) Hints() []key.Binding {
	return []key.Binding{keys.Open, keys.Hint(keys.Down, "move")}
}
