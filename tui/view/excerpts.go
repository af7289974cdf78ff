package view

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// ExcerptAround is how many bytes of an excerpt stand on each side of its match.
const ExcerptAround = 120

// Excerpts has the words around the filter's phrase in the messages of some spans. The zero
// value is ready.
type Excerpts struct {
	filter  *query.Filter
	found   map[model.Handle]phrase.Excerpt // zero for a span whose messages lack the phrase
	reading Task[map[model.Handle]phrase.Excerpt]
}

// Of returns a span's excerpt, if it has been found and the span's content shows.
func (x *Excerpts) Of(env *Env, span model.Span) (phrase.Excerpt, bool) {
	if x.filter != env.Filter || !env.ShowsContent(span.Trace().Key()) {
		return phrase.Excerpt{}, false
	}
	excerpt := x.found[span.Handle()]
	return excerpt, excerpt.Match != ""
}

// Find starts on those of the matching spans on screen that it has not read. It calls done,
// on the UI thread, when it has more.
func (x *Excerpts) Find(env *Env, spans []model.Span, done func()) {
	const mostRemembered = 4096
	if x.filter != env.Filter || x.found == nil || len(x.found) > mostRemembered {
		x.reading.Cancel()
		x.filter = env.Filter
		x.found = map[model.Handle]phrase.Excerpt{}
	}
	sought := phrase.NewSet(env.Filter.Words()...)
	unread := slices.DeleteFunc(spans, func(span model.Span) bool {
		_, wasRead := x.found[span.Handle()]
		return wasRead || !env.ShowsContent(span.Trace().Key())
	})
	if len(sought) == 0 || len(unread) == 0 || x.reading.Busy() {
		return
	}
	read := func(ctx context.Context) map[model.Handle]phrase.Excerpt { return readExcerpts(ctx, unread, sought) }
	x.reading.Start(env, read, func(found map[model.Handle]phrase.Excerpt) {
		maps.Copy(x.found, found)
		done()
	})
}

// readExcerpts passes over a hit in an attribute, which may be a user's id that stays masked.
func readExcerpts(ctx context.Context, spans []model.Span, sought phrase.Set) map[model.Handle]phrase.Excerpt {
	details := spans[0].Trace().Snapshot().NewDetailReader()
	found := map[model.Handle]phrase.Excerpt{}
	for _, span := range spans {
		if ctx.Err() != nil {
			break
		}
		detail, _ := details.Read(span) // the detail pane reports what cannot be read
		found[span.Handle()] = phrase.Excerpt{}
		for _, p := range sought {
			if hit, ok := conversation.FindHit(span, detail, p, ExcerptAround); ok && hit.Message != nil {
				found[span.Handle()] = hit.Excerpt
				break
			}
		}
	}
	return found
}

// Excerpt draws an excerpt in width cells, with its match lit and in view.
func Excerpt(t *theme.Theme, e phrase.Excerpt, width int) string {
	before := termtext.Line(e.Before)
	match := termtext.Clip(e.Match, width)
	after := termtext.Line(e.After)
	spare := width - termtext.Width(match)
	room := max(spare/2, spare-termtext.Width(after))
	if excess := termtext.Width(before) - room; excess > 0 {
		_, wholeWords, _ := strings.Cut(ansi.TruncateLeft(before, excess, ""), " ")
		before = "…" + wholeWords
	}
	return termtext.Truncate(t.Muted.Render(before)+t.Match.Render(match)+t.Muted.Render(after), width)
}
