// Package tui is the explorer: one Bubble Tea model that owns the header, the
// footer and the filter, and drives a view in between. It draws; it does not compute.
package tui

import (
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/tree"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	tickInterval = 250 * time.Millisecond
	wheelRows    = 3
	frameLines   = 2 // the header and the footer
)

// app is the explorer's only tea.Model.
type app struct {
	options Options
	env     *view.Env
	height  int

	tabs    []tab
	tree    *tree.View
	open    Tab
	steps   []step      // that esc goes back through
	pushed  []view.View // over the open tab
	settled bool        // the first tab has been chosen, by the data or the user

	held     []tea.KeyPressMsg // keys behind one that waits for background work
	lastFree time.Time         // when no key had to wait
	filter   *filterBar        // set while a filter is typed
	message  string
	alerts   alerts

	updates  <-chan Update
	commands []tea.Cmd
	ticking  bool
	err      error
}

type tick struct{}

func newApp(options Options) *app {
	a := &app{options: options, updates: options.Updates, message: options.Welcome}
	a.env = &view.Env{Theme: theme.New(true), Privacy: options.Privacy, Filter: options.Filter}
	a.env.Snapshot = model.NewStore(model.Options{}).Snapshot()
	if options.NoColor {
		a.env.Theme = theme.Plain()
	}
	a.addTabs()
	return a
}

// Init implements tea.Model.
func (a *app) Init() tea.Cmd {
	a.listen()
	a.do(tea.RequestBackgroundColor)
	return a.takeCommands()
}

// Update implements tea.Model.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	a.env.Now = time.Now()
	a.handle(msg)
	if after := a.nextTick(); !a.ticking && after > 0 {
		a.ticking = true
		a.do(tea.Tick(after, func(time.Time) tea.Msg { return tick{} }))
	}
	return a, a.takeCommands()
}

// nextTick is how soon the open view wants to be drawn again, or 0 for not at all.
func (a *app) nextTick() time.Duration {
	if ticker, ok := a.current().(view.Ticker); a.waiting() || ok && ticker.Ticking() {
		return tickInterval
	}
	if drifter, ok := a.current().(view.Drifter); ok && drifter.Drifting() {
		return time.Second
	}
	return 0
}

// View implements tea.Model.
func (a *app) View() tea.View {
	v := tea.NewView(a.screen())
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	if page, ok := a.current().(*view.Page); ok && page.Selectable {
		v.MouseMode = tea.MouseModeNone
	}
	return v
}

func (a *app) do(command tea.Cmd) { a.commands = append(a.commands, command) }

func (a *app) takeCommands() tea.Cmd {
	for _, job := range a.env.TakeJobs() {
		a.do(func() tea.Msg { return job() })
	}
	commands := a.commands
	a.commands = nil
	return tea.Batch(commands...)
}

func (a *app) handle(msg tea.Msg) {
	if !a.waiting() {
		a.lastFree = a.env.Now
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		a.press(msg)
	case tea.PasteMsg:
		if a.filter != nil {
			a.editFilter(msg)
		}
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			a.mouse(view.Mouse{X: msg.X, Y: msg.Y})
		}
	case tea.MouseWheelMsg:
		a.wheel(msg)
	case tea.WindowSizeMsg:
		a.height, a.env.Width = msg.Height, msg.Width
		a.fit()
		a.refresh()
	case tea.BackgroundColorMsg:
		if !a.options.NoColor {
			a.env.Theme = theme.New(msg.IsDark())
			a.refresh()
		}
	case Update:
		a.receive(msg)
	case view.Result:
		msg()
	case tick:
		a.ticking = false
	}
	a.serveRequests()
	for len(a.held) > 0 && !a.waiting() {
		next := a.held[0]
		a.held = a.held[1:]
		a.key(next)
		a.serveRequests()
	}
}

// fit gives the views the lines that the frame leaves.
func (a *app) fit() { a.env.Height = max(a.height-frameLines-len(a.sourceLines()), 1) }

func (a *app) waiting() bool {
	waiter, ok := a.current().(view.Waiter)
	return ok && a.filter == nil && waiter.Waiting()
}

// stalled reports whether the user has waited long enough to want a way out.
func (a *app) stalled() bool { return a.waiting() && a.env.Now.Sub(a.lastFree) >= tickInterval }

// press queues a key. Those that get the user out of trouble jump the queue.
func (a *app) press(msg tea.KeyPressMsg) {
	a.settled = a.settled || a.env.Snapshot.Len() > 0
	switch {
	case key.Matches(msg, keys.Suspend):
		a.do(tea.Suspend)
	case key.Matches(msg, keys.Quit) && msg.Text == "":
		a.do(tea.Quit)
	case key.Matches(msg, keys.Back, keys.Quit) && a.stalled():
		a.held = nil
		a.key(msg)
	default:
		a.held = append(a.held, msg)
	}
}

func (a *app) key(msg tea.KeyPressMsg) {
	a.message = ""
	if a.filter != nil {
		a.filterKey(msg)
		return
	}
	if a.alerts.dismiss(msg, a.env.Now) || a.current().Key(msg) {
		return
	}
	switch {
	case key.Matches(msg, keys.Quit):
		a.do(tea.Quit)
	case key.Matches(msg, keys.Views):
		a.choose(Tab(msg.Code - '0'))
	case key.Matches(msg, keys.Back):
		a.back()
	case key.Matches(msg, keys.Filter):
		a.openFilterBar()
	case key.Matches(msg, keys.Help):
		a.toggle(newHelp(a.env))
	case key.Matches(msg, keys.Problems):
		a.toggle(newProblems(a.env, &a.alerts))
	}
}

func (a *app) wheel(msg tea.MouseWheelMsg) {
	switch msg.Button {
	case tea.MouseWheelUp:
		a.mouse(view.Mouse{X: msg.X, Y: msg.Y, Wheel: -wheelRows})
	case tea.MouseWheelDown:
		a.mouse(view.Mouse{X: msg.X, Y: msg.Y, Wheel: wheelRows})
	}
}

func (a *app) mouse(m view.Mouse) {
	a.settled = a.settled || a.env.Snapshot.Len() > 0
	a.message = ""
	if m.Y == 0 && m.Wheel == 0 {
		a.choose(a.tabAt(m.X))
		return
	}
	m.Y--
	a.current().Mouse(m)
}

func (a *app) serveRequests() {
	for requests := a.env.TakeRequests(); len(requests) > 0; requests = a.env.TakeRequests() {
		for _, request := range requests {
			a.serve(request)
		}
	}
}

func (a *app) serve(request view.Request) {
	switch r := request.(type) {
	case view.Say:
		a.message = r.Text
	case view.Alert:
		a.alerts.raise(r.Text, a.env.Now)
		a.message = ""
		a.do(tea.Raw("\a"))
	case view.Copy:
		a.do(tea.SetClipboard(r.Text))
	case view.Push:
		a.push(r.View)
	case view.OpenSpan:
		a.tree.OpenSpan(r.Span)
		a.goTo(Tree, a.env.Filter)
	case view.OpenTrace:
		a.env.Trace = r.Trace
		a.goTo(Tree, a.env.Filter)
	case view.ShowMatches:
		if a.env.Snapshot.Len() == 1 {
			a.goTo(Tree, r.Filter)
		} else {
			a.goTo(Traces, r.Filter)
		}
	}
}
