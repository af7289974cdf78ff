package view

import (
	"time"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
)

// Search is a filter that a view is applying in the background. A nil Search is none.
type Search struct {
	filter *query.Filter
	began  time.Time
}

// NewSearch notes that work on the Env's filter has begun.
func NewSearch(env *Env) *Search { return &Search{env.Filter, env.Now} }

// IsFor reports whether the search is for the Env's present filter.
func (s *Search) IsFor(env *Env) bool { return s != nil && s.filter == env.Filter }

// Holds reports whether keys should still wait for the search. After a moment they
// go to the old rows instead, so that a slow search never freezes the screen.
func (s *Search) Holds(env *Env) bool {
	const moment = 200 * time.Millisecond
	return s != nil && env.Now.Sub(s.began) < moment
}

// Found says what a filter selected, and whether the user cannot see why.
func Found(selection *query.Selection, contentShows bool) string {
	count, hidden := selection.Len(), selection.HiddenLen()
	if contentShows {
		hidden = 0
	}
	switch {
	case count == 0:
		return "no match"
	case count == 1 && hidden == 1:
		return "1 match in hidden content"
	case count == 1:
		return "1 match"
	case hidden == 0:
		return report.Count(count) + " matches"
	case hidden == count:
		return report.Count(count) + " spans match in hidden content"
	}
	return report.Count(count) + " matches, " + report.Count(hidden) + " of them in hidden content"
}

// Doubt says why a filter may have selected too little, or is "".
func Doubt(selection *query.Selection) string {
	if doubt := selection.Doubt(); doubt != nil {
		return doubt.Message()
	}
	if err := selection.Unread(); err != nil {
		return "Some spans could not be searched: " + err.Error()
	}
	return ""
}
