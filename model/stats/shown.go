package stats

import (
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// Shown returns the Groups that are worth a row of a table for people. It leaves out a group
// that is only the rest of the work around some calls, as the prompts and tools are in a table
// by day and model. Such a group has no call and lacks a value, and each value that it has is
// also that of a group with calls. Its spans still count in Total.
func (s *Stats) Shown() []*Group {
	type keyAndValue struct {
		key   int
		value query.Value
	}
	if s.Total.Calls == 0 {
		return s.Groups
	}
	ofCalls := map[keyAndValue]bool{}
	for _, g := range s.Groups {
		for key, value := range g.Values {
			if g.Calls > 0 {
				ofCalls[keyAndValue{key, value}] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Groups), func(g *Group) bool {
		lacksValue := false
		for key, value := range g.Values {
			if value.Text == "" {
				lacksValue = true
			} else if !ofCalls[keyAndValue{key, value}] {
				return false
			}
		}
		return lacksValue && g.Calls == 0
	})
}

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
