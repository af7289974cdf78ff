// Package tui is the explorer: one Bubble Tea model, the app, which owns the header,
// the footer and the filter, and drives a view in between. It draws what the model
// has computed, and computes nothing about traces itself.
//
// Who signals whom:
//
//	inputs   -> app    an Update, whenever more has been read      (updates.go)
//	terminal -> app    keys, the mouse, its size and background    (input.go)
//	app      -> view   Refresh, Key, Mouse and Render, to the open view;
//	                   Observe, to every view.Observer             (tabs.go, frame.go)
//	view     -> app    a view.Request, such as "open this span"    (requests.go)
//	view     -> job    a view.Task hands slow work to a goroutine
//	job      -> app    a view.Result, which the app applies for the view
//	clock    -> app    a tick, while the open view is view.Animated or waiting
//
// All but the jobs run on the UI thread, one message at a time, in app.handle.
//
// To add a view, give it a package, a row in addTabs and its key in keys.Views.
package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/tui/live"
	"github.com/tracewalk/tracewalk/tui/read"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/tree"
	"github.com/tracewalk/tracewalk/tui/view"
)

// app is the explorer's only tea.Model.
type app struct {
	options Options
	env     *view.Env
	height  int // of the terminal

	tabs      []tab
	tree      *tree.View
	live      *live.View
	read      *read.View
	openTab   Tab
	tabChosen bool        // the data or the user has chosen a tab, so new data leaves it open
	crossings []crossing  // that esc goes back through, the latest last
	overlays  []view.View // over the open tab, the topmost last

	pendingKeys  []tea.KeyPressMsg // held back while the view waits for background work
	waitingSince time.Time         // the last time that the view was not waiting
	filterBar    *filterBar        // set while a filter is typed
	message      string            // in the footer until the next key
	alerts       alerts

	commands      []tea.Cmd // for Bubble Tea, once the present message is handled
	tickScheduled bool
	updatesPaused bool  // see resumeUpdates
	err           error // why the inputs ended the explorer
}

// tick is the message that has the screen drawn again when only time has passed.
type tick struct{}

func newApp(options Options) *app {
	env := &view.Env{Theme: theme.New(true), Privacy: options.Privacy, Filter: options.Filter}
	env.Snapshot = model.NewStore(model.Options{}).Snapshot()
	if options.NoColor {
		env.Theme = theme.Plain()
	}
	a := &app{options: options, env: env, message: options.Welcome}
	a.live = live.New(env, options.Rules) // the other views are made again at each turnover
	a.addTabs()
	return a
}

// Init implements tea.Model.
func (a *app) Init() tea.Cmd {
	a.awaitUpdate()
	a.schedule(tea.RequestBackgroundColor)
	return a.takeCommands()
}

// Update implements tea.Model.
func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	a.env.Now = time.Now()
	a.handle(msg)
	if delay := a.nextTick(); delay > 0 && !a.tickScheduled {
		a.tickScheduled = true
		a.schedule(tea.Tick(delay, func(time.Time) tea.Msg { return tick{} }))
	}
	return a, a.takeCommands()
}

// View implements tea.Model.
func (a *app) View() tea.View {
	frame := tea.NewView(a.screen())
	frame.AltScreen = true
	frame.MouseMode = tea.MouseModeCellMotion
	if page, ok := a.current().(*view.Page); ok && page.Selectable {
		frame.MouseMode = tea.MouseModeNone
	}
	return frame
}

// handle acts on one message, then on the requests that it caused, and then on the
// keys that no longer have to wait.
func (a *app) handle(msg tea.Msg) {
	if !a.waiting() {
		a.waitingSince = a.env.Now
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		a.queueKey(msg)
	case tea.PasteMsg:
		a.paste(msg)
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			a.handleMouse(view.Mouse{X: msg.X, Y: msg.Y})
		}
	case tea.MouseWheelMsg:
		a.handleWheel(msg)
	case tea.WindowSizeMsg:
		a.height = msg.Height
		a.env.Width = msg.Width
		a.resizeView()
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
		a.tickScheduled = false
	}
	a.resumeUpdates()
	a.serveRequests()
	a.handlePendingKeys()
}

// nextTick is how soon the screen must be drawn again if nothing happens, or 0 for never.
func (a *app) nextTick() time.Duration {
	if a.waiting() && a.canBrowse() {
		return view.LongestHold
	}
	if a.waiting() {
		return view.Tick
	}
	if animated, ok := a.current().(view.Animated); ok {
		return animated.RedrawAfter()
	}
	return 0
}

// schedule has Bubble Tea run a command once the present message is handled.
func (a *app) schedule(command tea.Cmd) { a.commands = append(a.commands, command) }

// takeCommands returns the scheduled commands and the views' new jobs, as one command.
func (a *app) takeCommands() tea.Cmd {
	for _, job := range a.env.TakeJobs() {
		a.schedule(func() tea.Msg { return job() })
	}
	commands := a.commands
	a.commands = nil
	return tea.Batch(commands...)
}
