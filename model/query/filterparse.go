package query

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// ParseFilter reads a filter. Times in it are in now's zone, and count back from
// now. An empty text gives a nil Filter. An error is a *SyntaxError.
func ParseFilter(text string, now time.Time) (*Filter, error) {
	return ScanFilter(NewScanner(text), now)
}

// ScanFilter is ParseFilter for all that a scanner has left.
func ScanFilter(s *Scanner, now time.Time) (*Filter, error) {
	var clauses []clause
	for s.More() {
		c, err := scanClause(s)
		if err != nil {
			return nil, err
		}
		clauses = append(clauses, c)
	}
	var filter *Filter
	for i, c := range clauses {
		switch conjunctionAt(clauses, i) {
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
		t.text = c.whole.Text
		t.negated = c.negated != (c.operator() == "!=")
		if t.negated {
			t.ifNoMatch = nil
		}
		filter = filter.And(filterOf(t))
	}
	return filter, nil
}

// clause is one term as it was typed, such as -agent:critic,planner.
type clause struct {
	whole   Token
	negated bool
	key     Token
	sign    Token   // the operator; empty for a bare word or phrase
	values  []Token // at least one
}

func (c clause) operator() Operator { return Operator(c.sign.Text) }

func (c clause) isWord() bool { return c.sign.Text == "" }

// asksForPresence reports whether the clause is key:* or key="", which ask only
// whether a span has a value.
func (c clause) asksForPresence() bool {
	if c.operator().IsOrdering() || len(c.values) > 1 {
		return false
	}
	return c.values[0].Text == "*" || c.values[0].Text == ""
}

// conjunctionAt returns the ith clause in lower case if it could be a word such as
// "and": a plain word just before a term with a key. Before another word, "and" is
// only something to search for.
func conjunctionAt(clauses []clause, i int) string {
	c := clauses[i]
	isPlainWord := c.isWord() && !c.negated && !c.values[0].quoted
	beforeKey := i+1 < len(clauses) && !clauses[i+1].isWord()
	if isPlainWord && beforeKey {
		return strings.ToLower(c.whole.Text)
	}
	return ""
}

func scanClause(s *Scanner) (clause, error) {
	from := s.Pos
	c := clause{negated: scanNegation(s)}
	c.key, c.sign = scanKeyAndOperator(s)
	var err error
	if c.isWord() {
		c.values, err = scanBareWord(s)
	} else {
		c.values, err = scanValues(s, c.operator(), from)
	}
	c.whole = s.Since(from)
	return c, err
}

// scanNegation takes a - or ! that stands before a name or a quote. Before anything
// else, as in -5, the sign is part of a word.
func scanNegation(s *Scanner) bool {
	from := s.Pos
	if s.Accept("-", "!").Text == "" {
		return false
	}
	next, _ := utf8.DecodeRuneInString(s.Rest())
	if unicode.IsLetter(next) || strings.ContainsRune(`_"'“`, next) {
		return true
	}
	s.Pos = from
	return false
}

// scanKeyAndOperator takes the start of a term, such as "cost >" or "agent:". If there
// is none, it takes nothing and returns empty tokens.
func scanKeyAndOperator(s *Scanner) (key, sign Token) {
	from := s.Pos
	key, err := s.Word(":<>=!")
	isURL := strings.HasPrefix(s.Rest(), "://")
	if err == nil && isKey(key) && !isURL {
		sign = scanOperator(s)
	}
	if sign.Text == "" {
		s.Pos = from
		return Token{}, Token{}
	}
	return key, sign
}

// scanOperator takes a colon, a comparison, or both as in cost:>1. Only a comparison
// may have white space around it.
func scanOperator(s *Scanner) Token {
	colon := s.Accept(":")
	if colon.Text == "" {
		s.SkipSpace()
	}
	comparison := s.Comparison()
	if comparison.Text == "" {
		return colon
	}
	s.SkipSpace()
	if comparison.Text == "==" {
		comparison.Text = "="
	}
	return comparison
}

func isKey(t Token) bool {
	if t.quoted {
		return t.Text != ""
	}
	first, _ := utf8.DecodeRuneInString(t.Text)
	startsName := unicode.IsLetter(first) || first == '_' || first == '@'
	return startsName && strings.TrimFunc(t.Text, isKeyRune) == ""
}

func scanBareWord(s *Scanner) ([]Token, error) {
	word, err := s.Word("")
	if err != nil {
		return nil, err
	}
	if !word.quoted && slices.Contains(comparisons, word.Text) {
		return nil, word.Mistake("%s needs a key before it, as in cost>0.01", word.Text)
	}
	return []Token{word}, nil
}

// scanValues takes the values of the clause that began at clauseStart.
func scanValues(s *Scanner, operator Operator, clauseStart int) ([]Token, error) {
	stops := ","
	if operator.IsOrdering() {
		stops = "" // in a limit, a comma groups thousands
	}
	var values []Token
	for {
		value, err := s.Word(stops)
		if err != nil {
			return nil, err
		}
		if value.Text == "" && !value.quoted {
			return nil, value.Mistake("a value is missing after %s; to search for text, put it in quotes", s.Since(clauseStart).Text)
		}
		values = append(values, value)
		if !s.Skip(",") {
			return values, nil
		}
	}
}
