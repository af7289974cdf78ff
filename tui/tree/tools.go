package tree

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/wording"
)

// toolRuns is what the tools of one version of a trace were asked, and what they gave.
type toolRuns struct {
	trace     model.Trace
	runs      map[model.Handle]conversation.ToolRun
	arguments map[model.Handle]string // one safe line each
	// reader makes the next version cheap to read. It is nil while a reading is using it.
	reader *conversation.Reader
}

// visibleTools is empty unless the shown trace has been read, and its content shows.
func (v *View) visibleTools() toolRuns {
	if v.toolsOf != v.shown.key() || !v.env.ShowsContent(v.shown.key()) {
		return toolRuns{}
	}
	return v.tools
}

// readTools brings the tools' runs up to date with the shown trace, if its content shows.
func (v *View) readTools() {
	trace := v.shown.trace
	isWanted := v.env.ShowsContent(trace.Key()) && !v.shown.partial
	if !isWanted || v.toolsOf != trace.Key() {
		v.readingTools.Cancel()
		v.tools = toolRuns{}
		v.toolsOf = trace.Key()
	}
	if !isWanted || v.readingTools.Busy() || v.tools.trace.Same(trace) {
		return
	}
	reader := v.tools.reader
	start := v.readingTools.Repeat
	if reader == nil {
		reader = new(conversation.Reader)
		start = v.readingTools.Start
	}
	v.tools.reader = nil
	read := func(ctx context.Context) toolRuns { return readToolRuns(ctx, reader, trace) }
	start(v.env, read, func(tools toolRuns) {
		v.tools = tools
		v.sync()
	})
}

func readToolRuns(ctx context.Context, reader *conversation.Reader, trace model.Trace) toolRuns {
	said, _ := reader.Read(ctx, []model.Trace{trace}) // the detail pane reports what cannot be read
	runs := said.ToolRuns()
	return toolRuns{trace: trace, runs: runs, arguments: wording.Arguments(runs), reader: reader}
}
