package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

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
	h.Send(nil)
}

// Press sends keys that are separated by spaces, such as "e e enter ctrl+o". Any
// other word is typed letter by letter.
func (h *Headless) Press(names string) {
	for _, msg := range parseKeys(names) {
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

func parseKeys(names string) (presses []tea.KeyPressMsg) {
	named := map[string]tea.KeyPressMsg{
		"up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown}, "left": {Code: tea.KeyLeft}, "right": {Code: tea.KeyRight},
		"pgup": {Code: tea.KeyPgUp}, "pgdown": {Code: tea.KeyPgDown}, "home": {Code: tea.KeyHome}, "end": {Code: tea.KeyEnd},
		"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab},
		"backspace": {Code: tea.KeyBackspace}, "space": {Code: tea.KeySpace, Text: " "},
	}
	for name := range strings.FieldsSeq(names) {
		if press, ok := named[name]; ok {
			presses = append(presses, press)
		} else if letter, ok := strings.CutPrefix(name, "ctrl+"); ok && len(letter) == 1 {
			presses = append(presses, tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl})
		} else {
			for _, r := range name {
				presses = append(presses, tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
	}
	return presses
}
