package codex

import (
	"time"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// replay passes over the copy of another session that a fork or sub-agent opens with.
// The copied lines have new timestamps, so other signs must say where the copy ends.
type replay struct {
	active bool
	own    int64 // the ordinal of the session's first own line, if given
	began  int64 // when the session did
	dated  bool  // the copied turns say when they really began
	last   int64 // the time of the last line
	held   []reader.Draft
}

// pause is longer than it takes to write one copied line after another.
const pause = int64(500 * time.Millisecond)

// skips reports whether a line is a copy. The opening lines of a turn that may yet prove
// to be the session's own are held.
func (r *replay) skips(d *reader.Draft, n *note) bool {
	switch {
	case !r.active:
	case r.own > 0 && n.ordinal > 0:
		r.active = n.ordinal < r.own
	case n.event == turnBegan && n.began != 0:
		r.active, r.dated, r.held = n.began < r.began, true, nil
	case r.dated:
	case n.at-r.last > pause:
		r.active = false
	case n.event == turnBegan, n.event == prompted, n.event == modelChosen:
		r.held = append(r.held, *d)
	case n.event != counted:
		r.held = nil
	}
	r.last = n.at
	return r.active
}
