package read

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// search is a phrase that is lit wherever it shows. The zero search lights nothing.
type search struct {
	text   string // as the user gave it
	sought phrase.Set
	hits   []int // the entries that have it, in order
	// isFilter marks the words of the explorer's filter, which esc leaves for the app to clear.
	isFilter bool
	// trail is set if the user asked where the phrase came from.
	trail *trail
}

// trail is where a phrase entered a conversation, and then the messages that carried it on.
type trail struct {
	origin    *conversation.Origin
	steps     []trailStep
	nameWidth int // of the widest
}

type trailStep struct {
	conversation.Mention
	entry    int    // that shows it, or that of the call for a tool's description
	name     string // safe text
	isAnswer bool
	excerpt  phrase.Excerpt
}

func textSearch(t *transcript, text string) search {
	return search{text: text, sought: phrase.NewSet(text)}.again(t)
}

func filterSearch(t *transcript, words []string) search {
	if len(words) == 0 {
		return search{}
	}
	return search{text: termtext.JoinPresent(" ", words...), sought: phrase.NewSet(words...), isFilter: true}.again(t)
}

// originSearch returns the zero search if no message has the phrase.
func originSearch(t *transcript, text string) search {
	origin := t.FindOrigin(text)
	if origin == nil {
		return search{}
	}
	s := search{text: text, sought: origin.Sought, trail: &trail{origin: origin}}
	for _, mention := range slices.Concat([]conversation.Mention{origin.Mention}, origin.Carried) {
		step := trailStep{Mention: mention, entry: mention.Entry}
		if step.entry == none {
			step.entry = t.places.Of(mention.Span)
		} else {
			s.hits = append(s.hits, step.entry)
		}
		step.isAnswer = mention.Message.Role == conversation.Assistant && step.entry == t.places.Outcome(mention.Span.Trace())
		step.excerpt, _ = mention.Message.Excerpt(s.sought, view.ExcerptAround)
		step.name = cmp.Or(termtext.Clip(mention.Message.Source, wording.NameWidth), nameOf(mention))
		s.trail.nameWidth = max(s.trail.nameWidth, termtext.Width(step.name))
		s.trail.steps = append(s.trail.steps, step)
	}
	slices.Sort(s.hits)
	return s
}

// again returns the same search in another transcript.
func (s search) again(t *transcript) search {
	if s.trail != nil {
		return originSearch(t, s.text)
	}
	s.hits = nil
	for i := range t.Entries {
		if e := &t.Entries[i]; s.sought.In(e.Text) || s.sought.In(searchedName(e)) {
			s.hits = append(s.hits, i)
		}
	}
	return s
}

// searchedName is what a search looks at besides a message's text: the tool that it calls, or its source.
func searchedName(e *conversation.Entry) string {
	if e.Role == conversation.ToolCall {
		return e.Tool
	}
	return e.Source
}

func (s search) isOn() bool { return len(s.sought) > 0 }

func (s search) has(entry int) bool {
	_, found := slices.BinarySearch(s.hits, entry)
	return found
}

// hitFor returns the hit that explains why a filter chose a span or a trace, given the entry
// that stands for it and those within it. That is the first within it or else, as a prompt
// repeats what came before it, the latest before it.
func (s search) hitFor(entry int, within []int) (hit int, ok bool) {
	if i := slices.IndexFunc(within, s.has); i >= 0 {
		return within[i], true
	}
	return previous(s.hits, entry+1)
}

// next returns the first of some entries, which are in order, that comes after one.
func next(entries []int, after int) (entry int, ok bool) {
	i, _ := slices.BinarySearch(entries, after+1)
	if i == len(entries) {
		return none, false
	}
	return entries[i], true
}

// previous returns the last of some entries, which are in order, that comes before one.
func previous(entries []int, before int) (entry int, ok bool) {
	i, _ := slices.BinarySearch(entries, before)
	if i == 0 {
		return none, false
	}
	return entries[i-1], true
}
