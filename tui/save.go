package tui

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// saveCurrentTrace has the current trace written to a file with its content, and says where.
func (a *app) saveCurrentTrace() {
	trace, ok := a.currentTrace()
	save := a.options.Save
	if !ok || save == nil {
		a.message = "There is no trace to save."
		return
	}
	a.message = "Saving…"
	room := a.env.Width - len(" Saved to ")
	var saving view.Task[string] // each save runs to its end, whatever keys follow
	saving.Start(a.env, func(context.Context) string {
		path, err := save(trace)
		if err != nil {
			return "Not saved: " + err.Error()
		}
		return "Saved to " + termtext.TruncateStart(termtext.Line(path), room)
	}, a.env.Say)
}

// currentTrace is the trace under the open view's cursor, or else the chosen one, or else the newest.
func (a *app) currentTrace() (model.Trace, bool) {
	snapshot := a.env.Snapshot
	key := a.env.Trace
	if chooser, ok := a.current().(view.TraceChooser); ok {
		key = chooser.ChosenTrace()
	}
	if trace, ok := snapshot.TraceByKey(key); ok || snapshot.Len() == 0 {
		return trace, ok
	}
	return snapshot.Trace(snapshot.Len() - 1), true
}

// unrecordedLines is one line which says that quitting will lose content, or none.
func (a *app) unrecordedLines() []string {
	snapshot := a.env.Snapshot
	holdsContent := snapshot.MayHoldInputs() || snapshot.Totals().Errors > 0
	if !a.options.ContentUnrecorded || snapshot.Len() == 0 || !holdsContent {
		return nil
	}
	t := a.env.Theme
	notice := t.Muted.Render(" Prompts and answers are lost when you quit. ")
	return []string{" " + t.Warning.Render(wording.SignStopped) + notice + t.Accent.Render("w") + t.Muted.Render(" saves this trace")}
}
