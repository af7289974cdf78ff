package sessions

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Board is the sessions that were active in some period, and what is known of their limits.
type Board struct {
	Sessions []Session // the last to be active comes first
	// Since is the start of the period, and Spent is what the sessions have spent from then on.
	Since time.Time
	Spent model.Totals
	// Latest says that no session was active in the period, and these are the latest before it.
	Latest bool

	Limits   []Limits
	Reported []Limit // Claude's present limits, which only a status line is given
	Window   Window
	Doubts   record.Doubts
}

// Session is one conversation with a coding agent, with its sub-agents.
type Session struct {
	ID      string
	Agent   string // the program, such as "claude"
	Service string // the same, as its spans give it
	Title   string // "" in a masked snapshot, as is Project
	Project string

	Start, End int64        // of all that is recorded, in Unix nanoseconds
	Totals     model.Totals // of the whole session, whatever the board's period
	Context    Context

	turns []model.Trace // oldest first
	step  step
}

// Options say which sessions a board has.
type Options struct {
	Now, Since time.Time
	// OrLatest gives a board that would be empty the latest sessions instead.
	OrLatest bool
	// StatusLine, if it is set, names a session that is wanted however old it is.
	StatusLine *StatusLine
}

// latestSessions is how many sessions Options.OrLatest gives.
const latestSessions = 10

// NewBoard works out the board of a snapshot. It reads the details of a few spans.
func NewBoard(snapshot *model.Snapshot, options Options) *Board {
	all := sessionsOf(snapshot)
	b := &Board{Since: options.Since, Limits: recordedLimits(all)}
	for _, s := range all {
		if s.isActiveSince(options.Since) || s.ID == options.StatusLine.Session() {
			b.Sessions = append(b.Sessions, s)
		}
	}
	if len(b.Sessions) == 0 && len(all) > 0 && options.OrLatest {
		b.Sessions = all[:min(len(all), latestSessions)]
		b.Latest = true
	}
	var turns []model.Trace
	for i := range b.Sessions {
		b.Sessions[i].describe(snapshot)
		turns = append(turns, b.Sessions[i].turns...)
	}
	for call := range callsSince(b.Sessions, options.Since) {
		b.Spent.AddSpan(call)
	}
	b.Doubts = snapshot.DoubtsOf(turns...)
	b.Window = claudeWindow(all, options.Now, options.StatusLine.windowEnd())
	options.StatusLine.correct(b)
	return b
}

// sessionsOf returns every session with its turns and times, the last to be active first.
func sessionsOf(snapshot *model.Snapshot) []Session {
	var sessions []Session
	indexOf := map[record.Symbol]int{}
	for turn := range snapshot.Traces() {
		if !IsTurn(turn) {
			continue
		}
		root := turn.Root()
		index, known := indexOf[root.Scope().Session]
		if !known {
			index = len(sessions)
			indexOf[root.Scope().Session] = index
			sessions = append(sessions, Session{ID: root.Session(), Service: root.Service(), Agent: agents[root.Service()].name})
		}
		s := &sessions[index]
		s.turns = append(s.turns, turn)
		s.End = max(s.End, turn.End())
	}
	for i := range sessions {
		slices.SortFunc(sessions[i].turns, model.Trace.Compare)
	}
	slices.SortFunc(sessions, func(a, b Session) int { return cmp.Or(cmp.Compare(b.End, a.End), cmp.Compare(a.ID, b.ID)) })
	return sessions
}

func (s *Session) isActiveSince(since time.Time) bool { return !time.Unix(0, s.End).Before(since) }

// describe fills in what sessionsOf leaves out.
func (s *Session) describe(snapshot *model.Snapshot) {
	first := s.turns[0].Root()
	s.Start = s.turns[0].Start()
	s.Project = first.Project()
	s.Title = snapshot.SessionTitle(first.Scope().Session)
	for _, turn := range s.turns {
		s.Title = cmp.Or(s.Title, turn.Root().Title())
	}
	s.Totals = model.TotalsOf(s.turns)
	s.step = latestStep(s.turns)
	s.Context = latestContext(s.turns)
}

// Session returns the session with an id, or nil.
func (b *Board) Session(id string) *Session {
	index := slices.IndexFunc(b.Sessions, func(s Session) bool { return s.ID == id })
	if index < 0 {
		return nil
	}
	return &b.Sessions[index]
}

// callsSince yields the model calls that sessions have begun from some time on, in no order.
func callsSince(sessions []Session, since time.Time) iter.Seq[model.Span] {
	return func(yield func(model.Span) bool) {
		for _, s := range sessions {
			for _, turn := range s.turns {
				if time.Unix(0, turn.End()).Before(since) {
					continue
				}
				for span := range turn.Spans() {
					isWanted := span.IsCall() && !time.Unix(0, span.Time()).Before(since)
					if isWanted && !yield(span) {
						return
					}
				}
			}
		}
	}
}

// Today is when the present day began.
func Today(now time.Time) time.Time {
	return time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
}
