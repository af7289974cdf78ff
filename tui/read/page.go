package read

import (
	"context"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// look is what a page depends on besides its scene.
type look struct {
	theme *theme.Theme
	width int
}

func lookOf(env *view.Env) look { return look{env.Theme, env.Width} }

// page is a scene laid out in lines. It never changes.
type page struct {
	scene
	look    look
	columns columns
	blocks  []block
	height  int // in lines

	bodies map[bodyKey]*body // for the next page to use again
}

// block is a message on a page. Folds hide only the messages of sub-agents.
type block struct {
	entry int
	*body
	above []string // the lines that set it apart from the block before
	notes []string // the lines under its text
	start int      // the page's line on which its text begins

	showsSpeaker    bool
	canFold, isOpen bool
}

// end is the line after the block's last.
func (b *block) end() int { return b.start + max(len(b.lines)+len(b.notes), 1) }

// line returns a line of the block's text or notes.
func (b *block) line(i int) string {
	switch {
	case i < len(b.lines):
		return b.lines[i]
	case i-len(b.lines) < len(b.notes):
		return b.notes[i-len(b.lines)]
	}
	return ""
}

// bodyKey is all that a body depends on, in one theme.
type bodyKey struct {
	entry    uint64
	hash     record.Key
	room     room
	lead     string
	isOpen   bool
	search   string
	isTraced bool // the search is for an origin, which lights more spellings
}

// layOut does little more than list the blocks if earlier, which may be nil, has their bodies.
func layOut(ctx context.Context, s scene, l look, earlier *page) *page {
	p := &page{scene: s, look: l, columns: columnsFor(s.transcript, l.width), bodies: map[bodyKey]*body{}}
	var known map[bodyKey]*body
	if earlier != nil && earlier.look.theme == l.theme {
		known = earlier.bodies
	}
	for i := 0; i < len(s.Entries) && ctx.Err() == nil; i++ {
		b := p.newBlock(ctx, i, known)
		b.start = p.height + len(b.above)
		p.height = b.end()
		p.blocks = append(p.blocks, b)
		if !b.isOpen {
			i += len(s.inside(i))
		}
	}
	return p
}

// newBlock lays out the entry that comes after the page's blocks so far.
func (p *page) newBlock(ctx context.Context, entry int, known map[bodyKey]*body) block {
	e := &p.Entries[entry]
	b := block{entry: entry, isOpen: p.folds.isOpen(e), showsSpeaker: true}
	isUnderCall := false
	if len(p.blocks) > 0 {
		isUnderCall = e.Answers == p.blocks[len(p.blocks)-1].entry
		b.showsSpeaker = !hasSameSpeaker(p.lastEntry(), e) || p.beginsTurn(e)
		b.above = p.linesAbove(e, b.showsSpeaker)
	}

	inside := p.inside(entry)
	// A sub-agent's task would only repeat the arguments of its call.
	hasTask := len(inside) > 0 && (inside[0].Role == conversation.User || inside[0].Role == conversation.System)
	isNamed := p.search.trail == nil && p.search.sought.In(searchedName(e))
	lead := paintLead(p.look.theme, e, p.resultName(entry, isUnderCall && !b.isOpen), isNamed)
	w := bodyWriter{ctx: ctx, theme: p.look.theme, room: p.columns.roomAt(e.Depth, p.EndsReply(entry)), Entry: e, lead: lead}
	key := bodyKey{entry: e.Key, hash: e.Hash, room: w.room, lead: w.lead, isOpen: b.isOpen && !hasTask}
	if p.search.has(entry) {
		w.sought = p.search.sought
		key.search = p.search.text
		key.isTraced = p.search.trail != nil
	}
	b.body = known[key]
	if b.body == nil {
		b.body = w.layOut(key.isOpen)
	}
	p.bodies[key] = b.body
	b.canFold = b.hasWholeForm || len(inside) > 0

	for _, note := range p.notesOn(entry, w.room.first) {
		for _, line := range termtext.Wrap(note.Text, w.room.first) {
			b.notes = append(b.notes, p.look.theme.Tone(note.Tone).Render(line))
		}
	}
	if len(inside) > 0 && !b.isOpen {
		b.notes = append(b.notes, p.subAgentLine(entry, inside))
	}
	return b
}

// resultName is the tool of an entry. A result right under its call needs no name, and one of
// several calls of a tool that were made together is told apart by its call's arguments.
func (p *page) resultName(entry int, isUnderCall bool) string {
	const argumentsWidth = 18
	e := &p.Entries[entry]
	if isUnderCall {
		return ""
	}
	if e.Role != conversation.ToolResult || e.Answers == none || p.Entries[e.Answers].Call == none {
		return e.Tool
	}
	call := &p.Entries[e.Answers]
	callsSameTool := func(i int) bool {
		return i != e.Answers && p.Entries[i].Role == call.Role && p.Entries[i].Tool == call.Tool
	}
	if !slices.ContainsFunc(p.Calls[call.Call].Reply, callsSameTool) {
		return e.Tool
	}
	arguments := wording.Gist(&call.Message)
	if strings.Contains(arguments, "/") && !strings.Contains(arguments, " ") {
		arguments = path.Base(arguments) // paths differ at their ends
	}
	return termtext.JoinPresent(" ", e.Tool, termtext.Truncate(arguments, argumentsWidth))
}

func hasSameSpeaker(a, b *conversation.Entry) bool {
	return a.Depth == b.Depth && wording.Speaker(a) == wording.Speaker(b)
}

// linesAbove heads each turn of a session, and leaves a line before a new speaker or new prose.
func (p *page) linesAbove(e *conversation.Entry, isNewSpeaker bool) []string {
	last := p.lastEntry()
	t := p.look.theme
	isSpeech := e.Role == conversation.Assistant || e.Role == conversation.Reasoning
	switch {
	case p.beginsTurn(e):
		trace := e.Span.Trace()
		title := view.Dotted("turn "+wording.Count(p.turnAt(e).number), wording.Clock(trace.Start()), wording.Cost(trace.Totals()))
		return []string{"", view.Divider(t, t.Muted.Render(title), "", p.columns.width+1)}
	case e.Depth > 0, last.Depth > 0:
		return nil // an empty line would break the sub-agent's guide
	case last.Role == conversation.System && e.Role != conversation.User:
		return nil // the prompt belongs with the agent that it is for
	case isNewSpeaker, isSpeech && last.Role != conversation.Reasoning:
		return []string{""}
	}
	return nil
}

// lastEntry is that of the last block so far. There must be one.
func (p *page) lastEntry() *conversation.Entry { return &p.Entries[p.blocks[len(p.blocks)-1].entry] }

func (p *page) beginsTurn(next *conversation.Entry) bool {
	return p.turnAt(next).number > p.turnAt(p.lastEntry()).number
}

// notesOn lists what there is to say under an entry: what is special about it, its problems and its scores.
func (p *page) notesOn(entry, width int) (notes []termtext.Badge) {
	const mostProblems, mostScores = 3, 6
	e := &p.Entries[entry]
	if note := wording.EntryNote(e); note != "" {
		notes = append(notes, termtext.Badge{Text: note, Tone: termtext.Muted})
	}
	problems := slices.DeleteFunc(slices.Clone(p.problems[entry]), func(p problem) bool {
		return p.Kind == analysis.MissingUsage // the margin says so, and it may be true of every call
	})
	for _, problem := range problems[:min(len(problems), mostProblems)] {
		note := wording.Headline(problem.Finding)
		if !strings.Contains(e.Text, strings.TrimSuffix(problem.message, "…")) {
			note.Text += wording.Dot + problem.message
		}
		notes = append(notes, note)
	}
	if rest := len(problems) - mostProblems; rest > 0 {
		notes = append(notes, termtext.Badge{Text: wording.Plural(rest, "more problem") + "; Tree has them all", Tone: termtext.Warning})
	}
	scores := p.scores[entry]
	for _, score := range scores[:min(len(scores), mostScores)] {
		note := wording.ScoreNote(score, true)
		note.Text = termtext.Truncate(note.Text, width) // a judge's reasons would bury the message
		notes = append(notes, note)
	}
	if rest := len(scores) - mostScores; rest > 0 {
		notes = append(notes, termtext.Badge{Text: wording.Plural(rest, "more score") + "; Tree has them all", Tone: termtext.Muted})
	}
	return notes
}

// subAgentLine stands for the messages that are folded under a tool call.
func (p *page) subAgentLine(call int, inside []conversation.Entry) string {
	t := p.look.theme
	run := p.Entries[call].Run
	agent := inside[len(inside)-1].Agent
	name := wording.If(agent != p.Entries[call].Agent, termtext.Clip(agent, wording.NameWidth))
	line := t.Muted.Render("└ " + view.Dotted(name, wording.Plural(len(inside), "message"), wording.SpanCost(run)))
	problems := wording.ProblemBadges(p.turnAt(&p.Entries[call]).analysis, run)
	var matches string
	if hit, ok := next(p.search.hits, call); ok && hit <= call+len(inside) {
		matches = t.Match.Render("has a match")
	}
	return termtext.JoinPresent("  ", line, t.Badges(problems), matches)
}

// blockAt returns the block that a line belongs to. The lines above a block are its own.
func (p *page) blockAt(line int) int {
	i := sort.Search(len(p.blocks), func(i int) bool { return p.blocks[i].end() > line })
	return min(i, len(p.blocks)-1)
}

// blockOf returns the block of an entry, or of the tool call under which it is folded.
func (p *page) blockOf(entry int) int {
	return max(sort.Search(len(p.blocks), func(i int) bool { return p.blocks[i].entry > entry })-1, 0)
}
