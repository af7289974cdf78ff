package conversation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/model/field"
)

// deepest bounds the nesting that is followed, through JSON inside strings too.
const deepest = 48

// value is recorded content: text, a list, or an object whose keys keep their order.
// The methods that read it accept nil, which stands for what is not there.
type value struct {
	key    string // its name in its parent; in a list, its index
	text   string
	items  []*value
	isList bool
}

// parse reads text that is JSON or a Python repr, and keeps any other as it is.
func parse(text string, depth int) *value {
	trimmed := strings.TrimSpace(text)
	if depth >= deepest {
		return &value{text: text}
	}
	// A string is decoded only if it holds JSON in turn: other quotes may be the writer's.
	if strings.IndexAny(strings.TrimPrefix(trimmed, `"`), "[{") == 0 {
		if parsed, err := fastjson.Parse(trimmed); err == nil {
			return convert(parsed, depth+1)
		}
	}
	return cmp.Or(parseRepr(trimmed, depth+1), &value{text: text})
}

func convert(json *fastjson.Value, depth int) *value {
	v := &value{}
	add := func(key string, item *fastjson.Value) {
		converted := convert(item, depth+1)
		converted.key = key
		v.items = append(v.items, converted)
	}
	switch kind := json.Type(); {
	case kind == fastjson.TypeNull:
	case kind == fastjson.TypeString:
		return parse(string(json.GetStringBytes()), depth)
	case kind == fastjson.TypeArray && depth < deepest:
		v.isList = true
		for i, item := range json.GetArray() {
			add(strconv.Itoa(i), item)
		}
	case kind == fastjson.TypeObject && depth < deepest:
		json.GetObject().Visit(func(key []byte, item *fastjson.Value) {
			if wrapper, _, dotted := strings.Cut(string(key), "."); dotted && slices.Contains(wrapperKeys, wrapper) {
				v.put(string(key), convert(item, depth+1)) // Phoenix flattens each message
			} else {
				add(string(key), item)
			}
		})
	default:
		v.text = json.String()
	}
	return v
}

// put undoes the flattening of a key such as "0.message.content".
func (v *value) put(path string, leaf *value) {
	for _, key := range strings.SplitN(path, ".", deepest) {
		v.isList = field.IsIndex(key) && (v.isList || len(v.items) == 0)
		next := v.lastNamed(key)
		if next == nil {
			next = &value{key: key}
			v.insert(next)
		}
		v = next
	}
	if v.isEmpty() {
		*v = value{key: v.key, text: leaf.text, items: leaf.items, isList: leaf.isList}
		return
	}
	// A reply that was recorded in parts repeats its key.
	earlier := *v
	*v = value{key: v.key, items: []*value{&earlier, leaf}, isList: true}
}

// lastNamed looks from the end, where the key that was just put is.
func (v *value) lastNamed(key string) *value {
	for _, item := range slices.Backward(v.items) {
		if item.key == key {
			return item
		}
	}
	return nil
}

// insert keeps a list in order of index, as exporters may sort "10" before "2".
func (v *value) insert(item *value) {
	at := len(v.items)
	for index, _ := strconv.Atoi(item.key); v.isList && at > 0; at-- {
		if before, _ := strconv.Atoi(v.items[at-1].key); before < index {
			break
		}
	}
	v.items = slices.Insert(v.items, at, item)
}

func (v *value) isEmpty() bool { return v == nil || v.text == "" && len(v.items) == 0 }

// get returns the first of some keys that holds anything.
func (v *value) get(keys ...string) *value {
	if v == nil {
		return nil
	}
	for _, key := range keys {
		if item := v.lastNamed(key); !item.isEmpty() {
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

// without returns an object less some of its keys.
func (v *value) without(keys ...string) *value {
	drop := func(item *value) bool { return item.isEmpty() || slices.Contains(keys, item.key) }
	return &value{items: slices.DeleteFunc(slices.Clone(v.items), drop)}
}

// outline writes any value as indented "key: value" lines.
func (v *value) outline() string {
	if v == nil {
		return ""
	}
	if len(v.items) == 0 {
		return v.text
	}
	var lines []string
	for _, item := range v.items {
		text := item.outline()
		indented := strings.ReplaceAll(text, "\n", "\n  ")
		switch {
		case v.isList:
			lines = append(lines, "- "+indented)
		case len(item.items) > 0 || text != indented:
			lines = append(lines, item.key+":\n  "+indented)
		default:
			lines = append(lines, strings.TrimRight(item.key+": "+text, " "))
		}
	}
	return strings.Join(lines, "\n")
}
