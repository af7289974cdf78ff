package report

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Line is the board in one line, for a status bar. It is about the session with an id, or if that
// is "", about the newest. It has no title, since a status bar is always in sight.
func (r Sessions) Line(id string) string {
	var own string
	if s := r.Board.Session(id); s != nil {
		own = r.contextAndCost(s)
	} else if id == "" && len(r.Board.Sessions) > 0 {
		own = r.newestInLine()
		id = r.Board.Sessions[0].ID
	}
	spent := cmp.Or(wording.Cost(r.Board.Spent), "no calls") + " " + wording.BoardPeriod(r.Board, r.Now)
	if len(r.Board.Doubts) > 0 {
		spent += " " + r.Style.Paint(termtext.Warning, wording.SignDoubt+wording.Count(len(r.Board.Doubts)))
	}
	parts := append([]string{own, dotted(r.othersInLine(id), spent)}, wording.Quotas(r.Board, r.Now, r.Style)...)
	return termtext.JoinPresent(r.Style.Paint(termtext.Muted, " │ "), parts...)
}

func (r Sessions) newestInLine() string {
	s := &r.Board.Sessions[0]
	project := termtext.Clip(projectNames(r.Board.Sessions)[s.Project], wording.NameWidth)
	status := wording.SessionStatus(s.Status(r.Now))
	return dotted(r.Style.Paint(termtext.Strong, project), r.Style.Paint(status.Tone, status.Text), r.contextAndCost(s))
}

func (r Sessions) contextAndCost(s *sessions.Session) string {
	labelled := func(label string, badge termtext.Badge) string {
		return wording.If(badge.Text != "", label+" "+r.Style.Paint(badge.Tone, badge.Text))
	}
	return dotted(
		labelled("context", wording.ContextFill(s.Context)),
		labelled("cache", wording.CacheStatus(s.Context, r.Now)),
		wording.Cost(s.Totals))
}

// othersInLine counts the other sessions that are at work, and those that wait for the user.
func (r Sessions) othersInLine(id string) string {
	working, waiting := r.Board.CountOthers(id, r.Now)
	return dotted(
		wording.If(working > 0, wording.Count(working)+" more working"),
		wording.If(waiting > 0, wording.Count(waiting)+" more waiting"))
}
