package conversation

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// Role says whose a message is. Its value is its name in JSON.
type Role string

// The roles that every provider's words are mapped to.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	Reasoning  Role = "reasoning"
	ToolCall   Role = "tool_call"
	ToolResult Role = "tool_result"
	Document   Role = "document"

	// Definition is a tool that the model was offered. It is in no Conversation's entries.
	Definition Role = "tool_offered"
	// Other is what stands beside the messages in a request or a reply, such as settings.
	// Only a Section has it.
	Other Role = "other_fields"
)

// Label is the role as people read it.
func (r Role) Label() string { return strings.ReplaceAll(string(r), "_", " ") }

// IsModel reports whether a model writes the messages of this role.
func (r Role) IsModel() bool { return r == Assistant || r == Reasoning || r == ToolCall }

// Message is one piece of content. A provider's message with several parts, such as
// reasoning, text and two tool calls, is several of these. Messages are shared, so they
// must not be changed.
type Message struct {
	Role Role // in a Section, "" where the record does not say
	// Text is as it was recorded. Structured content is JSON, which for a tool's arguments is compact.
	Text string
	// Tool names the tool of a call, a result or a definition, and CallID is the id that
	// the model gave the call. Either may be unrecorded.
	Tool, CallID string
	// Source is a document's path, address or id, and Score is how well it matched.
	Source, Score string
	// IsMedia marks an image, a sound or a file. Its Text is a placeholder, such as "[image]".
	IsMedia bool
	// IsError marks a tool's result that says that the tool failed.
	IsError bool
	// Hash is equal for messages that say the same. It leaves aside ids, the white space
	// around a text, and how JSON is spelled.
	Hash record.Key

	textHash record.Key
}

// Chars is the length of the text in characters.
func (m *Message) Chars() int { return utf8.RuneCountInString(m.Text) }

// Subject is what a heading says after the role: a tool, or a document's source and score.
func (m *Message) Subject() string {
	if m.Score == "" {
		return m.Tool + m.Source
	}
	return strings.TrimPrefix(m.Source+" · score "+m.Score, " · ")
}

// Outline is the text, with any JSON in it written as indented "key: value" lines.
func (m *Message) Outline() string {
	return new(parser).outline(&value{text: m.Text}, 0)
}

// as returns the same text in another role.
func (m *Message) as(role Role) *Message {
	if m.Role == role {
		return m
	}
	changed := *m
	changed.Role = role
	changed.Hash = changed.hash()
	return &changed
}

func (m *Message) hash() record.Key {
	if m.Role == ToolCall {
		return record.KeyOf(string(m.Role), m.Tool).With(uint64(m.textHash))
	}
	return record.KeyOf(string(m.Role)).With(uint64(m.textHash))
}

// finish gives a message its hashes and its own copy of its texts, which until now may
// lie in the parser's memory.
func (p *parser) finish(m Message) *Message {
	for _, text := range []*string{&m.Text, &m.Tool, &m.CallID, &m.Source, &m.Score} {
		*text = strings.Clone(*text)
	}
	m.textHash = p.hashText(m.Text)
	m.Hash = m.hash()
	return &m
}

// hashText is 0 for no text, and for an empty object, which some write for no arguments.
func (p *parser) hashText(text string) record.Key {
	defer p.release(p.used)
	if v := p.decode(text); v != nil {
		return hashJSON(v.json)
	}
	return record.KeyOf(strings.TrimSpace(text))
}

// hashJSON ignores the order of an object's members and the spelling of numbers.
func hashJSON(json *fastjson.Value) (hash record.Key) {
	switch json.Type() {
	case fastjson.TypeObject:
		json.GetObject().Visit(func(key []byte, member *fastjson.Value) {
			hash += record.KeyOf(bytestring.View(key)).With(uint64(hashJSON(member)))
		})
	case fastjson.TypeArray:
		for _, item := range json.GetArray() {
			hash = hash.With(uint64(hashJSON(item)))
		}
	case fastjson.TypeString:
		hash = record.KeyOf(jsontree.String(json))
	case fastjson.TypeNumber:
		hash = hash.With(math.Float64bits(json.GetFloat64()))
	default:
		hash = record.KeyOf(json.Type().String())
	}
	return hash
}
