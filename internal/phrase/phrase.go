// Package phrase finds what a user typed or pasted in recorded text.
package phrase

import (
	"bytes"
	"math"
	"strings"
)

// Phrase is text to search for. Both it and the texts that are searched are normalised,
// so that it is found however it was copied: in any case, wrapped anywhere, with curly
// quotes or without Markdown's stars.
type Phrase struct {
	text   string // as it was given
	normal []byte
	clue   *clue // nil if it has no letter to go by
}

// New prepares to search for a text.
func New(text string) *Phrase {
	normal, _ := appendNormal(nil, text, math.MaxInt, asWritten)
	normal = bytes.TrimSpace(normal)
	return &Phrase{text: text, normal: normal, clue: clueOf(normal)}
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
	return p.placeIn(text) >= 0
}

// passageReach is how many bytes on each side of a phrase are enough for its usual escapes.
const passageReach = 256

// Passage returns a part of a text that probably has the phrase, or "" if there is none or the
// phrase has no clue. It is cut at spaces, so never within an escape.
func (p *Phrase) Passage(text string) string {
	if p.clue == nil {
		return ""
	}
	at := p.placeIn(text)
	if at < 0 {
		return ""
	}
	reach := len(p.normal) + passageReach
	start := strings.LastIndexByte(text[:max(at-reach, 0)], ' ') + 1
	end := min(at+reach, len(text))
	restOfWord, _, _ := strings.Cut(text[end:], " ")
	return text[start : end+len(restOfWord)]
}

// placeIn returns where the clue stands in the first place at which a text has the phrase, or -1.
func (p *Phrase) placeIn(text string) int {
	for at := p.clue.next(text, 0, len(text)); at >= 0; at = p.clue.next(text, at+1, len(text)) {
		if p.isAround(text, at, asWritten) || p.isAround(text, at, unescaped) {
			return at
		}
	}
	return -1
}

// isAround reports whether a text has the phrase about a place where it has the clue. It
// looks further back until it has seen enough, since white space and escapes shrink.
func (p *Phrase) isAround(text string, at int, mode escapeMode) bool {
	// To start within a character or an escape spoils at most this many bytes.
	const spoilt = len(`\ud83d\ude00`)
	var buffer [128]byte
	for reach := len(p.clue.before) + 2*spoilt; ; reach *= 2 {
		start := max(at-reach, 0)
		unsure := min(start, 1) * spoilt
		before, _ := appendNormal(buffer[:0], text[start:at], math.MaxInt, mode)
		if start == 0 || len(before) >= unsure+len(p.clue.before) {
			around, _ := appendNormal(buffer[:0], text[start:], len(before)+len(p.normal), mode)
			return bytes.Contains(around[min(unsure, len(around)):], p.normal)
		}
	}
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
