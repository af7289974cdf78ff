package tui

import (
	"context"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/report/termtext"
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
	screen := a.showStartScreen(find)
	err := a.run(ctx)
	return screen.picked, err
}

// showStartScreen makes the start screen the app's only tab.
func (a *app) showStartScreen(find func(context.Context) []Choice) *startScreen {
	s := &startScreen{env: a.env, quit: func() { a.schedule(tea.Quit) }}
	s.finding.Start(a.env, find, func(choices []Choice) { s.choices = choices })
	a.tabs = []tab{{view: s}}
	a.openTab = 1
	return s
}

// startScreen is the view for when no input was named.
type startScreen struct {
	env     *view.Env
	finding view.Task[[]Choice]
	choices []Choice
	cursor  int // an index of choices
	picked  *Choice
	quit    func()
}

// Refresh implements view.View.
func (s *startScreen) Refresh() {}

// Waiting implements view.Waiter.
func (s *startScreen) Waiting() bool { return s.finding.Busy() }

// Key implements view.View. It also uses up the app's keys that need an input.
func (s *startScreen) Key(msg tea.KeyPressMsg) bool {
	if key.Matches(msg, keys.Open) && len(s.choices) > 0 {
		s.pick(s.cursor)
		return true
	}
	if moved, ok := view.RowsMoved(msg, s.env.Height); ok {
		s.move(moved)
		return true
	}
	return key.Matches(msg, keys.Views, keys.Filter, keys.Problems)
}

// Mouse implements view.View.
func (s *startScreen) Mouse(m view.Mouse) {
	if !m.IsClick() {
		s.move(view.Clamp(m.Wheel, -1, 1))
		return
	}
	_, lineOf := s.draw()
	if clicked := slices.Index(lineOf, m.Y); clicked >= 0 {
		s.pick(clicked)
	}
}

func (s *startScreen) move(by int) { s.cursor = view.Clamp(s.cursor+by, 0, len(s.choices)-1) }

func (s *startScreen) pick(index int) {
	s.cursor = index
	s.picked = &s.choices[index]
	s.quit()
}

// Render implements view.View.
func (s *startScreen) Render() []string {
	lines, _ := s.draw()
	return lines
}

// draw returns the screen, scrolled to show the cursor, and the line of each choice on it.
func (s *startScreen) draw() (lines []string, lineOf []int) {
	const (
		maxWidth  = 100
		nameWidth = 34
	)
	t := s.env.Theme
	lines = []string{" " + t.Muted.Render("What went wrong in an agent's run, what came before it, and what it cost.")}
	if len(s.choices) == 0 {
		return append(lines, "", " "+t.Muted.Render("Looking for traces here…")), nil
	}
	width := min(s.env.Width-1, maxWidth)
	for i, choice := range s.choices {
		if i == 0 || choice.Group != s.choices[i-1].Group {
			lines = append(lines, "", view.Divider(t, t.Strong.Render(choice.Group), "", width+1))
		}
		name := termtext.Pad(termtext.Clip(choice.Name, nameWidth), nameWidth)
		note := t.Muted.Render(termtext.Clip(choice.Note, width))
		lineOf = append(lineOf, len(lines))
		lines = append(lines, view.Row(t, name+"  "+note, width, i == s.cursor))
	}
	top := max(lineOf[s.cursor]+1-s.env.Height, 0)
	for i := range lineOf {
		lineOf[i] -= top
	}
	return lines[top:], lineOf
}

// Hints implements view.View.
func (s *startScreen) Hints() []key.Binding {
	return []key.Binding{keys.Open, keys.Hint(keys.Down, "move")}
}
