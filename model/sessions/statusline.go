package sessions

import (
	"cmp"
	"time"
)

// StatusLine is the JSON that Claude Code writes to the command of its status line. It has what
// the logs lack: the context window in use and, for a subscriber, the true limits.
type StatusLine struct {
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Context    struct {
		Window uint32 `json:"context_window_size"`
	} `json:"context_window"`
	Limits struct {
		FiveHours *reportedLimit `json:"five_hour"`
		Week      *reportedLimit `json:"seven_day"`
	} `json:"rate_limits"`
}

type reportedLimit struct {
	UsedPercent float64 `json:"used_percentage"`
	ResetsAt    float64 `json:"resets_at"` // Unix seconds
}

func (r *reportedLimit) resetsAt() time.Time { return time.Unix(int64(r.ResetsAt), 0) }

// The methods below may be called on a nil StatusLine.

// Session is the id of the session that runs the status line, or "".
func (l *StatusLine) Session() string {
	if l == nil {
		return ""
	}
	return l.SessionID
}

// windowEnd is when the five-hour window ends, or zero if that was not given.
func (l *StatusLine) windowEnd() time.Time {
	if l == nil || l.Limits.FiveHours == nil {
		return time.Time{}
	}
	return l.Limits.FiveHours.resetsAt()
}

// correct gives a board the context window and the limits that Claude Code has reported.
func (l *StatusLine) correct(b *Board) {
	if l == nil {
		return
	}
	if s := b.Session(l.SessionID); s != nil {
		s.Context.Window = cmp.Or(l.Context.Window, s.Context.Window)
	}
	add := func(reported *reportedLimit, length time.Duration) {
		if reported != nil {
			b.Reported = append(b.Reported, Limit{reported.UsedPercent, length, reported.resetsAt().UnixNano()})
		}
	}
	add(l.Limits.FiveHours, windowLength)
	add(l.Limits.Week, 7*24*time.Hour)
}
