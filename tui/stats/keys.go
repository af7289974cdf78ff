package stats

import (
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

// usualKeys are the groupings that left and right go through.
var usualKeys = []string{"model", "agent", "tool", "name", "run", "session", "project", "trace", "finish", "day", "hour", "minute"}

// Key implements view.View.
func (v *View) Key(msg tea.KeyPressMsg) bool {
	switch {
	case v.prompt != nil:
		v.typeKeys(msg)
	case v.table == nil:
		return false
	case key.Matches(msg, keys.Back) && v.awaited != nil && v.asked.by != v.table.by:
		v.regroup(v.table.by)
	case v.cursor.Key(msg, v.rows(), v.layout().rows):
	case key.Matches(msg, keys.Left):
		v.stepGrouping(-1)
	case key.Matches(msg, keys.Right):
		v.stepGrouping(1)
	case key.Matches(msg, keys.GroupBy):
		v.prompt = new(view.NewInput())
	case key.Matches(msg, keys.Sort):
		v.stepOrder()
	case key.Matches(msg, keys.Pane):
		v.large = (v.large + 1) % chartKinds
	case key.Matches(msg, keys.Open):
		v.drillDown()
	case key.Matches(msg, keys.Copy):
		v.copyTable()
	default:
		return false
	}
	v.chart()
	return true
}

// Mouse implements view.View.
func (v *View) Mouse(m view.Mouse) {
	if v.table == nil {
		return
	}
	l := v.layout()
	if m.Wheel == 0 && m.Y == l.summary {
		if name := v.keyAt(m.X); name != "" {
			v.regroup(name)
		}
	} else if v.cursor.Mouse(m, l.summary+headLines, v.rows(), l.rows) {
		v.drillDown()
	}
	v.chart()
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

// by is the grouping that is shown, or on its way.
func (v *View) by() string {
	if v.asked.by != "" {
		return v.asked.by
	}
	return v.table.stats.By.String()
}

func (v *View) stepGrouping(step int) {
	at := slices.Index(usualKeys, v.by())
	if at < 0 && step < 0 {
		at = 0
	}
	v.regroup(usualKeys[(at+step+len(usualKeys))%len(usualKeys)])
}

func (v *View) regroup(by string) {
	next := v.asked
	next.by, next.order = by, ""
	v.ask(next)
}

func (v *View) stepOrder() {
	orders, next := stats.Orders(), v.asked
	if next.order == "" {
		next.order = v.table.stats.Order
	}
	next.order = orders[(slices.Index(orders, next.order)+1)%len(orders)]
	v.ask(next)
}

func (v *View) typeKeys(msg tea.KeyPressMsg) {
	switch text := strings.TrimSpace(v.prompt.Value()); {
	case key.Matches(msg, keys.Back), key.Matches(msg, keys.Open) && text == "":
		v.prompt = nil
	case key.Matches(msg, keys.Open):
		by, err := stats.ParseGrouping(text, time.Local)
		if mistake, ok := errors.AsType[*query.SyntaxError](err); ok {
			v.env.Say(mistake.Message())
			return
		}
		v.prompt = nil
		v.regroup(by.String())
	default:
		*v.prompt, _ = v.prompt.Update(msg)
	}
}

func (v *View) drillDown() {
	group := v.groupAt(v.cursor.Row)
	if group.Dropped {
		v.env.Say("These traces were dropped to stay within the span limit. Only their totals are kept.")
		return
	}
	v.env.Ask(view.ShowMatches{Filter: v.table.filter.And(v.table.stats.By.Filter(group.Values))})
}

func (v *View) copyTable() {
	stats, privacy := report.Stats{Stats: v.table.stats}, v.env.Privacy
	v.copying.Start(v.env, func(context.Context) string {
		var text strings.Builder
		_ = stats.Write(report.Output{Writer: &text, Form: report.Markdown, Privacy: privacy}) // a Builder does not fail
		return text.String()
	}, func(text string) {
		v.env.Ask(view.Copy{Text: text})
		v.env.Say("Copied the table as Markdown. If nothing pastes, use: tracewalk stats --markdown --by " + stats.By.String())
	})
}
