package conversation

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Question returns what the user asked of a trace, or nil. It reads no further than the
// first chat call, and passes over details that cannot be read.
func Question(ctx context.Context, trace model.Trace, details *model.DetailReader) *Message {
	pastFirstCall := false
	c := ReadFrom(trace, func(span model.Span) (detail record.Detail) {
		if !pastFirstCall && ctx.Err() == nil {
			detail, _ = details.Read(span)
			pastFirstCall = span.IsCall() && span.Kind() == record.KindChat && span.Depth() > 0
		}
		return detail
	})
	return c.question()
}

// question is the last user's message of the first span that has one. Those before it in
// that span are history, and those of later spans are prompts that the program wrote.
func (c *Conversation) question() *Message {
	var asked *Entry
	for i := range c.Entries {
		e := &c.Entries[i]
		if asked != nil && e.Span != asked.Span {
			break
		}
		isTyped := e.Role == User && e.Depth == 0 && !e.IsSummary && !e.IsQueued
		onlyAttaches := e.IsMedia && asked != nil
		if isTyped && !onlyAttaches {
			asked = e
		}
	}
	if asked == nil {
		return nil
	}
	return &asked.Message
}

// ToolRun is what a tool was asked and what it gave back. Either may be nil.
type ToolRun struct{ Call, Result *Message }

// ToolRuns returns the messages of each tool's span, also those that only a model's reply or
// a later prompt recorded.
func (c *Conversation) ToolRuns() map[model.Handle]ToolRun {
	runs := map[model.Handle]ToolRun{}
	for i := range c.Entries {
		e := &c.Entries[i]
		if !e.HasRun || e.Text == "" {
			continue
		}
		run := runs[e.Run.Handle()]
		switch e.Role {
		case ToolCall:
			run.Call = &e.Message
		case ToolResult:
			run.Result = &e.Message
		default:
			continue
		}
		runs[e.Run.Handle()] = run
	}
	return runs
}
