package query

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/internal/recent"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// wordTerm searches for a bare word or phrase: in a span's names and ids, and if it is
// not there, in every value of its details.
func wordTerm(word Token) (term, error) {
	p := sought{phrase.New(word.Text)}
	if p.IsEmpty() {
		return term{}, word.Mistake("there is nothing here to search for")
	}
	return term{word: word.Text, phrase: p.Phrase, newJudge: p.newJudge, judgeDetail: p.judgeDetail, ifAbsent: fails}, nil
}

// Search returns the phrases that the filter looks for in details, in the order of its terms. It is
// nil if there are none, or if the filter must read the details anyway.
func (f *Filter) Search() *record.Search {
	if f == nil {
		return nil
	}
	var phrases []*phrase.Phrase
	for _, t := range f.terms {
		if t.phrase != nil {
			phrases = append(phrases, t.phrase)
		} else if t.judgeDetail != nil {
			return nil
		}
	}
	if phrases == nil {
		return nil
	}
	return record.NewSearch(phrases...)
}

// sought is a word or phrase that judges spans.
type sought struct{ *phrase.Phrase }

// sessionTitles is a label with all that a span's session is called.
var sessionTitles = textLabel("", nil, func(s model.Span) uint64 { return uint64(s.Scope().Session) }, func(s model.Span) string {
	title := s.Unmasked().Trace().Snapshot().SessionTitles(s.Scope().Session)
	return title.Given + " · " + title.Generated
})

// namesKey is equal for spans that have the same names.
type namesKey struct {
	labels *record.Labels
	kind   record.Kind
	finish record.Finish
}

// newJudge returns a judge of a span's names and ids. Many spans share those, so it
// caches what it finds.
func (p sought) newJudge() judge {
	cache := new(recent.Cache[namesKey, bool])
	var scopeJudges []judge
	for _, name := range []string{"agent", "run", "session", "project", "trace"} {
		scopeJudges = append(scopeJudges, LabelNamed(name).term(nil, p.In).newJudge())
	}
	scopeJudges = append(scopeJudges, sessionTitles.term(nil, p.In).newJudge())
	return func(span model.Span) verdict {
		key := namesKey{labels: span.Labels(), kind: span.Kind(), finish: span.Finish()}
		inNames, cached := cache.Slot(key, nameCode(span)^uint64(key.finish)<<40)
		if !cached {
			*inNames = p.inNames(span)
		}
		if *inNames || p.In(span.ID()) {
			return meets
		}
		for _, judgeScope := range scopeJudges {
			if judgeScope(span) == meets {
				return meets
			}
		}
		return undecided
	}
}

func (p sought) inNames(span model.Span) bool {
	return slices.ContainsFunc([]string{
		span.Name(), span.Title(), span.Kind().String(), span.Model(), span.Provider(), span.Tool(),
		span.Service(), span.ErrorType(), span.Finish().String(), span.FinishWord(),
	}, p.In)
}

func (p sought) judgeDetail(detail record.Detail) verdict {
	return verdictsOfHits[detail.Find(p.Phrase)]
}

var verdictsOfHits = [...]verdict{
	record.NoHit: fails, record.HiddenHit: meetsHidden, record.ContentHit: meetsHidden, record.ShownHit: meets,
}
