package count

import "time"

// A session that is forked, or started as a sub-agent, opens with a copy of its parent's
// lines. Their calls were paid for in the parent, so they are left out. The copies have new
// timestamps, so the end of the copy is found by the first of these signs that the log has:
//
//  1. The header gives the ordinal of the session's first own line.
//  2. Each turn says when it really began. The session's own began no earlier than it did.
//  3. The copy is written in one go, so it ends at the first pause.
//
// By the last sign, this session has one call:
//
//	09:00:00.000 header   09:00:00.001 prompt   09:00:00.002 reply   09:00:00.003 counts
//	09:00:00.004 prompt   09:00:03.000 reply    09:00:03.001 counts
//
// Its own prompt came before the pause. So the lines that open a turn are kept back, until
// the reply shows whose turn it is.
//
// Needed by: Codex.

// replayPause is longer than it takes to write one copied line after another.
const replayPause = int64(time.Second) / 2

// ReplayHeader is what the first line of a session says. Times are Unix nanoseconds.
type ReplayHeader struct {
	WrittenAt       int64
	Began           int64 // when the session did
	OpensWithCopy   bool
	FirstOwnOrdinal int64 // zero if it is not given
}

// ReplayLine is what a later line says.
type ReplayLine struct {
	Role      ReplayRole
	WrittenAt int64
	Ordinal   int64 // zero if it is not given
	TurnBegan int64 // of a line that begins a turn and says when that really was; or else zero
}

// ReplayRole is the part that a line plays in its turn.
type ReplayRole uint8

// The roles of a line.
const (
	ReplayWork    ReplayRole = iota // a reply, a tool's step or the end of the turn
	ReplayOpening                   // the beginning of the turn, its prompt or its settings
	ReplayCounts                    // token counts, which may come at any point
)

// Replay finds the copied lines of one session. T is the caller's form of a line. The
// zero Replay takes no line for a copy.
type Replay[T any] struct {
	header     ReplayHeader
	copying    bool
	datedTurns bool  // the copied turns say when they really began
	lastLineAt int64 // when the last line was written
	keptBack   []T
}

// NewReplay begins a session.
func NewReplay[T any](header ReplayHeader) Replay[T] {
	copying := header.OpensWithCopy || header.FirstOwnOrdinal > 0
	return Replay[T]{header: header, copying: copying, lastLineAt: header.WrittenAt}
}

// SkipsHeader reports whether another session's header, which has come before any turn,
// is the first line of a copy. It is if it came at once, and that session is no younger.
func (r *Replay[T]) SkipsHeader(other ReplayHeader) bool {
	if r.pausedBefore(other.WrittenAt) || other.Began > r.header.Began {
		return false
	}
	r.copying = true
	return true
}

// Skips reports whether to leave a line out. If not, the caller must first read the lines
// from TakeKeptBack. Skips may keep a copy of *item.
func (r *Replay[T]) Skips(line ReplayLine, item *T) bool {
	if r.copying {
		r.copying = r.isCopy(line, item)
	}
	r.lastLineAt = line.WrittenAt
	return r.copying
}

// TakeKeptBack returns, once, the skipped lines that opened the session's first own turn.
func (r *Replay[T]) TakeKeptBack() []T {
	lines := r.keptBack
	r.keptBack = nil
	return lines
}

func (r *Replay[T]) isCopy(line ReplayLine, item *T) bool {
	if r.header.FirstOwnOrdinal > 0 && line.Ordinal > 0 {
		return line.Ordinal < r.header.FirstOwnOrdinal
	}
	if line.TurnBegan != 0 {
		r.datedTurns = true
		r.keptBack = nil
		return line.TurnBegan < r.header.Began
	}
	if r.datedTurns {
		return true
	}
	if r.pausedBefore(line.WrittenAt) {
		return false
	}
	switch line.Role {
	case ReplayOpening:
		r.keptBack = append(r.keptBack, *item)
	case ReplayWork:
		r.keptBack = nil // the turn went on without a pause, so it is a copy
	case ReplayCounts:
	}
	return true
}

func (r *Replay[T]) pausedBefore(at int64) bool { return at-r.lastLineAt > replayPause }
