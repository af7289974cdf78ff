package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/internal/pyrepr"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// deepest bounds the nesting that is followed, through JSON inside strings too.
const deepest = 48

// value is recorded content: text, a list, or an object whose keys keep their order.
// The methods that read it accept nil, which stands for what is not there.
type value struct {
	key    string // its name in its parent
	text   string
	isList bool
	// json is set if the value was parsed, rather than put together from flattened keys.
	// Its members are converted only when asked for, as most have been read before.
	json      *fastjson.Value
	converted []*value
}

// decode parses text that is a list or an object, in JSON or as Python writes it, and
// returns nil for any other. The result is valid until it is released.
func (p *parser) decode(text string) *value {
	text = strings.TrimSpace(text)
	// A string is decoded only if it holds JSON in turn: other quotes may be the writer's.
	if hasAnyPrefix(text, "[", "{", `"[`, `"{`) {
		json, err := p.nextJSONParser().Parse(text)
		switch {
		case err != nil:
		case text[0] == '"':
			return p.decode(jsontree.String(json))
		default:
			return newValue("", json)
		}
	}
	if converted, ok := pyrepr.ToJSON(text); ok {
		if json, err := p.nextJSONParser().Parse(converted); err == nil {
			return newValue("", json)
		}
	}
	return nil
}

// decoded returns the list or object that a text holds, and any other value as it is.
func (p *parser) decoded(v *value) *value {
	if v == nil || v.text == "" {
		return v
	}
	return cmp.Or(p.decode(v.text), v)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func newValue(key string, json *fastjson.Value) *value {
	v := &value{key: key, json: json}
	switch json.Type() {
	case fastjson.TypeString:
		v.text = jsontree.String(json)
	case fastjson.TypeArray:
		v.isList = true
	case fastjson.TypeNumber, fastjson.TypeTrue, fastjson.TypeFalse:
		v.text = json.String()
	}
	return v
}

// items returns the items of a list or the members of an object.
func (v *value) items() []*value {
	if v == nil {
		return nil
	}
	if v.converted != nil || v.json == nil {
		return v.converted
	}
	for _, item := range v.json.GetArray() {
		v.converted = append(v.converted, newValue("", item))
	}
	v.json.GetObject().Visit(func(name []byte, member *fastjson.Value) {
		key := bytestring.View(name)
		if wrapper, _, dotted := strings.Cut(key, "."); dotted && slices.Contains(wrapperKeys, wrapper) {
			v.put(key, newValue("", member)) // Phoenix flattens each message
		} else {
			v.converted = append(v.converted, newValue(key, member))
		}
	})
	return v.converted
}

// put undoes the flattening of a key such as "0.message.content".
func (v *value) put(path string, leaf *value) {
	for depth := 0; path != ""; depth++ {
		key, rest, _ := strings.Cut(path, ".")
		if depth == deepest {
			key = path
			rest = ""
		}
		v = v.child(key)
		path = rest
	}
	leaf.key = v.key
	if v.isEmpty() {
		*v = *leaf
		return
	}
	// A reply that was recorded in parts repeats its key.
	earlier := *v
	*v = value{key: v.key, converted: []*value{&earlier, leaf}, isList: true}
}

// child returns the member with a key, and adds it if it is new. It keeps a list in order
// of index, as exporters may sort "10" before "2".
func (v *value) child(key string) *value {
	last := len(v.converted) - 1
	if last >= 0 && v.converted[last].key == key {
		return v.converted[last]
	}
	v.isList = field.IsIndex(key) && (v.isList || last < 0)
	at := last + 1
	if v.isList {
		at, _ = slices.BinarySearchFunc(v.converted, key, func(item *value, index string) int {
			return cmp.Or(cmp.Compare(len(item.key), len(index)), strings.Compare(item.key, index))
		})
	} else if i := slices.IndexFunc(v.converted, func(item *value) bool { return item.key == key }); i >= 0 {
		at = i
	}
	if at > last || v.converted[at].key != key {
		v.converted = slices.Insert(v.converted, at, &value{key: key})
	}
	return v.converted[at]
}

func (v *value) isEmpty() bool { return v == nil || v.text == "" && len(v.items()) == 0 }

// member returns the member with a key, even if it is empty.
func (v *value) member(key string) *value {
	if v == nil || v.isList {
		return nil
	}
	for _, item := range v.items() {
		if item.key == key {
			return item
		}
	}
	return nil
}

// get returns the first of some keys that holds anything.
func (v *value) get(keys ...string) *value {
	for _, key := range keys {
		if item := v.member(key); !item.isEmpty() {
			return item
		}
	}
	return nil
}

// word is the text under the first of some keys.
func (v *value) word(keys ...string) string {
	if item := v.get(keys...); item != nil {
		return item.text
	}
	return ""
}

// without returns an object less some of its keys, and less its empty members.
func (v *value) without(keys ...string) *value {
	drop := func(item *value) bool { return item.isEmpty() || slices.Contains(keys, item.key) }
	return &value{converted: slices.DeleteFunc(slices.Clone(v.items()), drop)}
}

// asText returns a text as it is, and a list or an object as JSON.
func (v *value) asText() string {
	switch {
	case v == nil:
		return ""
	case len(v.items()) == 0:
		return v.text
	}
	return string(v.appendJSON(nil))
}

func (v *value) appendJSON(out []byte) []byte {
	switch {
	case v.json != nil:
		return jsontree.Append(out, v.json)
	case len(v.converted) == 0:
		return jsontree.AppendQuoted(out, v.text)
	case v.isList:
		out = append(out, '[')
		for _, item := range v.converted {
			out = append(item.appendJSON(out), ',')
		}
		return jsontree.Close(out, ']')
	}
	out = append(out, '{')
	for _, item := range v.converted {
		out = jsontree.AppendKey(out, item.key)
		out = append(item.appendJSON(out), ',')
	}
	return jsontree.Close(out, '}')
}

// fingerprint hashes a value as it was written, without converting its members.
func (p *parser) fingerprint(v *value) record.Key {
	if v.json != nil {
		p.scratch = v.json.MarshalTo(p.scratch[:0])
		return record.KeyOf(bytestring.View(p.scratch))
	}
	hash := record.KeyOf(v.text)
	for _, item := range v.converted {
		hash = hash.With(uint64(record.KeyOf(item.key)), uint64(p.fingerprint(item)))
	}
	return hash
}

// outline writes any value as indented "key: value" lines.
func (p *parser) outline(v *value, depth int) string {
	if depth >= deepest {
		return v.asText()
	}
	v = p.decoded(v)
	if len(v.items()) == 0 {
		return v.text
	}
	var lines []string
	for _, item := range v.items() {
		text := p.outline(item, depth+1)
		indented := strings.ReplaceAll(text, "\n", "\n  ")
		switch {
		case v.isList:
			lines = append(lines, "- "+indented)
		case item.key == pyrepr.ClassKey:
		case text != item.text || text != indented:
			lines = append(lines, item.key+":\n  "+indented)
		default:
			lines = append(lines, strings.TrimRight(item.key+": "+text, " "))
		}
	}
	return strings.Join(lines, "\n")
}
