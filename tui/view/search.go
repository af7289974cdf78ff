package view

import (
	"time"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/wording"
)

// LongestHold is how long a key waits for background work, where there are rows that it can
// move over meanwhile. Keys that are typed ahead of quick work thus act on its result.
const LongestHold = 200 * time.Millisecond

// Search records that a view is applying a filter in the background. Its methods
// accept a nil Search, which means that none is under way.
type Search struct {
	filter *query.Filter
	began  time.Time
}

// NewSearch records that work on the Env's filter begins now.
func NewSearch(env *Env) *Search { return &Search{filter: env.Filter, began: env.Now} }

// IsFor reports whether the search is for the Env's present filter.
func (s *Search) IsFor(env *Env) bool { return s != nil && s.filter == env.Filter }

// HoldsKeys reports whether keys should still wait for the search. After a moment they
// go to the old rows instead, so that a slow search never freezes the screen.
func (s *Search) HoldsKeys(env *Env) bool {
	return s != nil && env.Now.Sub(s.began) < LongestHold
}

// MatchSummary says how many spans a filter selected. Unless content shows, it also
// says how many match only in content, as the user cannot see why those do.
func MatchSummary(selection *query.Selection, contentShows bool) string {
	count := selection.Len()
	hidden := selection.HiddenLen()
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
		return wording.Count(count) + " matches"
	case hidden == count:
		return wording.Count(count) + " spans match in hidden content"
	}
	return wording.Count(count) + " matches, " + wording.Count(hidden) + " of them in hidden content"
}

// SearchWarning says why a filter may have selected too little, or is "".
func SearchWarning(selection *query.Selection) string {
	if doubt := selection.Warning(); doubt != nil {
		return doubt.Message()
	}
	if err := selection.Unread(); err != nil {
		return "Some spans could not be searched: " + err.Error()
	}
	return ""
}
