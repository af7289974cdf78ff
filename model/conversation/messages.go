// Package conversation turns a span's recorded content into text by role: prompts,
// answers, tool calls and documents, from the shapes that the providers, the
// frameworks and the OpenTelemetry conventions give them. The text is still raw:
// sanitise it before showing it.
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

// The roles that every provider's words are mapped to. Any other role is kept as written.
const (
	System     = "system"
	User       = "user"
	Assistant  = "assistant"
	Thinking   = "thinking"
	ToolCall   = "tool call"
	ToolResult = "tool result"
	Document   = "document"
	Tools      = "tools offered"
	Other      = "other fields"
)

// Message is one piece of content.
type Message struct {
	Role    string // "" where the record does not say whose it is
	Subject string // a tool's name, or a document's number, id and score
	Text    string
}

// Field is the content under one key, which may have been flattened into many attributes.
type Field struct {
	Key        string
	attributes []record.Attribute
}

// Split divides attributes into fields of content, in the order of a conversation,
// and the rest. The rest may still hold short private values, such as an email.
func Split(attributes []record.Attribute) (fields []Field, rest []record.Attribute) {
	roots := make([]string, len(attributes))
	places := map[string]int{} // in fields, by root
	for i, a := range attributes {
		roots[i] = rootOf(a.Key)
		if _, known := places[roots[i]]; !known && isProse(a, roots[i]) {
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
	slices.SortStableFunc(fields, func(a, b Field) int { return cmp.Compare(a.stage(), b.stage()) })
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
	return root != a.Key || isMessageKey(root) || len(a.Value) > longestShortValue || strings.ContainsAny(a.Value, "\n{")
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

// Messages reads the field's content.
func (f Field) Messages() []Message {
	root := &value{}
	for _, a := range f.attributes {
		root.put("content"+strings.TrimPrefix(a.Key, f.Key), parse(a.Value, 0))
	}
	var t transcript
	content := root.items[0]
	switch meaning := field.Lookup(f.Key).Meaning; {
	case meaning == field.Documents, strings.HasSuffix(f.Key, "documents"):
		t.readDocuments(content)
	case meaning == field.Instructions && f.has("tool", "function", "parameters"):
		t.say(Tools, "", content.outline())
	case meaning == field.Instructions:
		t.read(content, System)
	case meaning == field.ToolArguments:
		t.say("", "", content.outline())
	default:
		t.read(content, f.speaker())
	}
	return t
}

// speaker is the role that a key gives its text, as the events of OpenTelemetry do.
func (f Field) speaker() string {
	switch {
	case f.has("user.message"):
		return User
	case f.has("assistant.message", "gen_ai.choice", "response.text"):
		return Assistant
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
	Messages []Message
}

// Read returns the messages of fields. Some tools record a conversation twice, as
// a list and as the raw request: a field that only repeats the one before it is
// cut down to what it adds.
func Read(fields []Field) (sections []Section) {
	var previous []Message
	for i, f := range fields {
		all := f.Messages()
		spoken := slices.DeleteFunc(slices.Clone(all), func(m Message) bool { return m.Role == Other })
		if i > 0 && f.stage() == fields[i-1].stage() && slices.Equal(spoken, previous) {
			all = slices.DeleteFunc(all, func(m Message) bool { return m.Role != Other })
		}
		previous = spoken
		if len(all) > 0 {
			sections = append(sections, Section{f.Key, all})
		}
	}
	return sections
}
