package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/recent"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

func compile(c clause, now time.Time) (term, error) {
	if c.isWord() {
		return wordTerm(c.values[0])
	}
	name := CanonicalKey(c.key.Text)
	if name == "input" || name == "output" {
		// With a number these are sizes; otherwise they are the content itself.
		if _, err := Count.Parse(c.values[0]); err == nil {
			name += "_tokens"
		}
	}
	if d := LabelNamed(name); d != nil && (MetricNamed(name) == nil || c.asksForPresence()) {
		return labelTerm(c, d, now.Location())
	}
	if m := MetricNamed(name); m != nil {
		return metricTerm(c, m)
	}
	switch name {
	case "is":
		return stateTerm(c)
	case "at":
		return atTerm(c, now)
	case "since", "until":
		return boundTerm(c.values[0], name, now)
	}
	return attributeTerm(c)
}

// filterKeys lists every key that is not an attribute.
func filterKeys() []string {
	return slices.Concat(LabelNames(), MetricNames(), []string{"is", "at", "since", "until"})
}

// storedTerm is a term whose test keeps no state.
func storedTerm(test func(model.Span) bool) term {
	judge := func(span model.Span) verdict { return verdictOf(test(span)) }
	return term{stored: func() func(model.Span) verdict { return judge }}
}

func labelTerm(c clause, l *Label, zone *time.Location) (term, error) {
	if IsOrdering(c.operator.Text) {
		return term{}, c.operator.Mistake("%s is text, so it takes : or =, as in %s:%s", l.name, l.name, c.values[0].Text)
	}
	wanted := make([]string, len(c.values))
	for i, value := range c.values {
		if wanted[i] = value.Text; l.resolve != nil && value.Text != "" && value.Text != "*" {
			var err error
			if wanted[i], err = l.resolve(value); err != nil {
				return term{}, err
			}
		}
	}
	fits := func(text, wanted string) bool { return text == wanted }
	var unmatched *SyntaxError
	if c.operator.Text == ":" {
		fits = l.fits.withWildcards
		if value := c.values[0]; l.resolve == nil && !l.partial && !strings.Contains(value.Text, "*") {
			unmatched = value.Mistake("%s: takes a whole value; for a part of one, write %s:*%s*", l.name, l.name, value.Text)
		}
	}
	t := l.term(zone, func(text string) bool {
		return slices.ContainsFunc(wanted, func(value string) bool { return fits(text, value) })
	})
	t.unmatched = unmatched
	return t, nil
}

// term tests each distinct value of the label once.
func (l *Label) term(zone *time.Location, test func(string) bool) term {
	return term{stored: func() func(model.Span) verdict {
		known := new(recent.Cache[uint64, verdict])
		return func(span model.Span) verdict {
			code := l.code(span)
			v, ok := known.Slot(code, code)
			if !ok {
				*v = verdictOf(test(l.text(span, zone)))
			}
			return *v
		}
	}}
}

func metricTerm(c clause, m *Metric) (term, error) {
	limits := make([]float64, len(c.values))
	for i, value := range c.values {
		var err error
		if limits[i], err = m.Unit.Parse(value); err != nil {
			return term{}, err
		}
	}
	return storedTerm(func(span model.Span) bool {
		value, ok := m.OfSpan(span)
		return ok && slices.ContainsFunc(limits, func(limit float64) bool { return Satisfies(c.operator.Text, CompareNumbers(value, limit)) })
	}), nil
}

// states are the words that may follow "is:".
var states = map[string]func(model.Span) bool{
	"error":     model.Span.Failed,
	"truncated": IsTruncated,
	"filtered":  IsFiltered,
	"tripped":   model.Span.Tripped,
	"problem":   func(s model.Span) bool { return s.Failed() || IsTruncated(s) || IsFiltered(s) || s.Tripped() },
	"call":      model.Span.IsCall,
	"running":   model.Span.Running,
	"root":      func(s model.Span) bool { return s.Depth() == 0 },
	"leaf":      func(s model.Span) bool { return !s.HasChildren() },
	"orphan":    func(s model.Span) bool { parent, ok := s.Parent(); return ok && parent.IsPlaceholder() },
	"local":     IsLocal,
	"unpriced":  model.Span.Unpriced,
	"cached":    func(s model.Span) bool { return s.Usage().CacheRead > 0 },
	"inferred":  model.Span.Inferred,
	"wrapper":   model.Span.IsWrapper,
}

var stateAliases = map[string]string{
	"failed": "error", "errors": "error", "cut": "truncated", "cutoff": "truncated", "cut-off": "truncated", "length": "truncated",
}

func IsTruncated(s model.Span) bool { return s.Finish() == record.FinishLength }
func IsFiltered(s model.Span) bool  { return s.Finish() == record.FinishFiltered }
func IsLocal(s model.Span) bool     { return s.IsCall() && s.PriceSource() == model.PriceLocal }

func stateTerm(c clause) (term, error) {
	if IsOrdering(c.operator.Text) {
		return term{}, c.operator.Mistake("is takes a colon, as in is:error")
	}
	tests, anyRoot := make([]func(model.Span) bool, len(c.values)), false
	for i, value := range c.values {
		word := strings.ToLower(value.Text)
		anyRoot = anyRoot || word == "root"
		if tests[i] = states[cmp.Or(stateAliases[word], word)]; tests[i] != nil {
			continue
		}
		if slices.Contains(record.KindNames(), word) {
			err := c.whole.Mistake("%q is a kind of span", word)
			err.Suggestion = "kind:" + word
			return term{}, err
		}
		return term{}, value.Unknown("something a span can be", slices.Sorted(maps.Keys(states)))
	}
	t := storedTerm(func(span model.Span) bool {
		return slices.ContainsFunc(tests, func(test func(model.Span) bool) bool { return test(span) })
	})
	t.anyRoot = anyRoot
	return t, nil
}
