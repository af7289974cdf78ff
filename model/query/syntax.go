package query

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SyntaxError points at a mistake in a filter, a rule or a list of keys.
type SyntaxError struct {
	Input      string
	From, To   int // the mistake, as byte offsets in Input
	Problem    string
	Suggestion string // what was probably meant in its place, if anything is close
}

// Message says what is wrong, in one line.
func (e *SyntaxError) Message() string {
	if e.Suggestion == "" {
		return e.Problem
	}
	return fmt.Sprintf("%s; did you mean %s?", e.Problem, e.Suggestion)
}

// Error is the message, the input, and a line of carets under the mistake.
func (e *SyntaxError) Error() string {
	input := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, e.Input)
	indent, width := utf8.RuneCountInString(e.Input[:e.From]), utf8.RuneCountInString(e.Input[e.From:e.To])
	return fmt.Sprintf("%s\n  %s\n  %s%s", e.Message(), input, strings.Repeat(" ", indent), strings.Repeat("^", max(width, 1)))
}

// Token is a piece of the input that knows where it came from.
type Token struct {
	input    string
	From, to int
	Text     string // without its quotes
	quoted   bool
}

func (t Token) Mistake(format string, args ...any) *SyntaxError {
	return &SyntaxError{Input: t.input, From: t.From, To: t.to, Problem: fmt.Sprintf(format, args...)}
}

// Unknown reports a word that is none of the choices, and offers the closest or else all.
func (t Token) Unknown(what string, choices []string) *SyntaxError {
	err := t.Mistake("%q is not %s", t.Text, what)
	if err.Suggestion = Closest(t.Text, choices); err.Suggestion == "" {
		err.Problem += "; use " + strings.Join(choices, ", ")
	}
	return err
}

// Closest returns the choice that word is a slip of the fingers away from, or "".
func Closest(word string, choices []string) (best string) {
	word = strings.ToLower(word)
	limit := min(len(word)/3, 2)
	for _, choice := range choices {
		if max(len(word)-len(choice), len(choice)-len(word)) > limit {
			continue
		}
		if d := editDistance(word, choice); d <= limit {
			best, limit = choice, d-1
		}
	}
	return best
}

// editDistance counts insertions, deletions, changes and swaps of neighbours.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}

// Scanner reads tokens from input[at:end].
type Scanner struct {
	input    string
	Pos, End int
}

func (s *Scanner) Rest() string { return s.input[s.Pos:s.End] }

func (s *Scanner) Since(from int) Token {
	return Token{input: s.input, From: from, to: s.Pos, Text: s.input[from:s.Pos]}
}

// More skips white space and reports whether anything is left.
func (s *Scanner) More() bool {
	s.While(unicode.IsSpace)
	return s.Pos < s.End
}

func (s *Scanner) While(takes func(rune) bool) Token {
	from := s.Pos
	s.Pos = s.End - len(strings.TrimLeftFunc(s.Rest(), takes))
	return s.Since(from)
}

// Accept takes the first of choices that comes next, or nothing.
func (s *Scanner) Accept(choices ...string) Token {
	from := s.Pos
	for _, choice := range choices {
		if strings.HasPrefix(s.Rest(), choice) {
			s.Pos += len(choice)
			break
		}
	}
	return s.Since(from)
}

// Word takes a quoted text, or else all up to white space or one of stops.
func (s *Scanner) Word(stops string) (Token, error) {
	from := s.Pos
	closer := ""
	switch s.Accept(`"`, "“", "'").Text {
	case `"`, "“":
		closer = `"”`
	case "'":
		closer = "'"
	}
	if closer != "" {
		if text, ok := s.upToQuote(closer); ok {
			return Token{s.input, from, s.Pos, text, true}, nil
		}
		if closer != "'" { // a lone one is an apostrophe
			return Token{}, s.Since(from).Mistake("this quote is never closed")
		}
		s.Pos = from
	}
	return s.While(func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(stops, r) }), nil
}

// upToQuote reads to a closing quote. A backslash escapes a quote or itself.
func (s *Scanner) upToQuote(closers string) (string, bool) {
	var text strings.Builder
	for s.Pos < s.End {
		r, size := utf8.DecodeRuneInString(s.Rest())
		s.Pos += size
		if strings.ContainsRune(closers, r) {
			return text.String(), true
		}
		piece := s.input[s.Pos-size : s.Pos]
		if r == '\\' {
			if escaped := s.Accept(`"`, "”", "'", `\`).Text; escaped != "" {
				piece = escaped
			}
		}
		text.WriteString(piece)
	}
	return "", false
}

// Quote writes a value so that a filter reads it back as it is.
func Quote(value string) string {
	if value != "" && !strings.ContainsFunc(value, func(r rune) bool { return !isKeyRune(r) }) {
		return value
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "”", `\”`).Replace(value) + `"`
}

func isKeyRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-/@", r)
}

// NewScanner returns a scanner at the start of text.
func NewScanner(text string) *Scanner { return &Scanner{input: text, End: len(text)} }

// NewToken returns a token that is a whole input.
func NewToken(text string) Token { return Token{input: text, to: len(text), Text: text} }
