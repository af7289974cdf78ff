package traces

import (
	"context"

	"github.com/tracewalk/tracewalk/model/listing"
	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/tui/view"
)

// isOnAgentSession reports whether the cursor is on the heading of a coding agent's session.
func (v *View) isOnAgentSession() bool {
	return len(v.rows) > 0 && v.current().IsHeading() && sessions.IsTurn(v.current().Trace)
}

// isOnAgentSessionOf reports whether the cursor is on the heading of an entry's session. It stays
// there while Read moves among the turns, so that the user comes back to the list that they left.
func (v *View) isOnAgentSessionOf(index int) bool {
	return v.isOnAgentSession() && v.listing.Entries[index].Session == v.current().Session
}

// foldAgentSessions sets the folds for a listing that is about to show, given its cursor's entry.
// Of several sessions only the cursor's starts open, but a new filter opens all to show its matches.
func (v *View) foldAgentSessions(next *listing.Listing, cursorEntry int) {
	if !next.SessionsFirst || len(next.Entries) == 0 {
		return
	}
	isNewFilter := v.listing != nil && v.listing.Filter != next.Filter
	isOpening := !isNewFilter && (!v.anchored || len(v.rows) == 0)
	if !isOpening && !isNewFilter {
		return
	}
	v.allFolded = isOpening || next.Filter == nil
	clear(v.foldExceptions)
	v.foldExceptions[next.Entries[cursorEntry].Session] = v.allFolded
}

type resumeCommand struct {
	line string
	err  error
}

func (v *View) copyResumeCommand() {
	turn := v.current().Trace
	find := func(context.Context) resumeCommand {
		line, err := sessions.ResumeCommand(turn)
		return resumeCommand{line, err}
	}
	v.resuming.Start(v.env, find, func(command resumeCommand) {
		if command.err != nil {
			v.env.Say("There is no command to resume it: " + command.err.Error() + ".")
			return
		}
		v.env.Say("Copied: " + command.line)
		v.env.Ask(view.Copy{Text: command.line})
	})
}
