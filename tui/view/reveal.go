package view

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/wording"
)

// revealed is the traces whose content the user has asked to see.
type revealed struct {
	all        bool
	exceptions map[model.TraceKey]bool // the traces that differ from all
}

func (r *revealed) renewKeys(turnover *model.Turnover) {
	kept := map[model.TraceKey]bool{}
	for old, differs := range r.exceptions {
		if key := turnover.Key(old); key != 0 {
			kept[key] = differs
		}
	}
	r.exceptions = kept
}

// ShowsContent reports whether a trace's content is on screen, by a key or by --content.
func (e *Env) ShowsContent(trace model.TraceKey) bool {
	return e.Privacy.Content || e.IsRevealed(trace)
}

// ShowsAllContent reports whether content is on for traces in general.
func (e *Env) ShowsAllContent() bool { return e.Privacy.Content || e.revealed.all }

// IsRevealed reports whether the user has pressed a key to see a trace's content.
func (e *Env) IsRevealed(trace model.TraceKey) bool {
	return e.revealed.exceptions[trace] != e.revealed.all
}

// ToggleContent shows or hides the content of one trace.
func (e *Env) ToggleContent(trace model.TraceKey) {
	if e.Privacy.Content {
		e.Say(contentIsOn)
		return
	}
	if e.revealed.exceptions == nil {
		e.revealed.exceptions = map[model.TraceKey]bool{}
	}
	e.revealed.exceptions[trace] = !e.revealed.exceptions[trace]
}

// ToggleAllContent shows the content of every trace or, if it did that last, of none.
func (e *Env) ToggleAllContent() {
	if e.Privacy.Content {
		e.Say(contentIsOn)
		return
	}
	e.revealed = revealed{all: !e.revealed.all}
}

const contentIsOn = "Content shows everywhere, because of --content."

// SayIfNoContent uses a task to look through some traces, and tells the user if they record no content.
func SayIfNoContent(env *Env, task *Task[bool], traces ...model.Trace) {
	lacksContent := func(ctx context.Context) bool { return conversation.LacksContent(ctx, traces...) }
	task.Start(env, lacksContent, func(lacks bool) {
		if lacks {
			env.Say(wording.NoContent)
		}
	})
}
