// Package throttle keeps repeated work to a share of the time, by following each
// run with a rest in proportion to how long it took.
package throttle

import "time"

// Policy says how long to rest after a run. The rest is Factor times the length of
// the run, so the work takes at most one part in Factor+1 of the time.
type Policy struct {
	Factor int
	// Shortest is the least rest, however quick the run was.
	Shortest time.Duration
	// Longest is the greatest rest, or 0 for no limit. It matters when the process
	// was suspended during a run, which then seems to have taken very long.
	Longest time.Duration
}

// Rest returns how long to rest after a run of the given length.
func (p Policy) Rest(took time.Duration) time.Duration {
	rest := max(time.Duration(p.Factor)*took, p.Shortest)
	if p.Longest > 0 {
		return min(rest, p.Longest)
	}
	return rest
}

// NextStart returns the earliest time for the next run, given that the run which
// started at began has just ended.
func (p Policy) NextStart(began time.Time) time.Time {
	now := time.Now()
	return now.Add(p.Rest(now.Sub(began)))
}
