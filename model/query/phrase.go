package query

import (
	"bytes"
	"math"
	"strings"
	"unicode"
)

// phrase is text to search for. Both it and the texts that are searched are normalised,
// so that it is found however it was copied: in any case, wrapped anywhere, with curly
// quotes or without Markdown's stars.
type phrase struct {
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

func newPhrase(text string) *phrase {
	normal, _ := appendNormal(nil, text, math.MaxInt, asWritten)
	p := &phrase{normal: bytes.TrimSpace(normal)}
	lastStart := max(len(p.normal)-shortestClue, 0)
	for _, letter := range []byte(rarestFirst) {
		if at := bytes.IndexByte(p.normal, letter); at >= 0 && at <= lastStart {
			p.clue = p.normal[at:min(at+longestClue, len(p.normal))]
			break
		}
	}
	return p
}

func (p *phrase) isEmpty() bool { return len(p.normal) == 0 }

// in reports whether text holds the phrase, as it is written or with its JSON escapes undone.
func (p *phrase) in(text string) bool {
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
func (p *phrase) mayBeIn(text string) bool {
	if p.clue == nil {
		return true
	}
	lower := p.clue[0]
	upper := byte(unicode.ToUpper(rune(lower)))
	return p.hasClueAt(lower, text) || p.hasClueAt(upper, text)
}

func (p *phrase) hasClueAt(letter byte, text string) bool {
	for {
		at := strings.IndexByte(text, letter)
		if at < 0 {
			return false
		}
		if p.startsWithClue(text[at:], asWritten) || p.startsWithClue(text[at:], unescaped) {
			return true
		}
		text = text[at+1:]
	}
}

// startsWithClue normalises text only for as long as it agrees with the clue.
func (p *phrase) startsWithClue(text string, mode escapeMode) bool {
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
func (p *phrase) search(text string, mode escapeMode) bool {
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
