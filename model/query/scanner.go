package query

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Token is a piece of an input that remembers where it stood, so that an error can
// point at it. A Scanner returns an empty token where it finds nothing to take.
type Token struct {
	Text   string // without its quotes
	From   int    // the byte offset of its start
	to     int
	input  string
	quoted bool
}

// NewToken returns a token that is a whole input.
func NewToken(text string) Token { return Token{Text: text, to: len(text), input: text} }

// Scanner reads the tokens of a filter, a rule or a list of keys.
type Scanner struct {
	// Pos and End are the byte offsets of what is left to read. A parser may set Pos
	// back to read something again, or lower End to leave the last part unread.
	Pos, End int
	input    string
}

// NewScanner returns a scanner at the start of text.
func NewScanner(text string) *Scanner { return &Scanner{input: text, End: len(text)} }

// Rest returns what is left to read.
func (s *Scanner) Rest() string { return s.input[s.Pos:s.End] }

// Since returns all that was read from an earlier position on, as one token.
func (s *Scanner) Since(from int) Token {
	return Token{Text: s.input[from:s.Pos], From: from, to: s.Pos, input: s.input}
}

// Here returns an empty token at the position, to point at where something is missing.
func (s *Scanner) Here() Token { return s.Since(s.Pos) }

// SkipSpace moves past any white space.
func (s *Scanner) SkipSpace() { s.While(unicode.IsSpace) }

// More skips white space and reports whether anything is left.
func (s *Scanner) More() bool {
	s.SkipSpace()
	return s.Pos < s.End
}

// While takes characters for as long as they pass a test.
func (s *Scanner) While(takes func(rune) bool) Token {
	from := s.Pos
	s.Pos = s.End - len(strings.TrimLeftFunc(s.Rest(), takes))
	return s.Since(from)
}

// Accept takes the first of choices that comes next.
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

// Skip takes text if it comes next, and reports whether it did.
func (s *Scanner) Skip(text string) bool { return s.Accept(text).Text != "" }

// Comparison takes an operator such as <= or =.
func (s *Scanner) Comparison() Token { return s.Accept(comparisons...) }

// Word takes a quoted text, or else everything up to white space or one of the
// characters in stops.
func (s *Scanner) Word(stops string) (Token, error) {
	from := s.Pos
	switch s.Accept(`"`, "“", "'").Text {
	case `"`, "“":
		word, closed := s.quotedSince(from, `"”`)
		if !closed {
			return Token{}, s.Since(from).Mistake("this quote is never closed")
		}
		return word, nil
	case "'":
		if word, closed := s.quotedSince(from, "'"); closed {
			return word, nil
		}
		s.Pos = from // a lone single quote is an apostrophe
	}
	return s.While(func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(stops, r) }), nil
}

// quotedSince reads on to one of the closing quotes, and returns the token that opened
// at from. A backslash escapes a quote or another backslash.
func (s *Scanner) quotedSince(from int, closers string) (word Token, closed bool) {
	var text strings.Builder
	for s.Pos < s.End {
		r, size := utf8.DecodeRuneInString(s.Rest())
		piece := s.Rest()[:size]
		s.Pos += size
		if strings.ContainsRune(closers, r) {
			word = s.Since(from)
			word.Text = text.String()
			word.quoted = true
			return word, true
		}
		if r == '\\' {
			if escaped := s.Accept(`"`, "”", "'", `\`).Text; escaped != "" {
				piece = escaped
			}
		}
		text.WriteString(piece)
	}
	return Token{}, false
}

// Quote writes a value so that Scanner.Word reads it back as it is.
func Quote(value string) string {
	if value != "" && strings.TrimFunc(value, isKeyRune) == "" {
		return value
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "”", `\”`).Replace(value) + `"`
}

func isKeyRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-/@", r)
}
