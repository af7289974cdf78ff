package sessions

import (
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
)

// windowLength is how long a window of Claude's subscriptions lasts.
const windowLength = 5 * time.Hour

// lookBack is how far back the start of the present window is sought.
const lookBack = 24 * time.Hour

// Window is what Claude Code has spent in the present window, at the prices of the API. Its logs
// hold no quota, so this says nothing of how much is left.
type Window struct {
	Spent model.Totals
	// End is zero if the window's place is unknown. Start is then five hours before the board was made.
	Start, End time.Time
}

// IsOpen reports whether the window has any calls, and is not known to be over.
func (w Window) IsOpen(now time.Time) bool {
	return w.Spent.Calls > 0 && (w.End.IsZero() || now.Before(w.End))
}

// NeededSince returns how far back a board needs its input, if its own period begins at since.
func NeededSince(since, now time.Time) time.Time {
	if earliest := now.Add(-lookBack); earliest.Before(since) {
		return earliest
	}
	return since
}

// claudeWindow sums the present window. knownEnd is zero unless Claude Code has said when that ends.
func claudeWindow(all []Session, now, knownEnd time.Time) Window {
	ofClaude := slices.DeleteFunc(slices.Clone(all), func(s Session) bool { return s.Service != claudeService })
	end := knownEnd
	isKnown := end.After(now)
	if !isKnown {
		end, isKnown = inferEnd(ofClaude, now)
	}
	w := Window{Start: now.Add(-windowLength)}
	if isKnown {
		w = Window{Start: end.Add(-windowLength), End: end}
	}
	for call := range callsSince(ofClaude, w.Start) {
		w.Spent.AddSpan(call)
	}
	return w
}

// inferEnd returns when the latest window ends. A window opens at the whole hour before the first
// call that no window covers. So windows can be placed only from a pause of five hours on.
func inferEnd(sessions []Session, now time.Time) (end time.Time, isKnown bool) {
	previous := now.Add(-lookBack)
	var times []int64
	for call := range callsSince(sessions, previous) {
		times = append(times, min(call.Time(), now.UnixNano()))
	}
	slices.Sort(times)
	for _, nanoseconds := range times {
		at := time.Unix(0, nanoseconds)
		isKnown = isKnown || at.Sub(previous) >= windowLength
		if isKnown && !at.Before(end) {
			end = at.Truncate(time.Hour).Add(windowLength)
		}
		previous = at
	}
	return end, isKnown
}
