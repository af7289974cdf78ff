// Package live is the explorer's Live view: calls as they land, what each agent of a
// run has spent, and the pace of spending. It also raises the alerts.
//
// Two steps run off the UI thread. The model's Monitor sees every snapshot, even while
// another view is open, and reports what is new (monitor.go). While this view is open, a
// Board is built from the latest report (this file). render.go divides the screen among
// agents.go, chart.go, calls.go and runs.go, whose columns are those of table.go. Above them,
// sessions.go has the board of coding agents' sessions.
package live

import (
	"context"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// View is the Live view.
type View struct {
	env *view.Env

	monitor   *live.Monitor // only the observing task touches it
	observing view.Task[live.Report]
	observed  *model.Snapshot // the last that was handed to the monitor
	report    live.Report     // the monitor's latest
	spikes    map[model.Handle]bool

	building  view.Task[*live.Board]
	requested live.Request
	board     *live.Board // nil until the first is built

	sessions sessionHead

	calls      []model.Span // the board's, or older ones while the list is paused
	callCursor view.Cursor
	following  bool // the cursor goes to each newest call

	pick      live.Pick // which run is shown
	picking   bool      // the keys go to the list of runs
	runCursor view.Cursor

	agentColours map[string]int // in order of appearance
}

// New returns the Live view, which alerts on rules as well as on loops and spikes.
func New(env *view.Env, rules []*rule.Rule) *View {
	return &View{
		env:          env,
		monitor:      live.NewMonitor(live.Options{History: live.FeedLength, Rules: rules}),
		spikes:       map[model.Handle]bool{},
		following:    true,
		agentColours: map[string]int{},
	}
}

// Refresh implements view.View.
func (v *View) Refresh() {
	v.refreshSessions()
	request := live.Request{Pick: v.pick, Filter: v.env.Filter, Points: v.chartPoints(), Runs: v.runsWidth() > 0}
	switch {
	case v.report.Snapshot == nil:
		// The monitor has not reported yet.
	case request != v.requested:
		v.buildBoard(request, v.building.Start)
	case v.building.Busy():
		// The right board is on its way, and refreshes the view again.
	case v.board == nil:
		v.buildBoard(request, v.building.Start)
	case v.board.Snapshot != v.report.Snapshot:
		v.buildBoard(request, v.building.Repeat)
	}
	v.syncCursors()
}

func (v *View) buildBoard(request live.Request, start view.Starter[*live.Board]) {
	v.requested = request
	latest := v.report
	recall := &v.env.Recall
	build := func(ctx context.Context) *live.Board {
		board, _ := live.NewBoard(ctx, latest, request, recall) // a cancelled task's result is dropped
		return board
	}
	start(v.env, build, func(board *live.Board) {
		v.showBoard(board)
		if v.env.Open == v {
			v.Refresh()
		}
	})
}

// showBoard keeps the cursor on its call and on its line, unless it follows the newest.
// Another run or filter starts it following again.
func (v *View) showBoard(board *live.Board) {
	if v.board == nil || v.board.Request.Pick != board.Request.Pick || v.board.Request.Filter != board.Request.Filter {
		v.following = true
	}
	v.board = board
	for _, agent := range board.Agents.Groups {
		v.agentStyle(agent.Values[0].Text) // assigns colours in the board's order, not in that of drawing
	}
	if v.following || len(v.calls) == 0 {
		v.calls = board.Calls
		return
	}
	// Once so much has landed that the cursor's call is off the list, the old list stays.
	located := board.Snapshot.LocateAll([]model.Handle{v.calls[v.callCursor.Row].Handle()})
	if len(located) == 0 {
		return
	}
	if row := slices.Index(board.Calls, located[0]); row >= 0 {
		v.calls = board.Calls
		v.callCursor.MoveKeepingLine(row, len(v.calls), v.heights().rows)
	}
}

// syncCursors keeps both cursors on screen, and on the newest call and the picked run.
func (v *View) syncCursors() {
	if v.board == nil {
		return
	}
	height := v.heights().rows
	row := v.callCursor.Row
	if v.following {
		v.calls = v.board.Calls
		row = len(v.calls) - 1
	}
	v.callCursor.MoveTo(row, len(v.calls), height)
	picks := v.picks()
	v.runCursor.MoveTo(slices.Index(picks, v.pick), len(picks), height)
}

// agentStyle returns an agent's colour, and assigns the next one to a new agent.
func (v *View) agentStyle(agent string) theme.Style {
	const coloursKept = 1000 // some inputs give every agent a new name
	colour, known := v.agentColours[agent]
	if !known && len(v.agentColours) < coloursKept {
		colour = len(v.agentColours)
		v.agentColours[agent] = colour
	}
	return v.env.Theme.Series(colour)
}

// runClockRuns reports whether the run is drawn as lasting until now.
func (v *View) runClockRuns() bool {
	return v.board.Run.Running && v.env.Watch().IsRecent(v.board.Run.End)
}

// RedrawAfter implements view.Animated.
func (v *View) RedrawAfter() time.Duration {
	switch {
	case v.board == nil:
		return 0
	case v.runClockRuns():
		return view.Tick
	case v.chartsReachNow(), v.hasSessions():
		return time.Second
	}
	return 0
}

// Waiting implements view.Waiter. Keys wait for the first board, and for the list of
// runs when they are about to move in it.
func (v *View) Waiting() bool {
	if v.env.Loaded && v.report.Snapshot == nil {
		return true
	}
	if !v.building.Busy() {
		return false
	}
	return v.board == nil || v.requested.Runs && !v.board.Request.Runs
}
