package read

import (
	"context"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// mostClaims is how many of a message's phrases are offered for tracing.
const mostClaims = 20

// prompt is the footer while the user gives a phrase: to find, or to trace to its origin.
type prompt struct {
	input    textinput.Model
	isOrigin bool

	// These are how things stood when the prompt opened. Each key of a search starts from them.
	place  bookmark
	folds  folds
	search search

	claims       []claim
	chosen       int // an index of claims, while nothing is typed
	awaitsClaims bool
}

// claim is a phrase that is offered for tracing.
type claim struct {
	text   string
	origin *conversation.Origin // nil until it has been found
}

func (v *View) openPrompt() {
	v.prompt = &prompt{input: view.NewInput(), place: v.bookmark(), folds: v.page.folds, search: v.page.search}
	v.following = false
}

// askForClaim offers the phrases of the cursor's message at once, and then finds the origin of each.
func (v *View) askForClaim() {
	v.openPrompt()
	p := v.prompt
	p.isOrigin = true
	p.awaitsClaims = true
	e := v.entry()
	said := v.page.Conversation
	searched := wording.If(v.page.search.has(v.block().entry) && v.page.search.trail == nil, v.page.search.text)
	list := func(context.Context) (claims []claim) {
		texts := slices.DeleteFunc(e.Claims(mostClaims), func(text string) bool { return text == searched })
		if searched != "" {
			texts = slices.Insert(texts, 0, searched)
		}
		for _, text := range texts {
			claims = append(claims, claim{text: text})
		}
		return claims
	}
	v.claiming.Start(v.env, list, func(claims []claim) {
		p.claims = claims
		p.awaitsClaims = false
		if v.hasMessages() {
			v.goTo(v.block().entry) // the panel may have covered it
		}
		trace := func(ctx context.Context) []claim { return withOrigins(ctx, said, claims) }
		v.claiming.Start(v.env, trace, func(traced []claim) { p.claims = traced })
	})
}

func withOrigins(ctx context.Context, c *conversation.Conversation, claims []claim) []claim {
	claims = slices.Clone(claims)
	for i := 0; i < len(claims) && ctx.Err() == nil; i++ {
		claims[i].origin = c.FindOrigin(claims[i].text)
	}
	return claims
}

// offersClaims reports whether enter would take the chosen claim, and not what is typed.
func (p *prompt) offersClaims() bool { return len(p.claims) > 0 && p.input.Value() == "" }

func (v *View) promptKey(msg tea.KeyPressMsg) {
	p := v.prompt
	switch {
	case key.Matches(msg, keys.Back):
		v.closePrompt()
		if !p.isOrigin {
			v.await(p.searchFor(""))
		}
	case key.Matches(msg, keys.Open) && p.isOrigin:
		v.closePrompt()
		if p.offersClaims() {
			v.traceOrigin(p.claims[p.chosen].text)
		} else {
			v.traceOrigin(p.input.Value())
		}
	case key.Matches(msg, keys.Open):
		v.closePrompt()
		v.jumps.Remember(p.place)
		v.await(p.searchFor(p.input.Value()))
	case p.offersClaims() && (msg.Code == tea.KeyUp || msg.String() == "shift+tab"):
		p.chosen = (p.chosen + len(p.claims) - 1) % len(p.claims)
	case p.offersClaims() && (msg.Code == tea.KeyDown || msg.Code == tea.KeyTab):
		p.chosen = (p.chosen + 1) % len(p.claims)
	default:
		v.Type(msg)
	}
}

func (v *View) closePrompt() {
	v.prompt = nil
	v.claiming.Cancel()
}

// Type implements view.Prompter. A search applies as it is typed.
func (v *View) Type(msg tea.Msg) {
	p := v.prompt
	before := p.input.Value()
	p.input, _ = p.input.Update(msg)
	if !p.isOrigin && p.input.Value() != before {
		v.redraft(v.drafting.Start, p.searchFor(p.input.Value()))
	}
}

// searchFor returns the change that goes from where the prompt opened to the next message
// with a text. The empty text only goes back there.
func (p *prompt) searchFor(text string) func(context.Context, *draft) {
	return func(_ context.Context, d *draft) {
		d.folds = p.folds
		d.place = &p.place
		if strings.TrimSpace(text) == "" {
			d.search = p.search.again(d.transcript)
			return
		}
		d.search = textSearch(d.transcript, text)
		if len(d.search.hits) > 0 {
			d.goToMatch(adjacent(d.search.hits, p.place.entry-1, true))
		}
	}
}

// traceOrigin goes to where a phrase first entered, and shows that message whole.
func (v *View) traceOrigin(text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	v.trailStep = 0
	v.jump(func(_ context.Context, d *draft) {
		d.search = originSearch(d.transcript, text)
		if d.search.trail == nil {
			d.says = wording.NoOrigin(quoted(text))
			return
		}
		first := d.search.trail.steps[0]
		d.goTo(first.entry)
		if first.Message == &d.Entries[first.entry].Message && len(first.Message.Text) <= previewBytes {
			d.folds = d.folds.with(true, &d.Entries[first.entry])
		}
	})
}

func quoted(text string) string { return `"` + termtext.Clip(text, wording.NameWidth/2) + `"` }

// Prompt implements view.Prompter.
func (v *View) Prompt() (line string, isOpen bool) {
	p := v.prompt
	if p == nil {
		return "", false
	}
	label, hint := " find ", "words in this conversation"
	switch {
	case p.offersClaims():
		label, hint = " origin of ", "type a phrase, or choose with ↑ ↓ · enter goes there · esc"
	case p.isOrigin:
		label, hint = " origin of ", "a few exact words, to see where they first entered"
	}
	t := v.env.Theme
	const cursorAndMargin = 2
	typed, _ := view.InputLine(t, p.input, v.env.Width-len(label)-cursorAndMargin)
	return t.Accent.Bold().Render(label) + typed + t.Muted.Render(wording.If(p.input.Value() == "", hint)), true
}
