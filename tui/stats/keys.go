package stats

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	if v.table == nil {
		return false
	}
	defer v.requestCharts()
	if v.prompt != nil {
		v.promptKey(msg)
		return true
	}
	regrouping := v.search != nil && v.tableWanted.by != v.table.by
	switch {
	case key.Matches(msg, keys.Back) && regrouping:
		v.regroup(v.table.by)
	case key.Matches(msg, keys.Left):
		v.stepGrouping(-1)
	case key.Matches(msg, keys.Right):
		v.stepGrouping(1)
	case key.Matches(msg, keys.GroupBy):
		v.prompt = new(view.NewInput())
	case key.Matches(msg, keys.Sort):
		v.nextOrder()
	case key.Matches(msg, keys.Pane):
		v.enlarged = (v.enlarged + 1) % chartKindCount
	case key.Matches(msg, keys.Open):
		v.showSpansOfGroup()
	case key.Matches(msg, keys.Copy):
		v.copyTable()
	default:
		return v.cursor.Key(msg, v.rowCount(), v.heights().rows)
	}
	return true
}

// Mouse implements view.View. A click chooses a grouping or a row, and opens the row already chosen.
func (v *View) Mouse(m view.Mouse) {
	if v.table == nil {
		return
	}
	defer v.requestCharts()
	heights := v.heights()
	if m.IsClick() && m.Y == heights.summary {
		if by, ok := v.groupingAt(m.X); ok {
			v.regroup(by)
		}
		return
	}
	clickedAgain := v.cursor.Mouse(m, heights.summary+tableHeadHeight, v.rowCount(), heights.rows)
	if clickedAgain {
		v.showSpansOfGroup()
	}
}

// Hints implements view.View.
func (v *View) Hints() []key.Binding {
	if v.prompt != nil {
		return []key.Binding{keys.Hint(keys.Open, "group"), keys.Hint(keys.Back, "cancel")}
	}
	regroup := keys.Right
	regroup.SetHelp("←→", "group")
	return []key.Binding{
		regroup, keys.Hint(keys.GroupBy, "any key"), keys.Sort, keys.Hint(keys.Open, "spans"),
		keys.Hint(keys.Pane, "chart"), keys.Filter, keys.Hint(keys.Copy, "copy table"),
	}
}

// stepGrouping goes to the next or the previous of the usual groupings. From one that
// was typed, it goes to the first or the last.
func (v *View) stepGrouping(step int) {
	count := len(usualGroupings)
	at := slices.Index(usualGroupings, v.currentGrouping())
	if at < 0 && step < 0 {
		at = 0
	}
	v.regroup(usualGroupings[(at+step+count)%count])
}

// regroup asks for another grouping, in its default order.
func (v *View) regroup(by string) {
	request := v.tableWanted
	request.by = by
	request.order = ""
	v.requestTable(request)
}

func (v *View) nextOrder() {
	orders := stats.Orders()
	request := v.tableWanted
	at := slices.Index(orders, cmp.Or(request.order, v.table.stats.Order))
	request.order = orders[(at+1)%len(orders)]
	v.requestTable(request)
}

// promptKey handles a key while keys to group by are typed.
func (v *View) promptKey(msg tea.KeyPressMsg) {
	text := strings.TrimSpace(v.prompt.Value())
	switch {
	case key.Matches(msg, keys.Back), key.Matches(msg, keys.Open) && text == "":
		v.prompt = nil
	case key.Matches(msg, keys.Open):
		by, err := stats.ParseGrouping(text, time.Local)
		if syntaxErr, ok := errors.AsType[*query.SyntaxError](err); ok {
			v.env.Say(syntaxErr.Message())
			return
		}
		v.prompt = nil
		v.regroup(by.String())
	default:
		*v.prompt, _ = v.prompt.Update(msg)
	}
}

func (v *View) showSpansOfGroup() {
	group := v.groupAt(v.cursor.Row)
	if group.Dropped {
		v.env.Say("These traces were dropped to stay within the span limit. Only their totals are kept.")
		return
	}
	inGroup := v.table.stats.By.Filter(group.Values)
	v.env.Ask(view.ShowMatches{Filter: v.table.filter.And(inGroup)})
}

func (v *View) copyTable() {
	table := report.Stats{Stats: v.table.stats}
	policy := v.env.Privacy
	write := func(context.Context) string {
		var text strings.Builder
		_ = table.Write(report.Output{Writer: &text, Form: report.Markdown, Privacy: policy}) // a Builder does not fail
		return text.String()
	}
	v.copying.Start(v.env, write, func(text string) {
		v.env.Ask(view.Copy{Text: text})
		v.env.Say("Copied the table as Markdown. If nothing pastes, use: tracewalk stats --markdown --by " + table.By.String())
	})
}
