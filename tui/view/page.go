package view

import (
	"context"
	"fmt"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/keys"
)

// Page is a View of a short text that scrolls under a title, such as the help.
type Page struct {
	// Selectable leaves the mouse to the terminal, so that the text can be selected.
	Selectable bool

	env     *Env
	title   string
	rewrite func() // brings lines up to date
	lines   []string
	top     int // the first line that was scrolled to
}

// NewPage returns a page whose lines come from write, on every Refresh.
func NewPage(env *Env, title string, write func(width int) []string) *Page {
	p := &Page{env: env, title: title}
	p.rewrite = func() { p.lines = write(env.Width) }
	return p
}

// NewSlowPage returns a page whose lines are written off the UI thread, once for each width.
func NewSlowPage(env *Env, title string, write func(ctx context.Context, width int) []string) *Page {
	p := &Page{env: env, title: title, lines: []string{" Working…"}}
	var writing Task[[]string]
	var lastWidth int
	p.rewrite = func() {
		width := env.Width
		if width == lastWidth {
			return
		}
		lastWidth = width
		work := func(ctx context.Context) []string { return write(ctx, width) }
		writing.Start(env, work, func(lines []string) { p.lines = lines })
	}
	return p
}

// Title is the page's heading.
func (p *Page) Title() string { return p.title }

// textHeight is the number of lines under the title.
func (p *Page) textHeight() int { return p.env.Height - 1 }

// Refresh implements View.
func (p *Page) Refresh() { p.rewrite() }

// Key implements View.
func (p *Page) Key(msg tea.KeyPressMsg) bool {
	moved, ok := RowsMoved(msg, p.textHeight())
	p.top = p.scrolledBy(moved)
	return ok
}

// Mouse implements View.
func (p *Page) Mouse(m Mouse) { p.top = p.scrolledBy(m.Wheel) }

// scrolledBy returns the first line on screen after scrolling down, as far as the text goes.
func (p *Page) scrolledBy(lines int) int {
	return Clamp(p.top+lines, 0, len(p.lines)-p.textHeight())
}

// Render implements View.
func (p *Page) Render() []string {
	t := p.env.Theme
	height := p.textHeight()
	top := p.scrolledBy(0) // the text or the screen may have changed size
	var position string
	if len(p.lines) > height {
		position = fmt.Sprintf("%d–%d of %d", top+1, top+height, len(p.lines))
	}
	divider := Divider(t, t.Strong.Render(p.title), t.Muted.Render(position), p.env.Width)
	return append([]string{divider}, Fill(p.lines[top:], height)...)
}

// Hints implements View.
func (p *Page) Hints() []key.Binding {
	hints := []key.Binding{keys.Hint(keys.Back, "close")}
	if len(p.lines) > p.textHeight() {
		hints = append(hints, keys.Hint(keys.Down, "scroll"))
	}
	return hints
}
