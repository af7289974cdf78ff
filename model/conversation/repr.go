package conversation

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// parseRepr reads what Python's repr and str make of lists, dicts and objects:
// [{'a': None}], HumanMessage(content='hi') and content='hi' id=3. It returns nil for
// any other text.
func parseRepr(text string, depth int) *value {
	r := &reprReader{rest: text}
	var v *value
	switch name := r.peekName(); {
	case strings.IndexAny(text, "[{") == 0:
		v = r.value(depth)
	case name == "":
	case strings.HasPrefix(text[len(name):], "(") && name[0] >= 'A' && name[0] <= 'Z':
		v = r.value(depth) // a class, and not a line of code that calls a function
	case strings.IndexAny(strings.TrimPrefix(text[len(name):], "="), `'"[`) == 0 && text[len(name)] == '=':
		v = r.items("", depth)
	}
	if r.failed || r.rest != "" || !r.structured || v.isEmpty() {
		return nil
	}
	return v
}

type reprReader struct {
	rest       string
	failed     bool
	structured bool // it has a string or a key, unlike "[1]" or "Done(3)"
}

// require fails the reading unless a condition holds.
func (r *reprReader) require(holds bool) { r.failed = r.failed || !holds }

// take skips white space and then a prefix, and reports whether that was there.
func (r *reprReader) take(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(strings.TrimLeft(r.rest, " \n"), prefix)
	return found
}

// peekName returns the name or number that comes next, without taking it.
func (r *reprReader) peekName() string {
	end := strings.IndexFunc(r.rest, func(c rune) bool {
		isAlphanumeric := c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c))
		return !isAlphanumeric && !strings.ContainsRune("_.-+", c)
	})
	if end < 0 {
		return r.rest
	}
	return r.rest[:end]
}

func (r *reprReader) value(depth int) *value {
	switch {
	case depth >= deepest:
	case r.take("["):
		return r.items("]", depth)
	case r.take("("):
		return r.items(")", depth)
	case r.take("{"):
		return r.items("}", depth)
	case r.take("'"):
		return parse(r.quoted('\''), depth+1)
	case r.take(`"`):
		return parse(r.quoted('"'), depth+1)
	case r.take("<"): // an enum, or an object with no repr of its own
		text, rest, closed := strings.Cut(r.rest, ">")
		r.rest = rest
		r.require(closed)
		return &value{text: "<" + text + ">"}
	case r.peekName() != "":
		return r.named(depth)
	}
	r.failed = true
	return &value{}
}

// named reads a number, a constant or an object. A message's class gives its role.
func (r *reprReader) named(depth int) *value {
	name := r.peekName()
	r.rest = r.rest[len(name):]
	if !strings.HasPrefix(r.rest, "(") {
		_, err := strconv.ParseFloat(name, 64)
		r.require(err == nil || name == "True" || name == "False" || name == "None")
		if name == "None" {
			return &value{}
		}
		return &value{text: name}
	}
	r.rest = r.rest[1:]
	v := r.items(")", depth)
	if class, _, isMessage := strings.Cut(name, "Message"); isMessage && knownRole(class) != "" && !v.isList {
		v.items = append(v.items, &value{key: "role", text: class})
	} else if v.isList { // such as datetime.date(2026, 1, 2)
		parts := make([]string, len(v.items))
		for i, item := range v.items {
			parts[i] = item.outline()
		}
		return &value{text: name + "(" + strings.Join(parts, ", ") + ")"}
	}
	return v
}

// items reads up to a closing bracket, or with none to the end of the text.
func (r *reprReader) items(closing string, depth int) *value {
	v := &value{isList: true}
	for !r.failed && !r.takeEnd(closing) {
		item, hasKey := r.item(closing == "}", depth)
		if !hasKey {
			item.key = strconv.Itoa(len(v.items))
		}
		v.items = append(v.items, item)
		v.isList = v.isList && !hasKey
		r.structured = r.structured || hasKey
		hasComma := r.take(",")
		if closing == "" {
			r.require(hasKey)
		} else {
			r.require(hasComma || strings.HasPrefix(r.rest, closing))
		}
	}
	return v
}

func (r *reprReader) takeEnd(closing string) bool {
	if closing == "" {
		return r.rest == ""
	}
	return r.take(closing)
}

// item reads a value, a name=value or, in a dict, a key: value.
func (r *reprReader) item(inDict bool, depth int) (item *value, hasKey bool) {
	r.take("")
	key := r.peekName()
	hasKey = key != "" && strings.HasPrefix(r.rest[len(key):], "=")
	if hasKey {
		r.rest = r.rest[len(key)+1:]
	}
	item = r.value(depth + 1)
	if inDict && r.take(":") {
		key = item.outline()
		hasKey = true
		item = r.value(depth + 1)
	}
	item.key = key
	return item, hasKey
}

// quoted reads the rest of a string. Python writes its escapes as Go does, but that
// \xe9 is a character and not a byte.
func (r *reprReader) quoted(quote byte) string {
	var text strings.Builder
	r.structured = true
	for r.rest != "" && r.rest[0] != quote {
		c, _, rest, err := strconv.UnquoteChar(r.rest, quote)
		if err != nil {
			c = '\\' // an unknown escape stays as written
			rest = r.rest[1:]
		}
		text.WriteRune(c)
		r.rest = rest
	}
	r.require(r.take(string(quote)))
	return text.String()
}
