package stats

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// usualGroupings are those that left and right go through.
var usualGroupings = []string{
	"model", "agent", "tool", "name", "run", "session", "project", "service", "trace", "finish",
	"week", "day", "hour", "minute",
}

// groupingsStart is the cell where the labels of the groupings start.
const groupingsStart = len(" - by ")

// currentGrouping is the grouping that is shown, or on its way.
func (v *View) currentGrouping() string {
	if v.tableWanted.by != "" {
		return v.tableWanted.by
	}
	return v.table.stats.By.String()
}

// groupingsLine is the divider above the table, with the groupings or the prompt for one.
func (v *View) groupingsLine() string {
	t := v.env.Theme
	if v.prompt != nil {
		typed, _ := view.InputLine(t, *v.prompt, v.env.Width/3)
		hint := t.Muted.Render("run,agent or any attribute")
		return view.Divider(t, t.Accent.Render("group by ")+typed, hint, v.env.Width)
	}
	labels := strings.Join(v.groupingLabels(v.groupingsThatFit()), "")
	return view.Divider(t, t.Muted.Render("by ")+labels, t.Muted.Render(v.cursorStatus()), v.env.Width)
}

// groupingsThatFit lists the current grouping, and as many around it as there is room for.
func (v *View) groupingsThatFit() []string {
	const restOfDivider = 6
	current := v.currentGrouping()
	groupings := usualGroupings
	if !slices.Contains(groupings, current) {
		groupings = append([]string{current}, groupings...)
	}
	room := v.env.Width - groupingsStart - termtext.Width(v.cursorStatus()) - restOfDivider
	for len(groupings) > 1 && termtext.Width(" "+strings.Join(groupings, "  ")+" ") > room {
		if slices.Index(groupings, current) > len(groupings)/2 {
			groupings = groupings[1:]
		} else {
			groupings = groupings[:len(groupings)-1]
		}
	}
	return groupings
}

func (v *View) groupingLabels(groupings []string) []string {
	t := v.env.Theme
	labels := make([]string, len(groupings))
	for i, by := range groupings {
		if by == v.currentGrouping() {
			labels[i] = t.Accent.Bold().Render("[" + termtext.Line(by) + "]")
		} else {
			labels[i] = t.Muted.Render(" " + by + " ")
		}
	}
	return labels
}

// groupingAt returns the grouping whose label is at column x.
func (v *View) groupingAt(x int) (by string, ok bool) {
	groupings := v.groupingsThatFit()
	i, ok := view.LabelAt(v.groupingLabels(groupings), x-groupingsStart)
	return groupings[i], ok
}

// cursorStatus says where the cursor is among the groups, or that others are on their way.
func (v *View) cursorStatus() string {
	groups := len(v.table.stats.Groups)
	switch {
	case v.search != nil:
		return "grouping…"
	case v.cursor.Row == totalRow:
		return wording.Plural(groups, "group")
	}
	return wording.Count(v.cursor.Row) + " of " + wording.Count(groups)
}
