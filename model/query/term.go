package query

import (
	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// term is one condition of a filter, ready to apply. It judges a span in up to two
// steps: by what the store keeps, which is fast, and if that leaves it undecided, by
// the span's details, which must be read from the input again.
type term struct {
	text    string // as it was typed
	word    string // what a bare word or phrase searches for
	negated bool
	figures record.Figures // those of a span that decide it

	// newJudge makes a judge of what the store keeps. If it is nil, every span goes on
	// to judgeDetail.
	newJudge func() judge
	// judgeDetail is nil if the store always decides. It returns undecided for a span
	// that lacks the term's attribute.
	judgeDetail func(record.Detail) verdict
	// phrase is set if all that judgeDetail does is look for it.
	phrase *phrase.Phrase
	// inherited says that a span without the attribute takes the verdict of its nearest
	// ancestor with it.
	inherited bool
	// ifAbsent is the verdict on a span that is still undecided after all that.
	ifAbsent verdict

	// wantsLostCaches says that a call which lost the cache meets the term, whatever its judge says.
	wantsLostCaches bool
	// wantsRoots says that the term is is:root, which also selects a root that is a stand-in.
	wantsRoots bool

	// ifNoAttribute is the warning for when no span has the term's attribute, and
	// ifNoMatch for when the filter selects nothing. Either may be nil.
	ifNoAttribute, ifNoMatch *SyntaxError
	// scoreKey is set for a term about one score, to warn if there is none of that name.
	scoreKey *Token
}

// judge gives a term's verdict on a span. It may cache, so it is for one goroutine.
type judge func(model.Span) verdict

// verdict is what a term makes of one span, before any negation. Of the verdicts on
// several values of a span, the greatest counts.
type verdict uint8

const (
	undecided verdict = iota
	fails
	meetsHidden // only by content that the screen does not show
	meets
)

func verdictOf(met bool) verdict {
	if met {
		return meets
	}
	return fails
}

// rejects reports whether a verdict rules the span out, taking negation into account.
func (t *term) rejects(v verdict) bool {
	if v == undecided {
		return false
	}
	met := v != fails
	return met == t.negated
}

// storedTerm makes a term of a test that needs only the store and keeps no state.
func storedTerm(test func(model.Span) bool) term {
	stateless := func(span model.Span) verdict { return verdictOf(test(span)) }
	return term{newJudge: func() judge { return stateless }}
}
