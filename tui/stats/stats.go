// Package stats is the explorer's Stats view: a table of groups, and the charts of
// the one under the cursor.
//
// The model computes both off the UI thread. This file asks for the table, and charts.go
// asks for the charts and draws them. render.go divides the screen, groupings.go draws
// the choice of keys to group by, table.go draws the groups, and keys.go takes input.
package stats

import (
	"cmp"
	"context"
	"slices"
	"time"

	"charm.land/bubbles/v2/textinput"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

// View is the Stats view.
type View struct {
	env         *view.Env
	assumptions stats.Assumptions

	tableWanted tableRequest
	table       *table // nil until the first is ready
	grouping    view.Task[*table]
	search      *view.Search // set while the user waits for a table, but not for new data

	chartsWanted chartsRequest
	charts       *charts // nil until the first are ready
	charting     view.Task[*charts]

	cursor   view.Cursor
	enlarged chartKind        // the chart that has the whole width, or allCharts
	prompt   *textinput.Model // set while keys to group by are typed
	copying  view.Task[string]
}

// totalRow is the row of the total. The groups follow it.
const totalRow = 0

// tableRequest is all that a table depends on.
type tableRequest struct {
	snapshot *model.Snapshot
	filter   *query.Filter
	by       string      // "" for the default
	order    stats.Order // "" for the default
}

// table is the result of a tableRequest. It never changes.
type table struct {
	tableRequest
	selection *query.Selection
	stats     *stats.Stats // with only the groups that are shown
	names     report.GroupNames
}

// New returns the view. Assumptions add their columns, as they do to the stats command.
func New(env *view.Env, assumptions stats.Assumptions) *View {
	return &View{env: env, assumptions: assumptions}
}

// Refresh implements view.View.
func (v *View) Refresh() {
	request := v.tableWanted
	request.snapshot = v.env.Snapshot
	request.filter = v.env.Filter
	v.requestTable(request)
	v.cursor.MoveTo(v.cursor.Row, v.rowCount(), v.heights().rows)
	v.requestCharts()
}

// Waiting implements view.Waiter.
func (v *View) Waiting() bool { return v.search.HoldsKeys(v.env) }

// requestTable starts work on a table. What the user asks for cancels earlier work,
// and new data waits for it to finish.
func (v *View) requestTable(request tableRequest) {
	previous := v.tableWanted
	if request == previous {
		return
	}
	v.tableWanted = request
	start := v.grouping.Queue
	if previous.snapshot == nil || !request.sameButForData(previous) {
		start = v.grouping.Start
		v.search = view.NewSearch(v.env)
	}
	earlier := cmp.Or(v.table, &table{})
	recall := &v.env.Recall
	assumptions := v.assumptions
	build := func(ctx context.Context) *table {
		t, _ := request.build(ctx, earlier, recall, assumptions) // a cancelled task's result is dropped
		return t
	}
	start(v.env, build, v.showTable)
}

func (r tableRequest) sameButForData(other tableRequest) bool {
	r.snapshot = other.snapshot
	return r == other
}

// build reuses the selection and the groups of an earlier table where it can. It fails only if ctx ends.
func (r tableRequest) build(ctx context.Context, earlier *table, recall *query.FilterCache, assumptions stats.Assumptions) (*table, error) {
	t := &table{tableRequest: r, selection: earlier.selection}
	var err error
	if r.snapshot != earlier.snapshot || r.filter != earlier.filter {
		t.selection, err = recall.Where(ctx, query.All(r.snapshot), r.filter)
		if err != nil {
			return nil, err
		}
	}
	if t.selection == earlier.selection && r.by == earlier.by {
		t.stats = new(*earlier.stats) // a copy, as it is about to be sorted
		t.names = earlier.names
	} else {
		t.stats, err = stats.Summarise(ctx, t.selection, r.groupingFor(t.selection), assumptions)
		if err != nil {
			return nil, err
		}
		t.stats.Groups = t.stats.Shown()
		t.names = report.NewGroupNames(t.stats)
	}
	if order := cmp.Or(r.order, t.stats.DefaultOrder()); order != t.stats.Order {
		t.stats.Sort(order)
	}
	return t, nil
}

func (r tableRequest) groupingFor(selection *query.Selection) stats.Grouping {
	if by, err := stats.ParseGrouping(r.by, time.Local); err == nil {
		return by
	}
	return stats.DefaultGrouping(selection)
}

func (v *View) showTable(next *table) {
	row := v.cursorRowIn(next)
	if warning := next.warning(); v.search != nil && warning != "" {
		v.env.Say(warning)
	}
	v.table = next
	v.search = nil
	v.cursor.MoveTo(row, v.rowCount(), v.heights().rows)
	v.requestCharts()
}

// cursorRowIn returns the row of a new table that has the cursor's group, or else totalRow.
func (v *View) cursorRowIn(next *table) int {
	if v.table == nil || v.cursor.Row == totalRow || v.table.stats.By.String() != next.stats.By.String() {
		return totalRow
	}
	values := v.groupAt(v.cursor.Row).Values
	return 1 + slices.IndexFunc(next.stats.Groups, func(g *stats.Group) bool { return slices.Equal(g.Values, values) })
}

// warning says why the table may be incomplete, or is "".
func (t *table) warning() string {
	switch {
	case t.stats.TooMany != nil:
		return "Only the total is shown: " + t.stats.TooMany.Error()
	case t.stats.Warning != nil:
		return t.stats.Warning.Message()
	case t.stats.Unread != nil:
		return "Some attributes could not be read: " + t.stats.Unread.Error()
	}
	return view.SearchWarning(t.selection)
}

func (v *View) rowCount() int {
	if v.table == nil {
		return 0
	}
	return 1 + len(v.table.stats.Groups)
}

func (v *View) groupAt(row int) *stats.Group {
	if row == totalRow {
		return &v.table.stats.Total
	}
	return v.table.stats.Groups[row-1]
}
