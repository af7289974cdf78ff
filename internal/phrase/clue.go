package phrase

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// clue is a few bytes of a normalised phrase, starting at its rarest letter. A text is
// normalised only where that letter stands.
type clue struct {
	text   []byte
	before []byte // the part of the phrase before it
	// spellings are the ways in which a text may begin to write the letter.
	spellings []string
	// commonness ranks the letter. The lower it is, the fewer places must be looked at.
	commonness int
}

const (
	// rarestFirst leaves out i and k, because letters outside ASCII normalise to them too.
	rarestFirst  = "zqxjvbwygpfmhulcdrsnoate9876543210"
	shortestClue = 3
	longestClue  = 8
)

// clueOf returns nil for a phrase that has no letter or digit to go by.
func clueOf(normal []byte) *clue {
	newClue := func(at, commonness int, spellings ...string) *clue {
		text := normal[at:min(at+longestClue, len(normal))]
		return &clue{text: text, before: normal[:at], spellings: spellings, commonness: commonness}
	}
	lastStart := max(len(normal)-shortestClue, 0)
	for rank, letter := range rarestFirst {
		if at := bytes.IndexRune(normal, letter); at >= 0 && at <= lastStart {
			return newClue(at, rank, casesOf(letter)...) // no encoder writes these as escapes
		}
	}
	isWideLetter := func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }
	if at := bytes.IndexFunc(normal, isWideLetter); at >= 0 {
		letter, _ := utf8.DecodeRune(normal[at:])
		return newClue(at, len(rarestFirst), append(casesOf(letter), `\u`)...)
	}
	return nil
}

// casesOf lists the letters that normalise to one.
func casesOf(letter rune) []string {
	cases := []string{string(letter)}
	for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
		if unicode.ToLower(other) == letter {
			cases = append(cases, string(other))
		}
	}
	return cases
}

// next returns the first place in [from, to) where a text may have the phrase about its clue, or -1.
func (c *clue) next(text string, from, to int) int {
	// Each spelling takes a pass. Strides keep one from going far beyond what another would find.
	const stride = 4 << 10
	for ; from < to; from += stride {
		end := min(from+stride, to)
		first := end
		for _, spelling := range c.spellings {
			first = c.nextSpelled(spelling, text, from, first)
		}
		if first < end {
			return first
		}
	}
	return -1
}

// nextSpelled is next for one spelling, but returns to if there is no such place.
func (c *clue) nextSpelled(spelling, text string, from, to int) int {
	searched := text[:min(to+len(spelling)-1, len(text))]
	for {
		offset := strings.Index(searched[from:], spelling)
		if offset < 0 {
			return to
		}
		at := from + offset
		differs := c.firstWordDiffers(text[at:]) || c.differsBefore(text[:at])
		if !differs && (c.begins(text[at:], asWritten) || c.begins(text[at:], unescaped)) {
			return at
		}
		from = at + 1
	}
}

// firstWordDiffers settles most places without normalising them. The text begins with the
// clue's letter.
func (c *clue) firstWordDiffers(text string) bool {
	const lowerCaseBit = 'a' - 'A'
	if c.text[0] >= utf8.RuneSelf {
		return false
	}
	for i := 1; i < min(len(text), len(c.text)); i++ {
		letter := text[i] | lowerCaseBit
		if letter < 'a' || letter > 'z' {
			return text[i] == ' ' && c.text[i] != ' '
		}
		if letter != c.text[i] {
			return true
		}
	}
	return false
}

// differsBefore settles most of the other places, by the text that leads up to the clue. It
// goes back only over bytes that normalising leaves as they are.
func (c *clue) differsBefore(text string) bool {
	for i := 1; i <= min(len(text), len(c.before)); i++ {
		at := len(text) - i
		isSpace := text[at] == ' ' && (i == 1 || text[at+1] != ' ')
		if !isSpace && !isNormalByte(text[at]) {
			return false
		}
		if text[at] != c.before[len(c.before)-i] {
			mayBeEscape := strings.Contains(text[max(at-codeUnitSize, 0):at], `\`)
			return !mayBeEscape
		}
	}
	return false
}

// begins reports whether a text begins with the clue. It normalises the text only for as long
// as they agree.
func (c *clue) begins(text string, mode escapeMode) bool {
	const step = 2
	var buffer [2 * longestClue]byte
	normal := buffer[:0]
	for text != "" && len(normal) < len(c.text) && bytes.HasPrefix(c.text, normal) {
		normal, text = appendNormal(normal, text, len(normal)+step, mode)
	}
	return bytes.HasPrefix(normal, c.text)
}
