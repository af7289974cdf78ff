// Package phrase finds what a user typed or pasted in recorded text.
package phrase

import (
	"bytes"
	"math"
	"strings"
	"unicode"
)

// Phrase is text to search for. Both it and the texts that are searched are normalised,
// so that it is found however it was copied: in any case, wrapped anywhere, with curly
// quotes or without Markdown's stars.
type Phrase struct {
	normal []byte
	// clue is a few bytes of normal, starting at its rarest letter. It may be nil.
	clue []byte
}

const (
	// rarestFirst leaves out i and k, because letters outside ASCII normalise to them too.
	rarestFirst  = "zqxjvbwygpfmhulcdrsnoate9876543210"
	shortestClue = 3
	longestClue  = 8
)

// New prepares to search for a text.
func New(text string) *Phrase {
	normal, _ := appendNormal(nil, text, math.MaxInt, asWritten)
	p := &Phrase{normal: bytes.TrimSpace(normal)}
	lastStart := max(len(p.normal)-shortestClue, 0)
	for _, letter := range []byte(rarestFirst) {
		if at := bytes.IndexByte(p.normal, letter); at >= 0 && at <= lastStart {
			p.clue = p.normal[at:min(at+longestClue, len(p.normal))]
			break
		}
	}
	return p
}

// IsEmpty reports whether nothing is left to search for.
func (p *Phrase) IsEmpty() bool { return len(p.normal) == 0 }

// In reports whether text holds the phrase, as it is written or with its JSON escapes undone.
func (p *Phrase) In(text string) bool {
	if len(text) < len(p.normal) || !p.mayBeIn(text) {
		return false
	}
	if p.search(text, asWritten) {
		return true
	}
	return strings.Contains(text, `\`) && p.search(text, unescaped)
}

// mayBeIn rules out most texts without normalising them whole, by looking for the clue
// only where its first letter stands. That is safe because no encoder writes an ASCII
// letter or digit as an escape.
func (p *Phrase) mayBeIn(text string) bool {
	if p.clue == nil {
		return true
	}
	lower := p.clue[0]
	upper := byte(unicode.ToUpper(rune(lower)))
	return p.hasClueAt(lower, text) || p.hasClueAt(upper, text)
}

func (p *Phrase) hasClueAt(letter byte, text string) bool {
	for {
		at := strings.IndexByte(text, letter)
		if at < 0 {
			return false
		}
		text = text[at:]
		if !p.secondLetterDiffers(text) && (p.startsWithClue(text, asWritten) || p.startsWithClue(text, unescaped)) {
			return true
		}
		text = text[1:]
	}
}

// secondLetterDiffers settles most places at once, as those in a long run of base64.
func (p *Phrase) secondLetterDiffers(text string) bool {
	if len(text) < 2 || len(p.clue) < 2 {
		return false
	}
	const lowerCaseBit = 'a' - 'A'
	letter := text[1] | lowerCaseBit
	return 'a' <= letter && letter <= 'z' && letter != p.clue[1]
}

// startsWithClue normalises text only for as long as it agrees with the clue.
func (p *Phrase) startsWithClue(text string, mode escapeMode) bool {
	const step = 2
	var buffer [2 * longestClue]byte
	normal := buffer[:0]
	for text != "" && len(normal) < len(p.clue) && bytes.HasPrefix(p.clue, normal) {
		normal, text = appendNormal(normal, text, len(normal)+step, mode)
	}
	return bytes.HasPrefix(normal, p.clue)
}

// search normalises text a chunk at a time, so that a value of megabytes needs no more
// memory than a short one.
func (p *Phrase) search(text string, mode escapeMode) bool {
	const chunk = 128
	var buffer [2 * chunk]byte
	normal := buffer[:0]
	for text != "" {
		normal, text = appendNormal(normal, text, len(normal)+chunk+len(p.normal), mode)
		if bytes.Contains(normal, p.normal) {
			return true
		}
		// The phrase may straddle two chunks, so keep the end of this one.
		tail := normal[max(len(normal)-len(p.normal), 0):]
		normal = append(normal[:0], tail...)
	}
	return false
}
