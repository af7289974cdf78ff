package listing

import (
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Entry is a trace, or the heading of a session.
type Entry struct {
	Trace    model.Trace   // for a heading, its oldest turn
	Latest   model.Trace   // for a heading, its newest turn
	totals   *model.Totals // nil if they are those of the whole trace
	Duration time.Duration
	Session  record.Symbol // set only for a heading and its turns
	Turns    []Entry       // set only for a heading

	failedScores int32 // of those that cover its selected spans
}

// IsHeading reports whether the entry stands for a session.
func (e *Entry) IsHeading() bool { return len(e.Turns) > 0 }

// Totals sums the selected spans of the trace, or of all of a heading's turns.
func (e *Entry) Totals() model.Totals {
	if e.totals != nil {
		return *e.totals
	}
	return e.Trace.Totals()
}

// problems counts the errors, the answers that were cut off or filtered, and the failing scores.
func (e *Entry) problems() int32 { return e.Totals().Problems() + e.failedScores }

// end returns when the entry ended. A heading's turns must be sorted newest first.
func (e *Entry) end() int64 {
	if e.IsHeading() {
		return e.Turns[0].Trace.End()
	}
	return e.Trace.End()
}

// becomeHeading makes a trace the heading of its session, with that trace as its first turn.
func (e *Entry) becomeHeading() {
	e.Turns = []Entry{*e}
	e.Latest = e.Trace
	e.totals = new(e.Totals())
}

// addTurn adds a later trace of the same session.
func (e *Entry) addTurn(turn Entry) {
	if !e.IsHeading() {
		e.becomeHeading()
	}
	e.Latest = turn.Trace
	e.Turns = append(e.Turns, turn)
	e.totals.Add(new(turn.Totals()))
	e.Duration += turn.Duration
	e.failedScores += turn.failedScores
}
