// Package live is the explorer's Live view: calls as they land, what each agent of a
// run has spent, and the pace of spending. It also raises the alerts.
package live

import (
	"context"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

// View is the Live view.
type View struct {
	env *view.Env

	monitor  *live.Monitor // only its task touches it
	watching view.Task[live.Report]
	watched  *model.Snapshot
	report   live.Report
	spikes   map[model.Handle]bool

	building view.Task[*live.Board]
	asked    live.Request
	board    *live.Board // nil until the first is built

	calls     []model.Span
	cursor    view.Cursor
	following bool

	pick      live.Pick
	picking   bool // the keys go to the list of runs
	runCursor view.Cursor
	colours   map[string]int // of agents, in order of appearance
}

// New returns the Live view, which alerts on rules as well as on loops and spikes.
func New(env *view.Env, rules []*rule.Rule) *View {
	return &View{
		env: env, following: true, spikes: map[model.Handle]bool{}, colours: map[string]int{},
		monitor: live.NewMonitor(live.Options{History: live.FeedLength, Rules: rules}),
	}
}

// Watch implements view.Watcher.
func (v *View) Watch() {
	snapshot, monitor := v.env.Snapshot, v.monitor
	if !v.env.Loaded || snapshot == v.watched {
		return
	}
	var history *model.Snapshot
	if v.watched == nil && v.env.History != snapshot {
		history = v.env.History
	}
	v.watched = snapshot
	v.watching.Queue(v.env, func(ctx context.Context) live.Report {
		if history != nil {
			_, _ = monitor.Observe(ctx, history) // the first raises no alert
		}
		news, _ := monitor.Observe(ctx, snapshot) // nothing cancels this task
		news.Changes = nil
		return news
	}, v.receive)
}

// alertsAtOnce keeps a rule that every call breaks from flooding the screen.
const alertsAtOnce = 5

func (v *View) receive(news live.Report) {
	if more := len(news.Alerts) - alertsAtOnce; more > 0 {
		v.env.Ask(view.Alert{Text: report.Plural(more, "more alert") + " came with the next; tracewalk tail prints them all"})
	}
	for i, alert := range news.Alerts {
		if alert.Kind == live.CallSpike {
			v.spikes[alert.Span.Handle()] = true
		}
		if i >= len(news.Alerts)-alertsAtOnce {
			v.env.Ask(view.Alert{Text: report.Alert(alert)})
		}
	}
	if v.report = news; v.env.Open == v {
		v.Refresh()
	}
}

// Refresh implements view.View.
func (v *View) Refresh() {
	request := live.Request{Pick: v.pick, Filter: v.env.Filter, Points: v.chartPoints(), Runs: v.showsRuns()}
	switch {
	case v.report.Snapshot == nil:
	case request != v.asked, v.board == nil && !v.building.Busy():
		v.build(request, v.building.Start)
	case !v.building.Busy() && v.board.Snapshot != v.report.Snapshot:
		v.build(request, v.building.Repeat)
	}
	v.settle()
}

func (v *View) build(request live.Request, start view.Starter[*live.Board]) {
	v.asked = request
	news, recall := v.report, &v.env.Recall
	start(v.env, func(ctx context.Context) *live.Board {
		board, _ := live.NewBoard(ctx, news, request, recall) // a cancelled task's result is dropped
		return board
	}, func(board *live.Board) {
		if v.show(board); v.env.Open == v {
			v.Refresh()
		}
	})
}

// show keeps the cursor on its call and on its line, unless it follows the newest.
func (v *View) show(board *live.Board) {
	same := v.board != nil && v.board.Request.Pick == board.Request.Pick && v.board.Request.Filter == board.Request.Filter
	v.board = board
	for _, group := range board.Agents.Groups {
		v.colourOf(group.Values[0].Text)
	}
	if v.following = v.following || !same; v.following || len(v.calls) == 0 {
		v.calls = board.Calls
		return
	}
	// Once so much has landed that the cursor's call is off the list, the old list stays.
	if now := board.Snapshot.LocateAll([]model.Handle{v.calls[v.cursor.Row].Handle()}); len(now) > 0 {
		if row := slices.Index(board.Calls, now[0]); row >= 0 {
			v.calls, v.cursor = board.Calls, view.Cursor{Row: row, Top: v.cursor.Top + row - v.cursor.Row}
		}
	}
}

// settle keeps both cursors on screen.
func (v *View) settle() {
	if v.board == nil {
		return
	}
	rows := v.layout().rows
	if v.following {
		v.calls, v.cursor.Row = v.board.Calls, len(v.board.Calls)-1
	}
	v.cursor.MoveTo(v.cursor.Row, len(v.calls), rows)
	picks := v.picks()
	v.runCursor.MoveTo(slices.Index(picks, v.pick), len(picks), rows)
}

// picks lists what the list of runs offers.
func (v *View) picks() []live.Pick {
	picks := []live.Pick{{}, {Every: true}}
	for _, run := range v.board.Runs {
		picks = append(picks, live.Pick{Run: run.ID})
	}
	return picks
}

// coloursKept bounds what is remembered where every agent has a new name.
const coloursKept = 1000

func (v *View) colourOf(agent string) int {
	colour, known := v.colours[agent]
	if !known && len(v.colours) < coloursKept {
		colour = len(v.colours)
		v.colours[agent] = colour
	}
	return colour
}

// freshFor is how long after its last call a run still counts as going on.
const freshFor = 2 * time.Minute

// isFresh reports whether something happened so lately that the clock matters.
func (v *View) isFresh(at int64) bool {
	return v.env.Following && v.env.Now.Sub(time.Unix(0, at)).Abs() < freshFor
}

// Ticking implements view.Ticker.
func (v *View) Ticking() bool {
	return v.board != nil && v.board.Run.Running && v.env.IsRecent(v.board.Run.End)
}

// Drifting implements view.Drifter.
func (v *View) Drifting() bool { return v.board != nil && v.isFresh(v.board.Pace.Last) }

// Waiting implements view.Waiter. Keys wait for the list of runs, which they move in.
func (v *View) Waiting() bool {
	return v.env.Loaded && v.report.Snapshot == nil || v.building.Busy() && (v.board == nil || v.asked.Runs && !v.board.Request.Runs)
}
