// Package read is the explorer's Read view: what a run said, each message once.
//
// Whatever takes time in proportion to the text is done off the UI thread. A scene is what
// there is to show: a transcript (transcript.go), the user's folds, and a search (search.go).
// Every change to it is made on a draft in the background (draft.go), which is then laid
// out as a page of finished lines (page.go, body.go, text.go). The UI thread only moves
// over that page (scroll.go) and draws the lines on screen (render.go, panel.go).
//
// This file decides when to make a draft. keys.go, jump.go and prompt.go take the user's input.
package read

import (
	"cmp"
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/tui/view"
)

const none = conversation.None

// View is the Read view.
type View struct {
	env    *view.Env
	source *source

	page      *page          // nil until a conversation has loaded
	cursor    int            // an index of the page's blocks
	top       int            // the page's first line on screen
	published model.TraceKey // what this view last put in Env.Trace

	// target is where the view was opened. Until the user acts, the cursor goes there again
	// as the input loads. It is nil after that.
	target    *view.OpenRead
	following bool // the cursor goes to each newest message

	jumps     view.Jumps[bookmark]
	costRank  int     // of the call that $ last went to
	trailStep int     // the step of the origin's trail that n and N last went to
	prompt    *prompt // set while a phrase is typed or chosen

	drafting view.Task[*draft]
	awaited  bool // the user asked for what is being drafted
	movedOn  bool // and has scrolled since, so that the draft must leave the cursor alone
	claiming view.Task[[]claim]
	copying  view.Task[string]
}

// New returns the Read view.
func New(env *view.Env) *View { return &View{env: env, source: &source{policy: env.Privacy}} }

// Open shows the conversation of a target. The cursor stays if it is on that span already.
func (v *View) Open(target view.OpenRead) {
	isThere := target.Entry == 0 && target.Span != 0 && target.Span == v.ChosenSpan()
	if isThere && v.page.filter == v.env.Filter {
		v.env.Trace = v.published
		return
	}
	v.prompt = nil
	v.target = &target
	v.env.Trace = cmp.Or(target.Trace, v.env.Trace)
	v.await(func(ctx context.Context, d *draft) { d.open(ctx, target) })
}

// ChosenSpan implements view.SpanChooser.
func (v *View) ChosenSpan() model.Handle {
	if !v.hasMessages() {
		return 0
	}
	return v.entry().Step().Handle()
}

// Refresh implements view.View.
func (v *View) Refresh() {
	env := v.env
	hasNewSearch := v.page != nil && v.page.filter != env.Filter && len(env.Filter.Words()) > 0
	switch {
	case v.awaited, env.Snapshot.Len() == 0:
		// There is nothing to ask for yet.
	case v.page == nil, env.Trace != 0 && env.Trace != v.published, hasNewSearch:
		v.Open(view.OpenRead{Trace: env.Trace})
	case v.page.look != lookOf(env), v.page.filter != env.Filter:
		v.await(func(context.Context, *draft) {})
	case v.page.snapshot != env.Snapshot && !v.drafting.Busy():
		v.catchUp()
	}
	v.sync()
}

// catchUp brings the conversation up to date with the newest snapshot. Nobody waits for it.
func (v *View) catchUp() {
	target := v.target
	trace := v.published
	v.redraft(v.drafting.Repeat, func(ctx context.Context, d *draft) {
		if target != nil {
			d.open(ctx, *target)
		} else {
			d.reread(ctx, trace)
		}
	})
}

// await makes a change that the user asked for. Keys that need its result wait for it.
func (v *View) await(change func(context.Context, *draft)) {
	v.redraft(v.drafting.Start, change)
	v.awaited = true
}

// redraft changes the scene and lays it out in the background, in the place of any earlier change.
func (v *View) redraft(start view.Starter[*draft], change func(context.Context, *draft)) {
	d := newDraft(v.env, v.source, v.page, v.published)
	v.awaited = false
	v.movedOn = false
	work := func(ctx context.Context) *draft {
		change(ctx, d)
		d.finish(ctx)
		return d
	}
	start(v.env, work, func(d *draft) {
		v.awaited = false
		if v.env.Open != v {
			return
		}
		if d.says != "" {
			v.env.Say(d.says)
		}
		if v.movedOn {
			d.place = nil
			d.entry = none
			d.isLive = false
		}
		if d.page != nil {
			v.show(d)
			v.Refresh()
		}
	})
}

// show puts a finished draft on screen. Unless it names a message to go to, the cursor
// stays on its message, and that on its line of the screen.
func (v *View) show(d *draft) {
	before := v.bookmark()
	v.page = d.page
	v.published = d.trace
	v.env.Trace = d.trace
	if d.loaded {
		v.target = nil
	}
	if !v.hasMessages() {
		v.following = true // so that the first messages come into view
		return
	}
	v.returnTo(*cmp.Or(d.place, &before))
	switch {
	case d.isLive:
		v.goToEnd()
		v.following = true
	case d.entry != none:
		v.goTo(d.entry)
		v.noteMoved()
	case v.following:
		v.goToEnd()
	}
}

// noteMoved starts following if the user has come to the end of the conversation, and else stops it.
func (v *View) noteMoved() {
	v.movedOn = v.awaited
	atEnd := v.cursor == len(v.page.blocks)-1 && v.top+v.textHeight() >= v.page.height
	v.following = atEnd && v.prompt == nil && v.page.search.trail == nil
}

// sync follows every change: it fits the page to the screen, and tells the other views which
// trace the cursor is in.
func (v *View) sync() {
	if !v.hasMessages() || v.awaited {
		return
	}
	v.scrollTo(v.top)
	v.published = v.entry().Span.Trace().Key()
	v.env.Trace = v.published
}

// Waiting implements view.Waiter.
func (v *View) Waiting() bool { return v.awaited || v.prompt != nil && v.prompt.awaitsClaims }

// CanBrowse implements view.Browser.
func (v *View) CanBrowse() bool { return v.hasMessages() && v.prompt == nil && !v.isOpening() }

// isOpening reports whether the conversation that was asked for is not on the page yet.
func (v *View) isOpening() bool {
	return v.page == nil || v.awaited && v.page.turns[v.env.Trace] == nil
}

func (v *View) hasMessages() bool { return v.page != nil && len(v.page.blocks) > 0 }

// block is the one under the cursor. There must be messages, as for entry.
func (v *View) block() *block { return &v.page.blocks[v.cursor] }

func (v *View) entry() *conversation.Entry { return &v.page.Entries[v.block().entry] }
