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
	whole, key, operator Token
	values               []Token
	negated              bool
}

func (c clause) isWord() bool { return c.operator.Text == "" }

// ParseFilter reads a filter. Times in it are in now's zone, and count back from
// now. An empty text gives a nil Filter. An error is a *SyntaxError.
func ParseFilter(text string, now time.Time) (*Filter, error) {
	return ScanFilter(&Scanner{input: text, End: len(text)}, now)
}

func ScanFilter(s *Scanner, now time.Time) (*Filter, error) {
	var clauses []clause
	for s.More() {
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
			return nil, c.whole.Mistake("a filter has no OR; list alternatives with commas, as in agent:critic,planner")
		case "not":
			return nil, c.whole.Mistake("a filter has no NOT; put - before a term, as in -kind:tool")
		}
		t, err := compile(c, now)
		if err != nil {
			return nil, err
		}
		t.text, t.negated = c.whole.Text, c.negated != (c.operator.Text == "!=")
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
	return strings.ToLower(c.whole.Text)
}

var Comparisons = []string{">=", "<=", "!=", "==", ">", "<", "="}

func (s *Scanner) clause() (c clause, err error) {
	from := s.Pos
	if sign := s.Accept("-", "!"); sign.Text != "" {
		next, _ := utf8.DecodeRuneInString(s.Rest())
		if c.negated = unicode.IsLetter(next) || strings.ContainsRune(`_"'“`, next); !c.negated {
			s.Pos = from
		}
	}
	if c.key, c.operator = s.keyAndOperator(); c.isWord() {
		word, err := s.Word("")
		if err == nil && !word.quoted && slices.Contains(Comparisons, word.Text) {
			err = word.Mistake("%s needs a key before it, as in cost>0.01", word.Text)
		}
		c.whole, c.values = s.Since(from), []Token{word}
		return c, err
	}
	stops := ","
	if IsOrdering(c.operator.Text) {
		stops = "" // a comma there groups thousands
	}
	for more := true; more; more = s.Accept(",").Text != "" {
		value, err := s.Word(stops)
		if err != nil {
			return c, err
		}
		if value.Text == "" && !value.quoted {
			return c, value.Mistake("a value is missing after %s; to search for text, put it in quotes", s.Since(from).Text)
		}
		c.values = append(c.values, value)
	}
	c.whole = s.Since(from)
	return c, nil
}

// keyAndOperator takes the start of a term such as "cost >", or else nothing.
func (s *Scanner) keyAndOperator() (key, operator Token) {
	from := s.Pos
	key, err := s.Word(":<>=!")
	if err == nil && isKey(key) && !strings.HasPrefix(s.Rest(), "://") {
		colon := s.Accept(":")
		if colon.Text == "" {
			s.More()
		}
		switch operator = s.Accept(Comparisons...); {
		case operator.Text != "":
			s.More()
			operator.Text = strings.Replace(operator.Text, "==", "=", 1)
			return key, operator
		case colon.Text != "":
			return key, colon
		}
	}
	s.Pos = from
	return Token{}, Token{}
}

func isKey(t Token) bool {
	first, _ := utf8.DecodeRuneInString(t.Text)
	return t.quoted && t.Text != "" ||
		(unicode.IsLetter(first) || first == '_' || first == '@') && strings.TrimFunc(t.Text, isKeyRune) == ""
}

func IsOrdering(operator string) bool { return strings.ContainsAny(operator, "<>") }

// Satisfies applies an operator to an order: negative, zero or positive.
func Satisfies(operator string, order int) bool {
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

// asksForPresence reports whether the clause is like key:* or key="".
func (c clause) asksForPresence() bool {
	value := c.values[0].Text
	return !IsOrdering(c.operator.Text) && len(c.values) == 1 && (value == "*" || value == "")
}
