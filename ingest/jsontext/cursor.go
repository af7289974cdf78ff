package jsontext

import (
	"bytes"
	"io"

	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// cursor steps over a stream of JSON by its brackets and quotes, and holds only one
// buffer of it. It does not check the syntax.
type cursor struct {
	source io.Reader
	err    error // of the latest read
	cutOff bool  // a byte was needed after the end of the source

	buffer       []byte
	bufferOffset int64 // in the source
	at           int   // in the buffer

	lines     int // the line breaks before buffer[countedTo]
	countedTo int
	key       []byte // the start of the latest key
}

func (c *cursor) offset() int64 { return c.bufferOffset + int64(c.at) }

// line returns the number of line breaks before the cursor.
func (c *cursor) line() int {
	c.lines += bytes.Count(c.buffer[c.countedTo:c.at], []byte{'\n'})
	c.countedTo = c.at
	return c.lines
}

// more makes a byte available at the cursor, and reports whether there is one.
func (c *cursor) more() bool { return c.at < len(c.buffer) || c.refill() }

func (c *cursor) refill() bool {
	for c.at == len(c.buffer) {
		if c.err != nil {
			c.cutOff = true
			return false
		}
		c.line() // counts the lines of the buffer before it is overwritten
		c.bufferOffset = c.offset()
		c.at = 0
		c.countedTo = 0
		var n int
		n, c.err = c.source.Read(c.buffer[:cap(c.buffer)])
		c.buffer = c.buffer[:n]
	}
	return true
}

// peek moves to the next character that is not a space and returns it, or 0 at the end.
func (c *cursor) peek() byte {
	for c.more() {
		c.at = skipSpace(c.buffer, c.at)
		if c.at < len(c.buffer) {
			return c.buffer[c.at]
		}
	}
	return 0
}

// nextItem moves to the next element or member, and reports whether there is one. If not,
// it moves past the closing bracket.
func (c *cursor) nextItem() bool {
	for {
		switch c.peek() {
		case 0:
			return false
		case ',':
			c.at++
		case ']', '}':
			c.at++
			return false
		default:
			return true
		}
	}
}

// maxKey is about how much of a key is kept. Every key that matters here is shorter.
const maxKey = 32

// readKey moves past a member's key and colon. The result is valid until the next call.
func (c *cursor) readKey() string {
	c.key = c.key[:0]
	if c.peek() == '"' {
		c.skipString(true)
	}
	if c.peek() == ':' {
		c.at++
	}
	return bytestring.View(c.key)
}

// skipString moves past the string at the cursor. If it is a key, its start goes to c.key.
func (c *cursor) skipString(isKey bool) {
	c.at++
	backslashes := 0 // those right before the cursor, which may span buffers
	for c.more() {
		text, _, foundQuote := bytes.Cut(c.buffer[c.at:], []byte{'"'})
		if isKey && len(c.key) < maxKey {
			c.key = append(c.key, text[:min(len(text), maxKey)]...)
		}
		c.at += len(text)
		beforeBackslashes := bytes.TrimRight(text, `\`)
		if len(beforeBackslashes) > 0 {
			backslashes = 0
		}
		backslashes += len(text) - len(beforeBackslashes)
		if !foundQuote {
			continue
		}
		c.at++
		if isEscaped := backslashes%2 == 1; !isEscaped {
			return
		}
		backslashes = 0
	}
}

var isStructural = [256]bool{'"': true, '{': true, '[': true, '}': true, ']': true, ',': true}

// nextStructural moves to the next quote, bracket or comma and returns it, or 0 at the end.
func (c *cursor) nextStructural() byte {
	for c.more() {
		for i, char := range c.buffer[c.at:] {
			if isStructural[char] {
				c.at += i
				return char
			}
		}
		c.at = len(c.buffer)
	}
	return 0
}

// skipValue moves past one value.
func (c *cursor) skipValue() {
	for depth := 0; ; {
		switch char := c.nextStructural(); {
		case char == 0:
			return
		case char == '"':
			c.skipString(false)
		case char == '{' || char == '[':
			c.at++
			depth++
		case depth == 0:
			return // the comma or bracket ends a number, or a word such as null
		case char == ',':
			c.at++
		default:
			c.at++
			depth--
		}
		if depth == 0 {
			return
		}
	}
}
