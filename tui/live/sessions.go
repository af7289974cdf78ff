package live

import (
	"context"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/text"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// sessionHead is the board of coding agents' sessions, which heads the view if the input has any.
type sessionHead struct {
	board    *sessions.Board // nil until the first is built
	building view.Task[*sessions.Board]
	snapshot *model.Snapshot // the last that a board was asked for
}

// refreshSessions builds a new board for new data.
func (v *View) refreshSessions() {
	head := &v.sessions
	snapshot := v.env.Snapshot
	now := v.env.Now
	if snapshot == head.snapshot || head.building.Busy() {
		return
	}
	head.snapshot = snapshot
	build := func(context.Context) *sessions.Board {
		return sessions.NewBoard(snapshot, sessions.Options{Now: now, Since: sessions.Today(now), OrLatest: true})
	}
	head.building.Repeat(v.env, build, func(board *sessions.Board) {
		head.board = board
		if v.env.Open == v {
			v.Refresh()
		}
	})
}

func (v *View) hasSessions() bool {
	return v.sessions.board != nil && len(v.sessions.board.Sessions) > 0
}

const (
	sessionMargin     = "  "
	headingAndDivider = 2
)

func (v *View) sessionReport() report.Sessions {
	return report.Sessions{Board: v.sessions.board, Now: v.env.Now, Style: v.env.Theme.Report(v.env.Width - 2*len(sessionMargin))}
}

// sessionLayout returns the lines of the limits, and how many sessions fit under them in half of the view.
func (v *View) sessionLayout() (limits []string, rows int) {
	if !v.hasSessions() {
		return nil, 0
	}
	r := v.sessionReport()
	limits = joinToFit(wording.Quotas(r.Board, r.Now, r.Style), r.Style.Width)
	room := v.env.Height/2 - len(limits) - headingAndDivider
	return limits, view.Clamp(room, 0, len(r.Board.Sessions))
}

func (v *View) sessionsHeight() int {
	limits, rows := v.sessionLayout()
	if rows == 0 {
		return 0
	}
	return len(limits) + rows + headingAndDivider
}

// sessionLines draws the limits, the newest sessions and a divider.
func (v *View) sessionLines() []string {
	lines, rows := v.sessionLayout()
	if rows == 0 {
		return nil
	}
	t := v.env.Theme
	r := v.sessionReport()
	var table strings.Builder
	_ = text.Write(&table, r.Style, r.Table(rows)) // a Builder never fails
	lines = append(lines, strings.Split(strings.TrimSuffix(table.String(), "\n"), "\n")...)
	for i, line := range lines {
		lines[i] = sessionMargin + termtext.Truncate(line, v.env.Width-len(sessionMargin))
	}
	var more string
	if rest := len(r.Board.Sessions) - rows; rest > 0 {
		more = wording.Plural(rest, "more session")
	}
	return append(lines, view.Divider(t, t.Muted.Render(r.Headline()), t.Muted.Render(more), v.env.Width))
}

// joinToFit makes one line of several, if that fits.
func joinToFit(lines []string, width int) []string {
	joined := strings.Join(lines, "     ")
	if len(lines) < 2 || termtext.Width(joined) > width {
		return lines
	}
	return []string{joined}
}
