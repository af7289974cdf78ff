package query

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/internal/phrase"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// attributePrefix lets a user reach an attribute that has the name of a built-in key.
const attributePrefix = "attr."

// attributeKey finds an attribute by the name that a user typed.
type attributeKey struct {
	name  string
	field field.Field
}

func newAttributeKey(name string) attributeKey {
	name = strings.TrimPrefix(name, attributePrefix)
	return attributeKey{name: name, field: field.Lookup(name)}
}

// closeness ranks how well a recorded key fits the name that was typed.
type closeness uint8

const (
	unrelated   closeness = iota
	sameMeaning           // another dialect's key for the same thing
	sameEnding            // a dotted key that ends in the name
	sameName
)

func (k attributeKey) closenessOf(key string) closeness {
	if extra := len(key) - len(k.name); extra >= 0 && strings.EqualFold(key[extra:], k.name) {
		if extra == 0 {
			return sameName
		}
		if key[extra-1] == '.' {
			return sameEnding
		}
	}
	switch k.field.Meaning {
	case field.None, field.User, field.Private:
		return unrelated // the keys with these meanings are not synonyms
	}
	other := field.Lookup(key)
	if other.Meaning == k.field.Meaning && other.Measure == k.field.Measure && other.Unit == k.field.Unit {
		return sameMeaning
	}
	return unrelated
}

// find returns the closest attribute of the span, or else of the first event that has one.
func (k attributeKey) find(detail record.Detail) (record.Attribute, bool) {
	found, ok := k.findIn(detail.Attributes)
	for i := 0; !ok && i < len(detail.Events); i++ {
		found, ok = k.findIn(detail.Events[i].Attributes)
	}
	return found, ok
}

func (k attributeKey) findIn(attributes []record.Attribute) (found record.Attribute, ok bool) {
	best := unrelated
	for _, attribute := range attributes {
		if fit := k.closenessOf(attribute.Key); fit > best && attribute.Value != "" {
			found = attribute
			best = fit
		}
	}
	return found, best != unrelated
}

// inherited reports whether the attribute also describes the work below its span. A
// tenant or a version does; a status or a count does not.
func (k attributeKey) inherited() bool {
	switch k.field.Meaning {
	case field.None, field.Private, field.RequestID, field.ParentRun:
		return true
	}
	return k.field.Meaning.IsScope()
}

func attributeTerm(c clause) (term, error) {
	key := newAttributeKey(c.key.Text)
	tests, err := parseEach(c.values, func(value Token) (func(string) bool, error) {
		return key.test(c.operator(), value)
	})
	if err != nil {
		return term{}, err
	}
	t := key.term(anyOf(tests))
	if c.operator().IsOrdering() {
		t.inherited = false
	}
	t.ifNoAttribute = NoSuchAttribute(c.key, builtInKeys())
	return t, nil
}

// NoSuchAttribute returns the warning for a key that no span has. It suggests the
// closest of the built-in keys.
func NoSuchAttribute(key Token, builtIn []string) *SyntaxError {
	err := key.Mistake("no span has an attribute %q", key.Text)
	err.Suggestion = Closest(key.Text, builtIn)
	return err
}

// term makes a term that tests the attribute's value, which is "" for a span without it.
func (k attributeKey) term(test func(string) bool) term {
	judgeDetail := func(detail record.Detail) verdict {
		attribute, ok := k.find(detail)
		switch {
		case !ok:
			return undecided
		case !test(attribute.Value):
			return fails
		case attribute.IsHidden():
			return meetsHidden
		}
		return meets
	}
	return term{judgeDetail: judgeDetail, inherited: k.inherited(), ifAbsent: verdictOf(test(""))}
}

// test returns the test that an operator and one typed value make of a recorded text.
func (k attributeKey) test(operator Operator, value Token) (func(string) bool, error) {
	if operator.IsOrdering() {
		limit, err := k.parseLimit(value)
		if err != nil {
			return nil, err
		}
		return func(text string) bool {
			number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			return err == nil && !math.IsNaN(number) && operator.Holds(number, limit)
		}, nil
	}
	if operator != ":" {
		return func(text string) bool { return text == value.Text || sameNumber(text, value.Text) }, nil
	}
	part := phrase.New(value.Text)
	return func(text string) bool {
		if matcher(isWhole).withWildcards(text, value.Text) || sameNumber(text, value.Text) {
			return true
		}
		// A single word must match whole, but a longer text need only hold the value.
		return !part.IsEmpty() && !field.IsWord(text) && part.In(text)
	}, nil
}

// parseLimit reads a number. It may be a length of time if the key's unit is known,
// and is then converted to that unit.
func (k attributeKey) parseLimit(value Token) (float64, error) {
	if _, suffix, _ := CutNumber(value.Text); k.timeUnit() != 0 && suffix != "" && suffix != "k" {
		seconds, err := Seconds.Parse(value)
		return WithoutNoise(seconds * float64(time.Second) / float64(k.timeUnit())), err
	}
	_, isDuration := parseSeconds(value.Text)
	isTime := isDuration && strings.HasSuffix(value.Text, "s") // 5m is five million
	isMoney := strings.HasPrefix(value.Text, "$")
	if isTime || isMoney {
		// Only built-in keys have such units, so the key may be a misspelt one.
		err := value.Mistake("the attribute %s takes a plain number", k.name)
		if meant := Closest(k.name, metricNames()); meant != "" {
			err.Suggestion = "the key " + meant
		}
		return 0, err
	}
	return Number.Parse(value)
}

// sameNumber reports whether two texts differ at most in needless decimals, as 3.0 and 3 do.
func sameNumber(a, b string) bool {
	return a != "" && b != "" && trimDecimals(a) == trimDecimals(b)
}

func trimDecimals(text string) string {
	whole, decimals, hasPoint := strings.Cut(text, ".")
	if !hasPoint || strings.Trim(whole+decimals, "-0123456789") != "" {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}
