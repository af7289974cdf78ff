package conversation

import (
	"strconv"
	"strings"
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

func (r *reprReader) take(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(strings.TrimLeft(r.rest, " \n"), prefix)
	return found
}

func (r *reprReader) peekName() string {
	end := strings.IndexFunc(r.rest, func(c rune) bool {
		return c != '_' && c != '.' && c != '-' && c != '+' && (c < '0' || c > '9') && (c|' ' < 'a' || c|' ' > 'z')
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
		r.rest, r.failed = rest, r.failed || !closed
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
		if r.failed = r.failed || err != nil && name != "True" && name != "False" && name != "None"; name == "None" {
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
	for !r.failed && (closing == "" && r.rest != "" || closing != "" && !r.take(closing)) {
		key, keyed := strconv.Itoa(len(v.items)), false
		r.take("")
		if name := r.peekName(); name != "" && strings.HasPrefix(r.rest[len(name):], "=") {
			key, keyed, r.rest = name, true, r.rest[len(name)+1:]
		}
		item := r.value(depth + 1)
		if closing == "}" && r.take(":") {
			key, keyed, item = item.outline(), true, r.value(depth+1)
		}
		item.key, v.items, v.isList = key, append(v.items, item), v.isList && !keyed
		r.structured = r.structured || keyed
		if comma := r.take(","); closing == "" {
			r.failed = r.failed || !keyed
		} else if !comma && !strings.HasPrefix(r.rest, closing) {
			r.failed = true
		}
	}
	return v
}

// quoted reads the rest of a string. Python writes its escapes as Go does, but that
// \xe9 is a character and not a byte.
func (r *reprReader) quoted(quote byte) string {
	var text strings.Builder
	for r.structured = true; r.rest != "" && r.rest[0] != quote; {
		c, _, rest, err := strconv.UnquoteChar(r.rest, quote)
		if err != nil {
			c, rest = '\\', r.rest[1:]
		}
		text.WriteRune(c)
		r.rest = rest
	}
	r.failed = !r.take(string(quote)) || r.failed
	return text.String()
}
