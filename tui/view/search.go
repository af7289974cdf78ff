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
	text := report.Count(selection.Len()) + " matches"
	switch hidden := selection.HiddenLen(); {
	case selection.Len() == 0:
		return "no match"
	case hidden == 1 && selection.Len() == 1 && !contentShows:
		return "1 match in hidden content"
	case hidden > 0 && !contentShows:
		return text + ", " + report.Count(hidden) + " match in hidden content"
	case selection.Len() == 1:
		return "1 match"
	}
	return text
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
