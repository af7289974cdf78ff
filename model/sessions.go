package model

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// TitleSession adds to what a session is called. A later title replaces an earlier one.
func (s *Store) TitleSession(session string, title record.SessionTitle) {
	before := s.sessionTitles[session]
	title.Given = cmp.Or(title.Given, before.Given)
	title.Generated = cmp.Or(title.Generated, before.Generated)
	if title == before {
		return
	}
	if s.sessionTitles == nil {
		s.sessionTitles = map[string]record.SessionTitle{}
	}
	s.sessionTitles[session] = title
	s.lastSnapshot = nil
}

// moveSessionTitles keeps the titles of the sessions that the new store has a use for.
func (m *mover) moveSessionTitles() {
	m.next.sessionTitles = map[string]record.SessionTitle{}
	for trace := range m.Before.Traces() {
		session := m.old.symbols.Text(trace.Scope().Session)
		if title, found := m.old.sessionTitles[session]; found && m.keys[trace.Key()] != 0 {
			m.next.sessionTitles[session] = title
		}
	}
}

// SessionTitles returns what a session's log calls it. A masked snapshot gives nothing.
func (s *Snapshot) SessionTitles(session record.Symbol) record.SessionTitle {
	if !s.mask.Keeps(field.Title) {
		return record.SessionTitle{}
	}
	return s.sessionTitles[s.symbols.Text(session)]
}

// SessionTitle returns the one of SessionTitles to show, or "".
func (s *Snapshot) SessionTitle(session record.Symbol) string {
	title := s.SessionTitles(session)
	return cmp.Or(title.Given, title.Generated)
}

// Session is what tells one session from the others. A masked snapshot gives no Title or Project.
type Session struct {
	Title   string // its SessionTitle, or else its first prompt
	Project string
	Start   int64 // when its first trace began, or 0
}

// Sessions describes the session of every trace that has one.
func (s *Snapshot) Sessions() map[record.Symbol]Session {
	sessions := map[record.Symbol]Session{}
	for _, trace := range s.ByTime() {
		scope := trace.Scope()
		if scope.Session == 0 {
			continue
		}
		session := sessions[scope.Session]
		session.Title = cmp.Or(session.Title, s.SessionTitle(scope.Session), trace.Root().Title())
		session.Project = cmp.Or(session.Project, s.Label(field.Project, scope.Project))
		session.Start = cmp.Or(session.Start, trace.Start())
		sessions[scope.Session] = session
	}
	return sessions
}
