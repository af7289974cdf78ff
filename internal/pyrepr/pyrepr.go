// Package pyrepr turns what Python's repr and str make of lists, dicts and objects into
// JSON. Python's tracing libraries often record a value that way.
package pyrepr

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// ClassKey is the member of a JSON object that names the class it was written with.
const ClassKey = "__class__"

const maxDepth = 64

// ToJSON converts a list, a dict, an object such as Usage(tokens=3), or the bare fields of
// one, such as content='hi' id=3. A tuple or a set becomes a list. What has no JSON form,
// such as <Color.RED: 1> or date(2026, 1, 2), becomes a string as it was written.
//
// It reports false for any other text, and for text such as "[1]" or "Done(3)", which has
// neither a string nor a key and so may well be prose.
func ToJSON(text string) (string, bool) {
	c := converter{rest: strings.TrimSpace(text)}
	name := c.peekName()
	afterName := c.rest[len(name):]
	switch {
	case startsWith(c.rest, "[", "{"):
		c.value(0)
	case name == "":
		return "", false
	case startsWith(afterName, "(") && 'A' <= name[0] && name[0] <= 'Z':
		c.value(0) // a class, and not a line of code that calls a function
	case startsWith(afterName, "='", `="`, "=[", "={", "=None "):
		c.bareFields()
	default:
		return "", false
	}
	if c.failed || c.rest != "" || !c.structured || c.out[0] == '"' {
		return "", false
	}
	return string(c.out), true
}

func startsWith(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

type converter struct {
	rest       string // what is yet to be read
	out        []byte
	failed     bool
	structured bool // a string or a key has been read
}

// require fails the conversion unless a condition holds.
func (c *converter) require(holds bool) { c.failed = c.failed || !holds }

func (c *converter) skipSpace() { c.rest = strings.TrimLeft(c.rest, " \n") }

// take skips white space and then a prefix, and reports whether that was there.
func (c *converter) take(prefix string) (found bool) {
	c.skipSpace()
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

// peekName returns the name or number that comes next, without taking it.
func (c *converter) peekName() string {
	const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-+"
	return c.rest[:len(c.rest)-len(strings.TrimLeft(c.rest, nameCharacters))]
}

func (c *converter) value(depth int) {
	switch {
	case depth >= maxDepth:
		c.failed = true
	case c.take("["):
		c.list("]", depth)
	case c.take("("):
		c.list(")", depth)
	case c.take("{"):
		c.dictOrSet(depth)
	case c.take("'"), c.take("b'"):
		c.quoted('\'')
	case c.take(`"`), c.take(`b"`):
		c.quoted('"')
	case c.take("<"): // an enum, or an object with no repr of its own
		text, rest, closed := strings.Cut(c.rest, ">")
		c.rest = rest
		c.require(closed)
		c.out = jsontree.AppendQuoted(c.out, "<"+text+">")
	default:
		c.named(depth)
	}
}

// each calls item for everything up to a closing bracket, and writes a comma after each.
func (c *converter) each(closing string, item func()) {
	for !c.failed && !c.take(closing) {
		item()
		c.out = append(c.out, ',')
		c.require(c.take(",") || strings.HasPrefix(c.rest, closing))
	}
}

func (c *converter) list(closing string, depth int) {
	c.out = append(c.out, '[')
	c.each(closing, func() { c.value(depth + 1) })
	c.out = jsontree.Close(c.out, ']')
}

func (c *converter) dictOrSet(depth int) {
	opening := len(c.out)
	c.out = append(c.out, '{')
	keys := 0
	items := 0
	c.each("}", func() {
		items++
		start := len(c.out)
		c.value(depth + 1)
		if c.failed || !c.take(":") {
			return
		}
		keys++
		c.structured = true
		if c.out[start] != '"' {
			c.out = jsontree.AppendQuoted(c.out[:start], string(c.out[start:]))
		}
		c.out = append(c.out, ':')
		c.value(depth + 1)
	})
	if keys == items {
		c.out = jsontree.Close(c.out, '}')
		return
	}
	c.require(keys == 0)
	c.out[opening] = '['
	c.out = jsontree.Close(c.out, ']')
}

// named reads a number, a constant or an object.
func (c *converter) named(depth int) {
	source := c.rest
	name := c.peekName()
	c.rest = c.rest[len(name):]
	if name == "" || !strings.HasPrefix(c.rest, "(") {
		c.constant(name)
		return
	}
	c.rest = c.rest[1:]
	start := len(c.out)
	c.out = append(c.out, '{')
	allNamed := true
	c.each(")", func() {
		allNamed = c.fieldName() && allNamed
		c.value(depth + 1)
	})
	if !allNamed {
		c.out = jsontree.AppendQuoted(c.out[:start], source[:len(source)-len(c.rest)])
		return
	}
	c.out = jsontree.AppendKey(c.out, ClassKey)
	c.out = jsontree.AppendQuoted(c.out, name)
	c.out = append(c.out, '}')
}

func (c *converter) constant(name string) {
	switch name {
	case "None":
		c.out = append(c.out, "null"...)
	case "True", "False":
		c.out = append(c.out, strings.ToLower(name)...)
	case "nan", "inf", "-inf":
		c.out = jsontree.AppendQuoted(c.out, name)
	default:
		_, err := strconv.ParseFloat(name, 64)
		c.require(err == nil && json.Valid([]byte(name)))
		c.out = append(c.out, name...)
	}
}

// fieldName reads "name=" as a key, and reports whether that came next.
func (c *converter) fieldName() bool {
	c.skipSpace()
	name := c.peekName()
	if name == "" || !strings.HasPrefix(c.rest[len(name):], "=") {
		return false
	}
	c.rest = c.rest[len(name)+1:]
	c.out = jsontree.AppendKey(c.out, name)
	c.structured = true
	return true
}

// bareFields reads name=value pairs to the end of the text, as Pydantic's str writes them.
func (c *converter) bareFields() {
	c.out = append(c.out, '{')
	for !c.failed && c.rest != "" {
		c.require(c.fieldName())
		c.value(1)
		c.out = append(c.out, ',')
		c.take(",")
	}
	c.out = jsontree.Close(c.out, '}')
}

// quoted reads the rest of a string. Python writes its escapes as Go does, but that
// \xe9 is a character and not a byte.
func (c *converter) quoted(quote byte) {
	var text strings.Builder
	for c.rest != "" && c.rest[0] != quote {
		character, _, rest, err := strconv.UnquoteChar(c.rest, quote)
		if err != nil {
			character = '\\' // an unknown escape stays as written
			rest = c.rest[1:]
		}
		text.WriteRune(character)
		c.rest = rest
	}
	c.require(c.take(string(quote)))
	c.structured = true
	c.out = jsontree.AppendQuoted(c.out, text.String())
}
