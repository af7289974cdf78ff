package view

import (
	"context"
	"fmt"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/keys"
)

// Scroll is the first line on screen of a text that has no cursor.
type Scroll struct{ Top int }

// By scrolls down by some lines, as far as the text goes.
func (s *Scroll) By(step, lines, height int) { s.Top = max(min(s.Top+step, lines-height), 0) }

// Window returns the lines on screen.
func (s Scroll) Window(lines []string, height int) []string {
	s.By(0, len(lines), height)
	return Fill(lines[s.Top:], height)
}

// Place says which lines are on screen, or nothing if all are.
func (s Scroll) Place(lines, height int) string {
	if lines <= height {
		return ""
	}
	s.By(0, lines, height)
	return fmt.Sprintf("%d–%d of %d", s.Top+1, s.Top+height, lines)
}

// Page is a View of a short text that scrolls, such as the help.
type Page struct {
	// Selectable leaves the mouse to the terminal, so that the text can be selected.
	Selectable bool

	env    *Env
	title  string
	write  func(width int) []string
	lines  []string
	scroll Scroll

	writeSlowly func(ctx context.Context, width int) []string
	writing     Task[[]string]
	width       int // that was last asked for
}

// NewPage returns a page whose lines come from write, on every Refresh.
func NewPage(env *Env, title string, write func(width int) []string) *Page {
	return &Page{env: env, title: title, write: write}
}

// NewSlowPage returns a page whose lines are written off the UI thread, once for each width.
func NewSlowPage(env *Env, title string, write func(ctx context.Context, width int) []string) *Page {
	return &Page{env: env, title: title, writeSlowly: write, lines: []string{" Working…"}}
}

// Title is the page's heading.
func (p *Page) Title() string { return p.title }

// Refresh implements View.
func (p *Page) Refresh() {
	width := p.env.Width
	if p.write != nil {
		p.lines = p.write(width)
	} else if width != p.width {
		p.writing.Start(p.env, func(ctx context.Context) []string { return p.writeSlowly(ctx, width) },
			func(lines []string) { p.lines = lines })
	}
	p.width = width
}

// Key implements View.
func (p *Page) Key(msg tea.KeyPressMsg) bool {
	step, ok := Step(msg, p.env.Height-1)
	p.Mouse(Mouse{Wheel: step})
	return ok
}

// Mouse implements View.
func (p *Page) Mouse(m Mouse) { p.scroll.By(m.Wheel, len(p.lines), p.env.Height-1) }

// Render implements View.
func (p *Page) Render() []string {
	t, height := p.env.Theme, p.env.Height-1
	rule := Rule(t, t.Strong.Render(p.title), t.Muted.Render(p.scroll.Place(len(p.lines), height)), p.env.Width)
	return append([]string{rule}, p.scroll.Window(p.lines, height)...)
}

// Hints implements View.
func (p *Page) Hints() []key.Binding {
	hints := []key.Binding{keys.Hint(keys.Back, "close")}
	if len(p.lines) >= p.env.Height {
		hints = append(hints, keys.Hint(keys.Down, "scroll"))
	}
	return hints
}
