package conversation

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Field is the content under one key, which may have been flattened into many attributes.
type Field struct {
	Key        string
	attributes []record.Attribute
}

// Split divides attributes into fields of content, in the order of a conversation,
// and the rest. The rest may still hold short private values, such as an email.
func Split(attributes []record.Attribute) (fields []Field, rest []record.Attribute) {
	fields, rest = split(attributes, isProse)
	slices.SortStableFunc(fields, func(a, b Field) int { return cmp.Compare(a.stage(), b.stage()) })
	return fields, rest
}

// split makes a field of each key that has an attribute which isContent accepts.
func split(attributes []record.Attribute, isContent func(a record.Attribute, root string) bool) (fields []Field, rest []record.Attribute) {
	roots := make([]string, len(attributes))
	places := map[string]int{} // in fields, by root
	for i, a := range attributes {
		roots[i] = rootOf(a.Key)
		if _, known := places[roots[i]]; !known && isContent(a, roots[i]) {
			places[roots[i]] = len(fields)
			fields = append(fields, Field{Key: roots[i]})
		}
	}
	for i, a := range attributes {
		if place, ok := places[roots[i]]; ok {
			fields[place].attributes = append(fields[place].attributes, a)
		} else {
			rest = append(rest, a)
		}
	}
	return fields, rest
}

func isMessageKey(key string) bool {
	meaning := field.Lookup(key).Meaning
	return meaning.IsContent() && meaning != field.Private
}

// knownRoots remembers rootOf for the first keys that are seen, since every span repeats them.
var knownRoots struct {
	byKey sync.Map
	count atomic.Int32
}

// rootOf is the key that an attribute was flattened from.
func rootOf(key string) string {
	const mostKeys, longestKey = 4096, 256
	if root, ok := knownRoots.byKey.Load(key); ok {
		return root.(string)
	}
	root := findRoot(key)
	if len(key) <= longestKey && knownRoots.count.Load() < mostKeys {
		knownRoots.byKey.Store(strings.Clone(key), strings.Clone(root))
		knownRoots.count.Add(1)
	}
	return root
}

func findRoot(key string) string {
	parts := strings.SplitN(key, ".", deepest)
	if index := slices.IndexFunc(parts, field.IsIndex); index > 0 {
		parts = parts[:index]
	}
	for n := len(parts); n > 0; n-- {
		if prefix := strings.Join(parts[:n], "."); isMessageKey(prefix) {
			return prefix
		}
	}
	return strings.Join(parts, ".")
}

// isProse reports whether an attribute is content that is worth showing as a message.
func isProse(a record.Attribute, root string) bool {
	const longestShortValue = 60
	if a.Value == "" || a.Class() != field.Content {
		return false
	}
	isFlattened := root != a.Key
	isShortValue := len(a.Value) <= longestShortValue && !strings.ContainsAny(a.Value, "\n{")
	return isFlattened || !isShortValue || isMessageKey(root)
}

// stage orders fields as a call runs: instructions, what went in, the rest, what came out.
func (f Field) stage() int {
	switch {
	case f.has("system", "instructions"):
		return 0
	case f.has("output", "completion", "response", "result", "answer", "reply", "observation"):
		return 3
	case f.has("input", "prompt", "request", "arg", "query", "question"):
		return 1
	}
	return 2
}

// value puts the field's attributes together again.
func (f Field) value() *value {
	root := &value{}
	for _, a := range f.attributes {
		root.put(strings.TrimPrefix(a.Key[len(f.Key):], "."), &value{text: a.Value})
	}
	return root
}

// read returns the field's messages.
func (f Field) read(p *parser) []*Message {
	switch meaning := field.Lookup(f.Key).Meaning; {
	case f.holdsDocuments():
		return p.readDocuments(f.value())
	case f.holdsDefinitions():
		return p.readDefinitions(f.value())
	case meaning == field.Instructions:
		return p.readInstructions(f.value())
	case meaning == field.ToolArguments:
		return p.listOf(Message{Text: f.value().asText()})
	}
	return p.read(f.value(), f.speaker())
}

func (f Field) holdsDocuments() bool {
	return field.Lookup(f.Key).Meaning == field.Documents || strings.HasSuffix(f.Key, "documents")
}

func (f Field) holdsDefinitions() bool {
	return field.Lookup(f.Key).Meaning == field.Instructions && f.has("tool", "function", "parameters")
}

// speaker is the role that a key gives its text, as the events of OpenTelemetry do.
func (f Field) speaker() Role {
	switch {
	case f.has("user.message"):
		return User
	case f.has("assistant.message", "gen_ai.choice", "response.text", "result.text", "response.object", "result.object"):
		return Assistant
	case f.has("response.reasoning"):
		return Reasoning
	case f.has("tool.message"):
		return ToolResult
	}
	return ""
}

func (f Field) has(words ...string) bool {
	key := strings.ToLower(f.Key)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
}

// Section is a field and its messages.
type Section struct {
	Key      string
	Messages []*Message
}

// Sections returns the messages of fields, for a view of all that one span recorded. Some
// tools record a conversation twice, as a list and as the raw request, so a field is cut
// down to the messages that the fields before it lack.
func Sections(fields []Field) (sections []Section) {
	p := new(parser)
	type place struct {
		hash  record.Key
		stage int
	}
	firstField := map[place]int{}
	for i, f := range fields {
		var messages []*Message
		stage := f.stage()
		for _, m := range f.read(p) {
			at := place{m.Hash, stage}
			if m.Role == Definition || m.Role == System {
				at.stage = 0
			}
			if first, seen := firstField[at]; !seen || first == i {
				firstField[at] = i
				messages = append(messages, m)
			}
		}
		if len(messages) > 0 {
			sections = append(sections, Section{f.Key, messages})
		}
	}
	return sections
}
