package stats

import (
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// describeSessions sets Sessions, if session is one of the keys.
func (s *Stats) describeSessions(snapshot *model.Snapshot) {
	if !s.By.Has("session") {
		return
	}
	s.Sessions = map[string]model.Session{}
	for id, session := range snapshot.Sessions() {
		s.Sessions[snapshot.Label(field.Session, id)] = session
	}
}

// Masked returns the stats with only what a mask lets through of the Sessions.
func (s *Stats) Masked(mask *record.Mask) *Stats {
	masked := *s
	masked.Sessions = maps.Clone(s.Sessions)
	for id, session := range s.Sessions {
		session.Title = mask.Value(field.Title, session.Title)
		session.Project = mask.Value(field.Project, session.Project)
		masked.Sessions[id] = session
	}
	return &masked
}

// SessionOf describes a group's session. It is the zero Session if the group has none.
func (s *Stats) SessionOf(g *Group) model.Session {
	key := slices.Index(s.By.Keys(), "session")
	if key < 0 || key >= len(g.Values) {
		return model.Session{}
	}
	return s.Sessions[g.Values[key].Text]
}
