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

// token is a piece of the input that knows where it came from.
type token struct {
	input    string
	from, to int
	text     string // without its quotes
	quoted   bool
}

func (t token) mistake(format string, args ...any) *SyntaxError {
	return &SyntaxError{Input: t.input, From: t.from, To: t.to, Problem: fmt.Sprintf(format, args...)}
}

// unknown reports a word that is none of the choices, and offers the closest or else all.
func (t token) unknown(what string, choices []string) *SyntaxError {
	err := t.mistake("%q is not %s", t.text, what)
	if err.Suggestion = Closest(t.text, choices); err.Suggestion == "" {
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

// scanner reads tokens from input[at:end].
type scanner struct {
	input   string
	at, end int
}

func (s *scanner) rest() string { return s.input[s.at:s.end] }

func (s *scanner) since(from int) token {
	return token{input: s.input, from: from, to: s.at, text: s.input[from:s.at]}
}

// more skips white space and reports whether anything is left.
func (s *scanner) more() bool {
	s.while(unicode.IsSpace)
	return s.at < s.end
}

func (s *scanner) while(takes func(rune) bool) token {
	from := s.at
	s.at = s.end - len(strings.TrimLeftFunc(s.rest(), takes))
	return s.since(from)
}

// accept takes the first of choices that comes next, or nothing.
func (s *scanner) accept(choices ...string) token {
	from := s.at
	for _, choice := range choices {
		if strings.HasPrefix(s.rest(), choice) {
			s.at += len(choice)
			break
		}
	}
	return s.since(from)
}

// word takes a quoted text, or else all up to white space or one of stops.
func (s *scanner) word(stops string) (token, error) {
	from := s.at
	closer := ""
	switch s.accept(`"`, "“", "'").text {
	case `"`, "“":
		closer = `"”`
	case "'":
		closer = "'"
	}
	if closer != "" {
		if text, ok := s.upToQuote(closer); ok {
			return token{s.input, from, s.at, text, true}, nil
		}
		if closer != "'" { // a lone one is an apostrophe
			return token{}, s.since(from).mistake("this quote is never closed")
		}
		s.at = from
	}
	return s.while(func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(stops, r) }), nil
}

// upToQuote reads to a closing quote. A backslash escapes a quote or itself.
func (s *scanner) upToQuote(closers string) (string, bool) {
	var text strings.Builder
	for s.at < s.end {
		r, size := utf8.DecodeRuneInString(s.rest())
		s.at += size
		if strings.ContainsRune(closers, r) {
			return text.String(), true
		}
		piece := s.input[s.at-size : s.at]
		if r == '\\' {
			if escaped := s.accept(`"`, "”", "'", `\`).text; escaped != "" {
				piece = escaped
			}
		}
		text.WriteString(piece)
	}
	return "", false
}

// quote writes a value so that a filter reads it back as it is.
func quote(value string) string {
	if value != "" && !strings.ContainsFunc(value, func(r rune) bool { return !isKeyRune(r) }) {
		return value
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "”", `\”`).Replace(value) + `"`
}

func isKeyRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-/@", r)
}
