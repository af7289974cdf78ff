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

// Error returns the message, the input, and a line of carets under the mistake.
func (e *SyntaxError) Error() string {
	input := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, e.Input)
	indent := strings.Repeat(" ", utf8.RuneCountInString(e.Input[:e.From]))
	carets := strings.Repeat("^", max(utf8.RuneCountInString(e.Input[e.From:e.To]), 1))
	return fmt.Sprintf("%s\n  %s\n  %s%s", e.Message(), input, indent, carets)
}

// Mistake returns an error that points at the token.
func (t Token) Mistake(format string, args ...any) *SyntaxError {
	return &SyntaxError{Input: t.input, From: t.From, To: t.to, Problem: fmt.Sprintf(format, args...)}
}

// Unknown returns the error for a token that is none of the choices. It suggests the
// closest choice, or else lists them all.
func (t Token) Unknown(what string, choices []string) *SyntaxError {
	err := t.Mistake("%q is not %s", t.Text, what)
	err.Suggestion = Closest(t.Text, choices)
	if err.Suggestion == "" {
		err.Problem += "; use " + strings.Join(choices, ", ")
	}
	return err
}

// Closest returns the choice that word is probably a mistyping of, or "".
func Closest(word string, choices []string) string {
	const (
		lettersPerEdit = 3
		mostEdits      = 2
	)
	word = strings.ToLower(word)
	limit := min(len(word)/lettersPerEdit, mostEdits)
	best := ""
	for _, choice := range choices {
		lengthGap := max(len(word)-len(choice), len(choice)-len(word))
		if lengthGap > limit {
			continue
		}
		if distance := editDistance(word, choice); distance <= limit {
			best = choice
			limit = distance - 1
		}
	}
	return best
}

// editDistance counts the insertions, deletions, changes and swaps of neighbours that
// turn a into b.
func editDistance(a, b string) int {
	d := make([][]int, len(a)+1) // d[i][j] is the distance from a[:i] to b[:j]
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			swapped := i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case swapped:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
