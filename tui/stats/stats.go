// Package stats is the explorer's Stats view: a table of groups, and the charts of
// the one under the cursor.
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
	"github.com/tracewalk/tracewalk/tui/view"
)

// View implements view.View.
type View struct {
	env         *view.Env
	assumptions stats.Assumptions

	asked    question // what the table is to show
	table    *table   // nil until the first answer
	grouping view.Task[*table]
	awaited  *view.Search // set while the user waits for an answer, not for new data

	charted  subject // what the charts are to show
	charts   *charts // nil until the first answer
	charting view.Task[*charts]

	cursor  view.Cursor      // row 0 is the total
	large   chartKind        // the chart that has the whole width, if any
	prompt  *textinput.Model // for the keys to group by, while they are typed
	copying view.Task[string]
}

// question is all that a table depends on.
type question struct {
	snapshot *model.Snapshot
	filter   *query.Filter
	by       string      // "" for the default
	order    stats.Order // "" for the default
}

// table is the answer to a question. It never changes.
type table struct {
	question
	selection *query.Selection
	stats     *stats.Stats
}

// subject is all that charts depend on.
type subject struct {
	table *table
	group *stats.Group
	frame stats.Frame
}

type charts struct {
	subject
	*stats.Charts
}

// New returns the view. Assumptions add their columns, as they do to the stats command.
func New(env *view.Env, assumptions stats.Assumptions) *View {
	return &View{env: env, assumptions: assumptions}
}

// Refresh implements view.View.
func (v *View) Refresh() {
	next := v.asked
	next.snapshot, next.filter = v.env.Snapshot, v.env.Filter
	v.ask(next)
	v.cursor.MoveTo(v.cursor.Row, v.rows(), v.layout().rows)
	v.chart()
}

// Waiting implements view.Waiter.
func (v *View) Waiting() bool { return v.awaited.Holds(v.env) }

// ask starts on a question. A new one cancels the last; new data waits its turn.
func (v *View) ask(q question) {
	if q == v.asked {
		return
	}
	start, same := v.grouping.Queue, v.asked
	if same.snapshot = q.snapshot; same != q || v.asked.snapshot == nil {
		start, v.awaited = v.grouping.Start, view.NewSearch(v.env)
	}
	v.asked = q
	earlier, recall, assumptions := v.table, &v.env.Recall, v.assumptions
	start(v.env, func(ctx context.Context) *table { return q.answer(ctx, earlier, recall, assumptions) }, v.show)
}

// answer returns nil if ctx ends first.
func (q question) answer(ctx context.Context, earlier *table, recall *query.Recall, assumptions stats.Assumptions) *table {
	if earlier == nil {
		earlier = new(table)
	}
	t, err := &table{question: q, selection: earlier.selection}, error(nil)
	if q.snapshot != earlier.snapshot || q.filter != earlier.filter {
		if t.selection, err = recall.Where(ctx, query.All(q.snapshot), q.filter); err != nil {
			return nil
		}
	}
	if t.selection == earlier.selection && q.by == earlier.by {
		t.stats = new(*earlier.stats)
	} else if t.stats, err = stats.Summarise(ctx, t.selection, q.groupingOf(t.selection), assumptions); err != nil {
		return nil
	}
	if order := cmp.Or(q.order, t.stats.DefaultOrder()); order != t.stats.Order {
		t.stats.Sort(order)
	}
	return t
}

func (q question) groupingOf(selection *query.Selection) stats.Grouping {
	if by, err := stats.ParseGrouping(q.by, time.Local); err == nil {
		return by
	}
	return stats.DefaultGrouping(selection)
}

// show keeps the cursor on its group, wherever that has moved to.
func (v *View) show(t *table) {
	row := 0
	if v.table != nil && v.cursor.Row > 0 && v.table.stats.By.String() == t.stats.By.String() {
		values := v.groupAt(v.cursor.Row).Values
		row = 1 + slices.IndexFunc(t.stats.Groups, func(g *stats.Group) bool { return slices.Equal(g.Values, values) })
	}
	if doubt := t.doubt(); v.awaited != nil && doubt != "" {
		v.env.Say(doubt)
	}
	v.table, v.awaited = t, nil
	v.cursor.MoveTo(row, v.rows(), v.layout().rows)
	v.chart()
}

func (t *table) doubt() string {
	switch {
	case t.stats.Doubt != nil:
		return t.stats.Doubt.Message()
	case t.stats.Unread != nil:
		return "Some attributes could not be read: " + t.stats.Unread.Error()
	}
	return view.Doubt(t.selection)
}

func (v *View) rows() int {
	if v.table == nil {
		return 0
	}
	return 1 + len(v.table.stats.Groups)
}

func (v *View) groupAt(row int) *stats.Group {
	if row == 0 {
		return &v.table.stats.Total
	}
	return v.table.stats.Groups[row-1]
}

// chart starts on the charts of the row under the cursor, unless they are under way.
func (v *View) chart() {
	if v.table == nil {
		return
	}
	next := subject{v.table, v.groupAt(v.cursor.Row), v.layout().frame(v.large)}
	if next == v.charted {
		return
	}
	start := v.charting.Start
	if v.charted.table != nil && next.table.snapshot != v.charted.table.snapshot {
		start = v.charting.Queue
	}
	v.charted = next
	start(v.env, next.draw, func(c *charts) { v.charts = c })
}

// draw returns nil if ctx ends first.
func (s subject) draw(ctx context.Context) *charts {
	if s.group.Dropped {
		return &charts{s, new(stats.Charts)}
	}
	spans, err := s.table.selection.Where(ctx, s.table.stats.By.Filter(s.group.Values), nil)
	if err != nil {
		return nil
	}
	shapes, err := stats.Chart(ctx, spans, s.frame)
	if err != nil {
		return nil
	}
	return &charts{s, shapes}
}
