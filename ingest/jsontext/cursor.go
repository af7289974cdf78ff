package jsontext

import (
	"bytes"
	"io"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// cursor steps over JSON by its brackets and quotes, a buffer at a time.
type cursor struct {
	source io.Reader
	err    error
	cutOff bool

	buffer   []byte
	at       int
	base     int64 // the offset of the buffer
	lines    int   // before buffer[counted]
	counted  int
	keyBytes []byte
}

func (c *cursor) offset() int64 { return c.base + int64(c.at) }

func (c *cursor) line() int {
	c.lines += bytes.Count(c.buffer[c.counted:c.at], []byte{'\n'})
	c.counted = c.at
	return c.lines
}

// more makes a byte available, and reports whether there is one.
func (c *cursor) more() bool { return c.at < len(c.buffer) || c.refill() }

func (c *cursor) refill() bool {
	for c.at == len(c.buffer) {
		if c.err != nil {
			c.cutOff = true
			return false
		}
		c.line()
		var n int
		n, c.err = c.source.Read(c.buffer[:cap(c.buffer)])
		c.base, c.buffer, c.at, c.counted = c.offset(), c.buffer[:n], 0, 0
	}
	return true
}

// peek returns the next character that is not a space, or 0 at the end.
func (c *cursor) peek() byte {
	for c.more() {
		if c.at = skipSpace(c.buffer, c.at); c.at < len(c.buffer) {
			return c.buffer[c.at]
		}
	}
	return 0
}

// nextItem moves to the next element or member, or else past the closing bracket.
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

// key reads a member's key and colon. It returns the key only if that is short.
func (c *cursor) key() string {
	c.keyBytes = c.keyBytes[:0]
	if c.peek() == '"' {
		c.skipString(&c.keyBytes)
	}
	if c.peek() == ':' {
		c.at++
	}
	return reader.View(c.keyBytes)
}

const maxKey = 32

func (c *cursor) skipString(keep *[]byte) {
	escaped := false
	for c.at++; c.more(); {
		rest := c.buffer[c.at:]
		length := bytes.IndexByte(rest, '"')
		if length >= 0 {
			rest = rest[:length]
		}
		if keep != nil && len(*keep) < maxKey {
			*keep = append(*keep, rest[:min(len(rest), maxKey)]...)
		}
		backslashes := 0
		for backslashes < len(rest) && rest[len(rest)-1-backslashes] == '\\' {
			backslashes++
		}
		escaped = backslashes%2 == 1 != (escaped && backslashes == len(rest))
		if c.at += len(rest); length < 0 {
			continue
		}
		if c.at++; !escaped {
			return
		}
		escaped = false
	}
}

var isStructural = [256]bool{'"': true, '{': true, '[': true, '}': true, ']': true, ',': true}

// skipValue moves past one value.
func (c *cursor) skipValue() {
	for depth := 0; c.more(); {
		rest, i := c.buffer[c.at:], 0
		for i < len(rest) && !isStructural[rest[i]] {
			i++
		}
		if c.at += i; i == len(rest) {
			continue
		}
		switch rest[i] {
		case '"':
			c.skipString(nil)
		case '{', '[':
			c.at, depth = c.at+1, depth+1
		default:
			if depth == 0 {
				return
			}
			if c.at++; rest[i] != ',' {
				depth--
			}
		}
		if depth == 0 {
			return
		}
	}
}
