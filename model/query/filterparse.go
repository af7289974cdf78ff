package query

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// clause is one term as it was typed. A bare word or phrase has no operator.
type clause struct {
	whole, key, operator token
	values               []token
	negated              bool
}

func (c clause) isWord() bool { return c.operator.text == "" }

// ParseFilter reads a filter. Times in it are in now's zone, and count back from
// now. An empty text gives a nil Filter. An error is a *SyntaxError.
func ParseFilter(text string, now time.Time) (*Filter, error) {
	return parseFilter(&scanner{input: text, end: len(text)}, now)
}

func parseFilter(s *scanner, now time.Time) (*Filter, error) {
	var clauses []clause
	for s.more() {
		c, err := s.clause()
		if err != nil {
			return nil, err
		}
		clauses = append(clauses, c)
	}
	var filter *Filter
	for i, c := range clauses {
		switch conjunction(clauses, i) {
		case "and", "&&":
			continue
		case "or", "||":
			return nil, c.whole.mistake("a filter has no OR; list alternatives with commas, as in agent:critic,planner")
		case "not":
			return nil, c.whole.mistake("a filter has no NOT; put - before a term, as in -kind:tool")
		}
		t, err := compile(c, now)
		if err != nil {
			return nil, err
		}
		t.text, t.negated = c.whole.text, c.negated != (c.operator.text == "!=")
		if t.negated {
			t.unmatched = nil
		}
		filter = filter.And(&Filter{[]term{t}})
	}
	return filter, nil
}

// conjunction returns the ith clause in lower case if it is a bare word that
// leads to a term with a key. Among other words it is just part of a phrase.
func conjunction(clauses []clause, i int) string {
	c := clauses[i]
	if !c.isWord() || c.negated || c.values[0].quoted || i+1 == len(clauses) || clauses[i+1].isWord() {
		return ""
	}
	return strings.ToLower(c.whole.text)
}

var comparisons = []string{">=", "<=", "!=", "==", ">", "<", "="}

func (s *scanner) clause() (c clause, err error) {
	from := s.at
	if sign := s.accept("-", "!"); sign.text != "" {
		next, _ := utf8.DecodeRuneInString(s.rest())
		if c.negated = unicode.IsLetter(next) || strings.ContainsRune(`_"'“`, next); !c.negated {
			s.at = from
		}
	}
	if c.key, c.operator = s.keyAndOperator(); c.isWord() {
		word, err := s.word("")
		if err == nil && !word.quoted && slices.Contains(comparisons, word.text) {
			err = word.mistake("%s needs a key before it, as in cost>0.01", word.text)
		}
		c.whole, c.values = s.since(from), []token{word}
		return c, err
	}
	stops := ","
	if isOrdering(c.operator.text) {
		stops = "" // a comma there groups thousands
	}
	for more := true; more; more = s.accept(",").text != "" {
		value, err := s.word(stops)
		if err != nil {
			return c, err
		}
		if value.text == "" && !value.quoted {
			return c, value.mistake("a value is missing after %s; to search for text, put it in quotes", s.since(from).text)
		}
		c.values = append(c.values, value)
	}
	c.whole = s.since(from)
	return c, nil
}

// keyAndOperator takes the start of a term such as "cost >", or else nothing.
func (s *scanner) keyAndOperator() (key, operator token) {
	from := s.at
	key, err := s.word(":<>=!")
	if err == nil && isKey(key) && !strings.HasPrefix(s.rest(), "://") {
		colon := s.accept(":")
		if colon.text == "" {
			s.more()
		}
		switch operator = s.accept(comparisons...); {
		case operator.text != "":
			s.more()
			operator.text = strings.Replace(operator.text, "==", "=", 1)
			return key, operator
		case colon.text != "":
			return key, colon
		}
	}
	s.at = from
	return token{}, token{}
}

func isKey(t token) bool {
	first, _ := utf8.DecodeRuneInString(t.text)
	return t.quoted && t.text != "" ||
		(unicode.IsLetter(first) || first == '_' || first == '@') && strings.TrimFunc(t.text, isKeyRune) == ""
}

func isOrdering(operator string) bool { return strings.ContainsAny(operator, "<>") }

// compare applies an operator to an order: negative, zero or positive.
func compare(operator string, order int) bool {
	switch operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	}
	return order == 0
}
