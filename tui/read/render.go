package read

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

const titleHeight = 1

// textHeight is the number of lines between the title and the panel.
func (v *View) textHeight() int { return max(v.env.Height-titleHeight-v.panel().height(), 1) }

// Render implements view.View.
func (v *View) Render() []string {
	t := v.env.Theme
	switch {
	case v.env.Snapshot.Len() == 0:
		return view.NoData(v.env)
	case v.isOpening():
		return view.Notice(v.env, t.Muted.Render("Opening…"))
	case !v.hasMessages():
		return v.noMessagesNotice()
	}
	list := view.List{Top: v.top, Rows: v.page.height, Width: v.env.Width, Height: v.textHeight()}
	return slices.Concat([]string{v.title()}, list.Render(t, v.line), v.drawPanel(v.panel()))
}

// noMessagesNotice says why a conversation has no messages.
func (v *View) noMessagesNotice() []string {
	const widest = 60
	t := v.env.Theme
	lines := []string{t.Strong.Render("No messages are recorded here"), ""}
	reason := wording.WhyNoMessages + "."
	if totals := v.page.totals; totals.Calls > 0 && totals.Errors >= totals.Calls && totals.Output == 0 {
		reason = "No call got as far as a reply."
	}
	if v.page.readErr != nil {
		lines[0] = t.Warning.Render("The messages cannot be read")
		reason = v.readProblem()
	}
	for _, line := range termtext.Wrap(reason, min(v.env.Width-2, widest)) {
		lines = append(lines, t.Muted.Render(line))
	}
	if a := v.page.turns[v.published].analysis; a.Problems() > 0 {
		verdict := wording.Verdict(a, v.env.Watch())
		lines = append(lines, "", t.Tone(verdict.Tone).Render(termtext.Truncate(verdict.Text, v.env.Width-2)))
	}
	notice := view.Notice(v.env, lines...)
	return slices.Concat([]string{v.title()}, notice[min(titleHeight, len(notice)-len(lines)):])
}

func (v *View) readProblem() string {
	if errors.Is(v.page.readErr, record.ErrSourceChanged) {
		return "source changed"
	}
	return termtext.Clip(v.page.readErr.Error(), v.env.Width)
}

// title says which conversation this is and, on the right, what the view is doing.
func (v *View) title() string {
	const dashesAndMargins = 10
	t := v.env.Theme
	status := v.status()
	room := v.env.Width - termtext.Width(status) - dashesAndMargins
	p := v.page
	title := t.Strong.Render(termtext.Truncate(wording.ConversationName(p.Conversation, wording.ShortID(p.ID)), room))
	for _, fact := range []string{wording.Cost(p.totals), wording.Plural(p.totals.Calls, "call"), wording.Stamp(p.Traces[0].Start())} {
		if longer := title + t.Muted.Render(wording.Dot+fact); fact != "" && termtext.Width(longer) <= room {
			title = longer
		}
	}
	return view.Divider(t, title, status, v.env.Width)
}

func (v *View) status() string {
	t := v.env.Theme
	s := v.page.search
	switch {
	case !v.hasMessages():
		return ""
	case v.page.readErr != nil:
		return t.Warning.Render("messages are missing: " + v.readProblem())
	case s.isOn() && s.trail == nil:
		return t.Accent.Render(v.matchStatus())
	case v.following && v.mayGoOn():
		return t.Accent.Render("following the newest")
	case len(v.page.Traces) > 1:
		return t.Muted.Render("turn " + wording.Count(v.page.turnAt(v.entry()).number))
	}
	return ""
}

func (v *View) matchStatus() string {
	s := v.page.search
	index, isOnHit := slices.BinarySearch(s.hits, v.block().entry)
	switch {
	case len(s.hits) == 0:
		return "no message has " + quoted(s.text)
	case isOnHit:
		return quoted(s.text) + " " + wording.Count(index+1) + " of " + wording.Count(len(s.hits))
	}
	return quoted(s.text) + " in " + wording.Plural(len(s.hits), "message")
}

// mayGoOn reports whether the conversation's last turn is not known to have ended.
func (v *View) mayGoOn() bool {
	last := v.page.Traces[len(v.page.Traces)-1]
	return v.page.turns[last.Key()].analysis.MayGoOn(v.env.Watch())
}

// line draws a line of the page.
func (v *View) line(number int) string {
	t := v.env.Theme
	columns := v.page.columns
	index := v.page.blockAt(number)
	b := &v.page.blocks[index]
	if number < b.start {
		return b.above[len(b.above)-(b.start-number)]
	}
	e := &v.page.Entries[b.entry]
	isFirst := number == b.start
	// The speaker stays in view, however far its message has scrolled.
	isTop := number == v.top || isFirst && b.start-len(b.above) <= v.top

	var speaker, margin string
	if isFirst && b.showsSpeaker || isTop {
		speaker = v.speaker(e)
	}
	mark := termtext.Spaces(foldMarkWidth)
	if isFirst {
		mark = v.foldMark(b)
		margin = v.margin(b)
	} else if isTop {
		mark = t.Muted.Render(" ↑ ") // the message begins above the screen
	}
	guides := t.Faint.Render(strings.Repeat(subAgentGuide, columns.guidesAt(e.Depth)))
	text := guides + termtext.Pad(speaker, columns.speaker) + mark + b.line(number-b.start)
	text = view.Spread(text, margin, columns.width-view.CursorWidth)
	switch {
	case index != v.cursor:
		return view.Row(t, text, columns.width, false)
	case isFirst || isTop:
		return view.Row(t, text, columns.width+1, true)
	}
	return t.Accent.Render("▎ ") + text
}

// speaker gives each agent a colour of its own.
func (v *View) speaker(e *conversation.Entry) string {
	t := v.env.Theme
	speaker := wording.Speaker(e)
	style := t.Tone(speaker.Tone)
	switch speaker.Tone {
	case termtext.Strong:
		style = t.Agent(v.page.agents[e.Agent]).Bold()
	case termtext.Accent:
		style = style.Bold()
	}
	return style.Render(speaker.Text)
}

func (v *View) foldMark(b *block) string {
	switch {
	case !b.canFold:
		return termtext.Spaces(foldMarkWidth)
	case b.isOpen:
		return v.env.Theme.Muted.Render(" ▾ ")
	}
	return v.env.Theme.Muted.Render(" ▸ ")
}

// margin has a message's signs, and its call's cost or else its size. A wide one also has what its step took.
func (v *View) margin(b *block) string {
	t := v.env.Theme
	columns := v.page.columns
	step, endsStep := v.page.EndedStep(b.entry)
	var modelName, duration, cost string
	amount := b.size
	if endsStep {
		duration = wording.Duration(step.Duration())
	}
	if v.page.EndsReply(b.entry) {
		modelName = wording.If(columns.showsModel, termtext.Clip(step.Model(), modelWidth))
		amount = wording.Flow(step.Own())
		isUnderWay := step.Running() && step.Own().Tokens() == 0
		cost = t.Cost.Render(wording.If(!isUnderWay, wording.Cost(step.Own())))
	}
	signs := v.signs(b.entry)
	if !columns.showsUsage {
		return termtext.JoinPresent(" ", signs, cmp.Or(cost, t.Muted.Render(amount)))
	}
	usage := modelName + termtext.PadLeft(amount, flowWidth) + termtext.PadLeft(duration, durationWidth)
	return t.Muted.Render(strings.TrimLeft(usage, " ")) + termtext.PadLeft(signs, signsWidth) + termtext.PadLeft(cost, columns.cost+1)
}

// signs is at most two cells: an entry's place on the trail, and its worst problem or else its state.
func (v *View) signs(entry int) (signs string) {
	t := v.env.Theme
	if trail := v.page.search.trail; trail != nil && trail.steps[0].entry == entry {
		signs = t.Warning.Render(wording.SignOrigin)
	} else if trail != nil && v.page.search.has(entry) {
		signs = t.Warning.Render(wording.SignCarried)
	}
	e := &v.page.Entries[entry]
	problems := v.page.problems[entry]
	switch {
	case len(problems) > 0 && problems[0].Recovered:
		signs += t.Muted.Render(wording.SignError)
	case len(problems) > 0:
		signs += t.Badges([]termtext.Badge{wording.KindBadge(problems[0].Kind)})
	case !e.HasRun:
	case e.Role == conversation.ToolResult && v.page.turns[e.Run.Trace().Key()].analysis.IsRepeat(e.Run):
		signs += t.Warning.Render(wording.SignLoop)
	case e.Role == conversation.ToolCall && e.Run.Activity(v.env.Watch()) == model.Running:
		signs += t.Accent.Render(wording.SignRunning)
	}
	return signs
}
