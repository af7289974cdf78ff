package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// Headless is the explorer without a terminal, for pictures and tests. Each of
// its methods returns once the background work that it caused is done.
type Headless struct{ app *app }

// NewHeadless returns an explorer of this size, whose clock stands at now.
func NewHeadless(options Options, width, height int, now time.Time) *Headless {
	h := &Headless{newApp(options)}
	h.app.env.Now = now
	h.Send(tea.WindowSizeMsg{Width: width, Height: height})
	return h
}

// Send delivers an Update or a Bubble Tea message.
func (h *Headless) Send(msg tea.Msg) {
	h.app.handle(msg)
	for jobs := h.app.env.TakeJobs(); len(jobs) > 0; jobs = h.app.env.TakeJobs() {
		for _, job := range jobs {
			h.app.handle(job())
		}
	}
	h.app.commands = nil
}

// SetNow moves the clock.
func (h *Headless) SetNow(now time.Time) { h.app.env.Now = now }

// SetLight switches to the theme for a light background.
func (h *Headless) SetLight() {
	h.app.env.Theme = theme.New(false)
	h.app.current().Refresh()
	h.Send(nil) // runs the work that Refresh started
}

// Press sends keys, which are named as for keys.Parse.
func (h *Headless) Press(names string) {
	for _, msg := range keys.Parse(names) {
		h.Send(msg)
	}
}

// Screen is the frame, with its colours.
func (h *Headless) Screen() string { return h.app.screen() }

// Text is the frame without colours or spaces at the ends of lines.
func (h *Headless) Text() string {
	var text strings.Builder
	for line := range strings.SplitSeq(ansi.Strip(h.Screen()), "\n") {
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}
