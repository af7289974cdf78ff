// Package phrase finds what a user typed or pasted in recorded text.
package phrase

import (
	"bytes"
	"iter"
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
	clue   []byte
	clueAt int // its offset in normal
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
			p.clueAt = at
			break
		}
	}
	return p
}

// IsEmpty reports whether nothing is left to search for.
func (p *Phrase) IsEmpty() bool { return len(p.normal) == 0 }

// In reports whether text holds the phrase, as it is written or with its JSON escapes undone.
func (p *Phrase) In(text string) bool {
	if len(text) < len(p.normal) {
		return false
	}
	if p.clue == nil {
		return p.search(text, asWritten) || strings.Contains(text, `\`) && p.search(text, unescaped)
	}
	for at := range p.cluePlaces(text) {
		if p.isAround(text, at, asWritten) || p.isAround(text, at, unescaped) {
			return true
		}
	}
	return false
}

// mayBeIn is false only of a text that lacks the phrase.
func (p *Phrase) mayBeIn(text string) bool {
	if p.clue == nil {
		return true
	}
	for range p.cluePlaces(text) {
		return true
	}
	return false
}

// cluePlaces yields each place where a text has the clue, in no fixed order. It normalises
// the text only where the clue's first letter stands. That is safe because no encoder
// writes an ASCII letter or digit as an escape.
func (p *Phrase) cluePlaces(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, letter := range [...]byte{p.clue[0], byte(unicode.ToUpper(rune(p.clue[0])))} {
			for at := p.nextClue(text, 0, letter); at >= 0; at = p.nextClue(text, at+1, letter) {
				if !yield(at) {
					return
				}
			}
		}
	}
}

// nextClue returns the first place, from one on, where the clue begins with this very letter, or -1.
func (p *Phrase) nextClue(text string, from int, letter byte) int {
	for {
		offset := strings.IndexByte(text[from:], letter)
		if offset < 0 {
			return -1
		}
		rest := text[from+offset:]
		if !p.firstWordDiffers(rest) && (p.startsWithClue(rest, asWritten) || p.startsWithClue(rest, unescaped)) {
			return from + offset
		}
		from += offset + 1
	}
}

// isAround reports whether a text has the phrase about a place where it has the clue. It
// looks further back until it has seen enough, since white space and escapes shrink.
func (p *Phrase) isAround(text string, at int, mode escapeMode) bool {
	// To start within a character or an escape spoils at most this many bytes.
	const spoilt = len(`\ud83d\ude00`)
	var buffer [128]byte
	for reach := p.clueAt + 2*spoilt; ; reach *= 2 {
		start := max(at-reach, 0)
		unsure := min(start, 1) * spoilt
		before, _ := appendNormal(buffer[:0], text[start:at], math.MaxInt, mode)
		if start == 0 || len(before) >= unsure+p.clueAt {
			around, _ := appendNormal(buffer[:0], text[start:], len(before)+len(p.normal), mode)
			return bytes.Contains(around[min(unsure, len(around)):], p.normal)
		}
	}
}

// firstWordDiffers settles most places without normalising them. The text begins with the
// clue's first letter.
func (p *Phrase) firstWordDiffers(text string) bool {
	const lowerCaseBit = 'a' - 'A'
	for i := 1; i < min(len(text), len(p.clue)); i++ {
		letter := text[i] | lowerCaseBit
		if letter < 'a' || letter > 'z' {
			return text[i] == ' ' && p.clue[i] != ' '
		}
		if letter != p.clue[i] {
			return true
		}
	}
	return false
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
