package reader

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// dialect is what the keys with a field.Rule said. Attributes come in any order, so
// it is acted on when the draft is done.
type dialect struct {
	reply         *fastjson.Value
	message       string // the name of the gen_ai event being read
	pendingParent record.ID
	subject       record.Symbol
	entityModel   record.Symbol
	entityVendor  record.Symbol

	seen        bool
	replyIsText bool // it is in the batch's copy
	asksForTool bool
	hasSpanType bool
	pending     bool
	vercel5     bool
	anthropic   bool
	gemini      bool
}

// apply carries out a key's rule, and returns what is left of the value to take.
func (s *Builder) apply(key *Key, value Value) Value {
	b, d, text := s.batch, &s.dialect, value.Text
	if text == "" {
		return value
	}
	d.seen = true
	switch key.Rule {
	case field.Reply:
		if (text[0] == '{' || text[0] == '[') && s.lacksFinish() {
			b.reply, d.replyIsText = append(b.reply[:0], text...), true
		}
	case field.ToolRequest:
		d.asksForTool = d.asksForTool || text != "[]"
	case field.Embedded, field.Buckets:
		return s.embed(key, value)
	case field.Quoted:
		value.Text = strings.Trim(text, `"`)
	case field.Entity:
		d.noteEntity(b, key.Text, text)
	case field.ToolCallID:
		s.ToolCall = record.KeyOf(text)
	case field.SpanType:
		d.hasSpanType = true
	case field.LogfireType:
		if d.pending = text == "pending_span"; text == "log" {
			s.LooseKind = record.KindEvent
		}
	case field.LogfireParent:
		d.pendingParent = b.SpanID(text)
	case field.VercelVersion:
		d.vercel5 = strings.HasPrefix(text, "ai/5.")
	case field.AnthropicCache:
		d.anthropic = true
	case field.GeminiOutput:
		d.gemini = true
	}
	return value
}

// embed takes the members of an object in place of the object. Content stays whole.
func (s *Builder) embed(key *Key, value Value) Value {
	b := s.batch
	object := b.Parse(value.Text)
	if object.GetObject() == nil {
		return value
	}
	if key.Meaning.IsContent() {
		s.Detail(key.Text, value)
		detailed := b.detailed
		b.detailed = false
		defer func() { b.detailed = detailed }()
	}
	if key.Rule == field.Buckets {
		s.Buckets(object)
	} else {
		s.Members(key.Text+".", object)
	}
	return Value{}
}

// Buckets gives Langfuse's usage details. Each bucket with "input" or "output" in
// its name adds to that side, unless the total shows that they overlap.
func (s *Builder) Buckets(usage *fastjson.Value) {
	s.Members("usage.", usage)
	var input, output uint32
	usage.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		switch name := View(key); {
		case strings.Contains(name, "details"):
		case strings.Contains(name, "input"):
			s.Add(&input, usage, name)
		case strings.Contains(name, "output"):
			s.Add(&output, usage, name)
		}
	})
	if !s.HasUsage() {
		return
	}
	if u := &s.Usage; s.Total != u.Input+u.Output {
		u.Input, u.Output = max(u.Input, input), max(u.Output, output)
	}
	s.ranks[field.InputTokens], s.ranks[field.OutputTokens], s.ranks[field.TotalTokens] = topRank, topRank, topRank
}

// noteEntity reads OpenLLMetry's entity name and Monocle's numbered entities.
func (d *dialect) noteEntity(b *Batch, key, text string) {
	switch {
	case strings.HasSuffix(key, "1.type"):
		if vendor, ok := strings.CutPrefix(text, "inference."); ok {
			d.entityVendor = b.Symbol(vendor)
		}
	case strings.HasSuffix(key, "2.name"):
		d.entityModel = b.Symbol(text)
	case strings.HasSuffix(key, "1.name"), strings.HasSuffix(key, "entity.name"):
		d.subject = b.Symbol(text)
	}
}

// isMessagePart reports whether a key of a gen_ai event holds its message. Such a key
// is shown with the event's name before it, which makes it known as content.
func isMessagePart(key string) bool {
	return key == "content" || key == "message" || key == "tool_calls"
}

func (s *Builder) settleDialect() {
	if s.Title == s.Name {
		s.Title = 0
	}
	d := &s.dialect
	if !d.seen {
		return
	}
	switch {
	case s.Kind == record.KindTool:
		s.Tool = cmp.Or(s.Tool, d.subject)
	case s.Kind == record.KindAgent:
		s.Agent = cmp.Or(s.Agent, d.subject)
	case s.Kind.IsCall():
		s.Model, s.Provider = cmp.Or(s.Model, d.entityModel), cmp.Or(s.Provider, d.entityVendor)
	}
	if d.pending && s.Parent != 0 {
		// The notice hangs under the span that it announces, and stands for it until that ends.
		s.ID, s.Parent, s.End = s.Parent, d.pendingParent, 0
		s.Flags |= record.Running
	}
	if d.vercel5 && strings.Contains(s.batch.Text(s.Provider), "anthropic") {
		s.CacheBeside = true
	}
	if d.hasSpanType {
		s.settleClaudeCode()
	}
	s.nameAfterSubject()
}

// nameAfterSubject tells apart the spans of a library that gives all tools, or all
// agents, one name.
func (s *Builder) nameAfterSubject() {
	b, name := s.batch, s.batch.Text(s.Name)
	isMonocle := s.dialect.hasSpanType && s.dialect.subject != 0
	var subject record.Symbol
	switch {
	case s.Kind == record.KindTool && (isMonocle || name == "ai.toolCall" || name == "claude_code.tool"):
		subject = s.Tool
	case s.Kind == record.KindAgent && isMonocle:
		subject = s.Agent
	}
	if subject != 0 && !strings.Contains(name, b.Text(subject)) {
		s.Name = b.Symbol(name + " " + b.Text(subject))
	}
}

// hasPlainInput reports whether the input came from the key that Anthropic uses.
func (s *Builder) hasPlainInput() bool {
	return s.Took(s.batch.Key("input_tokens"))
}

func (s *Builder) settleClaudeCode() {
	switch name := s.batch.Text(s.Name); {
	case name == "claude_code.llm_request":
		// Under the standard key the input would include the cache.
		s.CacheBeside = s.hasPlainInput()
		// A suffix such as [1m] names a context window, not another model.
		for _, symbol := range [...]*record.Symbol{&s.Model, &s.RequestModel} {
			plain, _, _ := strings.Cut(s.batch.Text(*symbol), "[")
			*symbol = s.batch.Symbol(plain)
		}
	case name == "claude_code.tool":
		s.Call = s.ToolCall
	case strings.HasPrefix(name, "claude_code.tool."):
		s.Tool = 0 // a phase of the tool call above it, not another one
	}
}
