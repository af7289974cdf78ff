package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/wording"
)

// GroupNames words the groups of some stats for people. A project goes by its shortest
// distinct ending, and a session that has a title by the start of its id.
type GroupNames struct {
	stats    *stats.Stats
	projects map[string]string
	sessions map[string]string
}

// NewGroupNames returns the names of the groups of s.
func NewGroupNames(s *stats.Stats) GroupNames {
	var projects []string
	projectKey := slices.Index(s.By.Keys(), "project")
	for _, g := range s.Groups {
		if projectKey >= 0 {
			projects = append(projects, g.Values[projectKey].Text)
		} else if s.Sessions != nil {
			projects = append(projects, s.SessionOf(g).Project)
		}
	}
	return GroupNames{stats: s, projects: wording.PathEndings(projects), sessions: shortSessionIDs(s.Sessions)}
}

// shortSessionIDs gives each titled session the start of its id, if that is enough to find it.
func shortSessionIDs(sessions map[string]model.Session) map[string]string {
	const (
		oneGroup, twoGroups = 8, 13 // of the digits of a UUID
		leastSaved          = 8
	)
	short := map[string]string{}
	for _, length := range []int{twoGroups, oneGroup} {
		holders := map[string]int{}
		for id := range sessions {
			holders[id[:min(len(id), length)]]++
		}
		for id, session := range sessions {
			if session.Title != "" && len(id) >= length+leastSaved && holders[id[:length]] == 1 {
				short[id] = id[:length]
			}
		}
	}
	return short
}

// Of returns a group's name for each key. They have yet to go through termtext.Line.
func (n GroupNames) Of(g *stats.Group, policy privacy.Policy) []string {
	keys := n.stats.By.Keys()
	names := policy.GroupValues(n.stats.By, g)
	for i, name := range names {
		switch keys[i] {
		case "project":
			names[i] = cmp.Or(n.projects[name], name)
		case "session":
			names[i] = cmp.Or(n.sessions[name], name)
		}
	}
	return names
}

// readableTitle is as much of a session's title as is worth more than a column of figures.
const readableTitle = 60

// SessionColumns say which session a group is, in a table by session.
func (n GroupNames) SessionColumns() []StatsColumn {
	s := n.stats
	if s.Sessions == nil {
		return nil
	}
	column := func(declared document.Column, text func(model.Session) string) StatsColumn {
		return StatsColumn{Column: declared, Cell: func(g *stats.Group) document.Cell { return document.Cell{Text: text(s.SessionOf(g))} }}
	}
	return []StatsColumn{
		column(document.Column{Title: "title", Shrinks: true, Readable: readableTitle}, func(session model.Session) string { return session.Title }),
		column(document.Column{Title: "project", Shrinks: true}, func(session model.Session) string {
			return wording.If(!s.By.Has("project"), n.projects[session.Project])
		}),
		column(document.Column{Title: "began"}, func(session model.Session) string { return wording.LocalTime(session.Start, time.DateOnly) }),
	}
}
