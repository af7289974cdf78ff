package query

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// attributePrefix reaches an attribute that has the name of a built-in key.
const attributePrefix = "attr."

// attributeKey finds an attribute by the name that a user gave.
type attributeKey struct {
	name  string
	field field.Field
}

func newAttributeKey(name string) attributeKey {
	name = strings.TrimPrefix(name, attributePrefix)
	return attributeKey{name, field.Lookup(name)}
}

// closeness ranks a recorded key: 3 for the name itself, 2 for a dotted key that
// ends in it, 1 for another dialect's word for the same thing, else 0.
func (k attributeKey) closeness(key string) int {
	if extra := len(key) - len(k.name); extra >= 0 && strings.EqualFold(key[extra:], k.name) {
		if extra == 0 {
			return 3
		}
		if key[extra-1] == '.' {
			return 2
		}
	}
	if m := k.field.Meaning; m != field.None && m != field.User && m != field.Private {
		if other := field.Lookup(key); other.Meaning == m && other.Measure == k.field.Measure && other.Unit == k.field.Unit {
			return 1
		}
	}
	return 0
}

// find returns the attribute of the span, or else of its events, that fits best.
func (k attributeKey) find(detail record.Detail) (found record.Attribute, ok bool) {
	best := 0
	look := func(attributes []record.Attribute) {
		for _, a := range attributes {
			if closeness := k.closeness(a.Key); closeness > best && a.Value != "" {
				found, best = a, closeness
			}
		}
	}
	look(detail.Attributes)
	for i := 0; best == 0 && i < len(detail.Events); i++ {
		look(detail.Events[i].Attributes)
	}
	return found, best > 0
}

// inherited reports whether the attribute describes the work below its span too,
// as a tenant or a version does, and a status or a count does not.
func (k attributeKey) inherited() bool {
	m := k.field.Meaning
	return m == field.None || m == field.Private || m == field.RequestID || m == field.ParentRun || m.IsScope()
}

func isHidden(a record.Attribute) bool {
	class := a.Class()
	return class == field.Content || class == field.UserID
}

func attributeTerm(c clause) (term, error) {
	key := newAttributeKey(c.key.Text)
	tests := make([]func(string) bool, len(c.values))
	for i, value := range c.values {
		var err error
		if tests[i], err = key.test(c.operator.Text, value); err != nil {
			return term{}, err
		}
	}
	t := key.term(func(text string) bool {
		return slices.ContainsFunc(tests, func(test func(string) bool) bool { return test(text) })
	})
	t.inherited = t.inherited && !IsOrdering(c.operator.Text)
	t.unseen = NoSuchAttribute(c.key, filterKeys())
	return t, nil
}

func NoSuchAttribute(key Token, builtIn []string) *SyntaxError {
	err := key.Mistake("no span has an attribute %q", key.Text)
	err.Suggestion = Closest(key.Text, builtIn)
	return err
}

// term tests the attribute's value, which is "" for a span without it.
func (k attributeKey) term(test func(string) bool) term {
	return term{inherited: k.inherited(), ifAbsent: verdictOf(test("")), detail: func(detail record.Detail) verdict {
		a, ok := k.find(detail)
		switch {
		case !ok:
			return undecided
		case !test(a.Value):
			return fails
		case isHidden(a):
			return meetsHidden
		}
		return meets
	}}
}

func (k attributeKey) test(operator string, value Token) (func(string) bool, error) {
	if IsOrdering(operator) {
		limit, err := k.number(value)
		return func(text string) bool {
			number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			return err == nil && !math.IsNaN(number) && Satisfies(operator, CompareNumbers(number, limit))
		}, err
	}
	if operator != ":" {
		return func(text string) bool { return text == value.Text || sameNumber(text, value.Text) }, nil
	}
	part := newPhrase(value.Text)
	return func(text string) bool {
		return matcher(isWhole).withWildcards(text, value.Text) || sameNumber(text, value.Text) ||
			len(part.folded) > 0 && !field.IsWord(text) && part.in(text)
	}, nil
}

// number reads a limit, which may be a time if the key says what its unit is.
func (k attributeKey) number(value Token) (float64, error) {
	if _, suffix, _ := CutNumber(value.Text); k.field.Unit != 0 && suffix != "" {
		seconds, err := Seconds.Parse(value)
		return seconds * float64(time.Second) / float64(k.field.Unit), err
	}
	if _, ok := parseSeconds(value.Text); ok && strings.HasSuffix(value.Text, "s") || strings.HasPrefix(value.Text, "$") {
		// Only a built-in key knows its unit, so this may be one that is misspelt.
		err := value.Mistake("the attribute %s takes a plain number", k.name)
		if meant := Closest(k.name, MetricNames()); meant != "" {
			err.Suggestion = "the key " + meant
		}
		return 0, err
	}
	return Count.Parse(value)
}

// sameNumber reports whether one text is the other with needless decimals: 3.0 is 3.
func sameNumber(a, b string) bool {
	plain := func(text string) string {
		if whole, decimals, ok := strings.Cut(text, "."); ok && strings.Trim(whole+decimals, "-0123456789") == "" {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return text
	}
	return a != "" && b != "" && plain(a) == plain(b)
}
