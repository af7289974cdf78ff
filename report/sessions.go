package report

import (
	"cmp"
	"time"

	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Sessions is the board of coding agents' sessions at one moment.
type Sessions struct {
	Board *sessions.Board
	Now   time.Time
	Style termtext.Style
}

// Write writes the board as text or JSON.
func (r Sessions) Write(out Output) error { return out.write(r) }

// Compose implements document.Composer.
func (r Sessions) Compose(p *document.Page) {
	p.Add(document.Paragraph{Text: r.Headline(), Tone: termtext.Strong})
	addDoubts(p, r.Board.Doubts)
	for _, line := range wording.Quotas(r.Board, r.Now, r.Style) {
		p.Line(line)
	}
	if len(r.Board.Sessions) > 0 {
		p.Add(document.Gap{})
		p.Add(r.Table(len(r.Board.Sessions)))
	}
}

// Headline counts the sessions of the period, and what they spent in it.
func (r Sessions) Headline() string {
	period := wording.BoardPeriod(r.Board, r.Now)
	switch {
	case r.Board.Latest:
		return "No session " + period + ". These are the latest."
	case len(r.Board.Sessions) == 0:
		return "No session " + period + ". For earlier ones, add --since 7d."
	}
	spent := r.Board.Spent
	count := wording.Plural(len(r.Board.Sessions), "session") + " " + period
	return dotted(count, wording.Plural(spent.Calls, "call"), wording.Flow(spent), wording.Cost(spent))
}

// Table has a row for each of the first so many sessions.
func (r Sessions) Table(rows int) document.Breakdown {
	const (
		barWidth     = 10
		projectWidth = 24
		titleWidth   = 60
		// In a line of 80 cells, the names give way to the context and the cache, but to nothing else.
		roomyLine  = 100
		shortName  = 10
		otherCells = 60
		// Room for the usual states is kept, so that the columns hold still as they change.
		stateWidth = 20
	)
	nameWidth := max((r.Style.Width-otherCells)/2, shortName)
	isRoomy := r.Style.Width == 0 || r.Style.Width >= roomyLine
	table := document.Table{Columns: []document.Column{
		{Title: "agent", Rank: 3},
		{Title: "project", Shrinks: true, Readable: nameWidth},
		{Title: "session", Shrinks: true, Readable: nameWidth},
		{Title: termtext.Pad("state", stateWidth)},
		{Title: "context", Right: true, Rank: 1},
		{Rank: 4},
		{Title: "cache", Rank: 2},
		{Title: "cost", Right: true},
		{Title: "id", Rank: 5},
	}}
	shown := r.Board.Sessions[:rows]
	projects := projectNames(shown)
	for _, s := range shown {
		fill, _ := s.Context.Fill()
		table.Rows = append(table.Rows, []document.Cell{
			{Text: wording.If(isRoomy, s.Agent), Tone: termtext.Muted},
			{Text: termtext.Clip(projects[s.Project], projectWidth), Tone: termtext.Strong},
			{Text: termtext.Clip(cmp.Or(s.Title, wording.ShortID(s.ID)), titleWidth)},
			badgeCell(wording.SessionStatus(s.Status(r.Now))),
			badgeCell(wording.ContextFill(s.Context)),
			{Text: wording.If(isRoomy, chart.Bar(fill, barWidth)), Tone: cmp.Or(wording.ContextFill(s.Context).Tone, termtext.Muted)},
			badgeCell(wording.CacheStatus(s.Context, r.Now)),
			{Text: wording.Cost(s.Totals)},
			{Text: wording.If(isRoomy, s.ID), Tone: termtext.Muted},
		})
	}
	return document.Breakdown{Table: table}
}

func projectNames(all []sessions.Session) map[string]string {
	paths := make([]string, len(all))
	for i, s := range all {
		paths[i] = s.Project
	}
	return wording.PathEndings(paths)
}
