package sessions

import (
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// State is what a session is doing. Its text is the one that JSON gives.
type State string

// The states. A log does not say that its program has quit, so a session that was closed
// is Waiting and then Idle, or else Stalled.
const (
	Thinking State = "thinking" // the model is at work
	Running  State = "running"  // a tool is, or it waits for permission, which no log records
	Asking   State = "asking"   // a plan or a question waits for the user's answer
	Waiting  State = "waiting"  // the turn is over
	Failed   State = "failed"   // the turn ended in an error
	Stalled  State = "stalled"  // it was at work, and has recorded nothing for long
	Idle     State = "idle"     // the turn has been over for long
)

const (
	idleAfter = time.Hour
	// longestPause is how long a reply that gives no finish reason may pause between two blocks.
	longestPause = 30 * time.Second
)

// Status is a session's state at some moment.
type Status struct {
	State State
	Since int64         // when it began, in Unix nanoseconds, or 0 if that is unknown
	For   time.Duration // how long ago that is
	Tool  string        // the tool that has not ended, if there is one
	Error string        // the type of the error, if it Failed
}

func (s Status) isWorking() bool { return s.State == Thinking || s.State == Running }

// step is where a session's log ends.
type step struct {
	Status
	// mayBeOver says that it is Thinking only because its last reply gives no finish reason,
	// which some versions of Claude Code never write.
	mayBeOver bool
}

// Status returns what the session is doing now.
func (s *Session) Status(now time.Time) Status {
	if s.End == 0 {
		return Status{State: Idle} // its log has no times
	}
	status := s.step.Status
	silence := now.Sub(time.Unix(0, s.End))
	if s.step.mayBeOver && silence > longestPause {
		status.State = Waiting
	}
	switch {
	case status.isWorking() && !(model.Watch{Now: now}).IsRecent(min(s.End, now.UnixNano())):
		status.State = Stalled
		status.Since = s.End
	case status.State == Waiting && silence >= idleAfter:
		status.State = Idle
	}
	status.For = max(now.Sub(time.Unix(0, status.Since)), 0)
	return status
}

// latestStep finds where a session's turns end.
func latestStep(turns []model.Trace) step {
	last := lastOwnTurn(turns)
	if tool, found := runningTool(turns, last); found {
		state := Running
		if record.AsksUser(tool.Name()) {
			state = Asking
		}
		return step{Status: Status{State: state, Since: tool.Time(), Tool: tool.Name()}}
	}
	root := last.Root()
	newest := newestStep(root)
	status := Status{State: Thinking, Since: last.End()}
	isReply := newest.Kind() == record.KindChat && !newest.Running()
	switch {
	case root.Failed():
		status.State = Failed
		status.Error = root.ErrorType()
	case root.Running(): // its log will say when it ends
	case isReply && newest.Failed():
		status.State = Failed
		status.Error = newest.ErrorType()
	case root.Labels().Flags.Has(record.Ended), isCompaction(newest) && root.Totals().Calls == 0:
		status.State = Waiting
	case isReply && newest.Finish() == record.FinishNone:
		return step{Status: status, mayBeOver: true}
	case isReply && newest.Finish() != record.FinishToolCall:
		status.State = Waiting
	}
	return step{Status: status}
}

// lastOwnTurn returns the last turn that is not a stray sub-agent's, if there is such a turn.
func lastOwnTurn(turns []model.Trace) model.Trace {
	for _, turn := range slices.Backward(turns) {
		if turn.Root().Kind() == record.KindTurn {
			return turn
		}
	}
	return turns[len(turns)-1]
}

// runningTool returns the tool that began last of those that have not ended, which is the
// innermost if a sub-agent runs it. A sub-agent in the background may be of an earlier turn. One
// that has recorded nothing since the last turn began was left unfinished.
func runningTool(turns []model.Trace, last model.Trace) (tool model.Span, found bool) {
	for _, turn := range turns {
		if !turn.Running() || turn.End() < last.Start() {
			continue
		}
		for span := range turn.Spans() {
			isRunning := span.IsTool() && span.Running()
			if isRunning && (!found || span.Time() >= tool.Time()) {
				tool = span
				found = true
			}
		}
	}
	return tool, found
}

// newestStep returns the child of a turn that was recorded last, or the turn if it has none.
func newestStep(turn model.Span) model.Span {
	newest := turn
	var newestAt int64
	for child := range turn.Children() {
		if at := max(child.Start(), child.End()); at >= newestAt {
			newest = child
			newestAt = at
		}
	}
	return newest
}

// CountOthers counts the sessions, other than the one with an id, that are at work, and those
// that have stopped for the user within the last hour.
func (b *Board) CountOthers(id string, now time.Time) (working, waiting int) {
	for _, s := range b.Sessions {
		switch status := s.Status(now); {
		case s.ID == id, status.State == Stalled, status.State == Idle:
		case status.isWorking():
			working++
		case status.For < idleAfter:
			waiting++
		}
	}
	return working, waiting
}
