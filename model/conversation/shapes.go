package conversation

import (
	"cmp"
	"slices"
	"strings"
)

// The keys under which the providers and frameworks put each thing.
var (
	wrapperKeys      = []string{"message", "kwargs", "message_content", "tool_call", "document", "delta", "data"}
	instructionKeys  = []string{"system", "system_instruction", "systemInstruction", "instructions"}
	conversationKeys = []string{"messages", "contents", "choices", "candidates", "generations", "input", "output", "content"}
	bodyKeys         = []string{"content", "contents", "parts", "text", "refusal", "tool_calls", "toolCalls", "function_call"}
	reasoningKeys    = []string{"reasoning_content", "reasoning", "thinking"}
	definitionKeys   = []string{"tools", "functions", "function_tools", "functionDeclarations", "function_declarations"}
	// These may stand beside a message's body without making it any less a message.
	besideBodyKeys = []string{"thoughtSignature", "thought", "index", "finish_reason"}
)

// read returns the messages in a value, whichever provider's shape it has. Those that name
// no role of their own get the given one. Other data is one message, as JSON.
func (p *parser) read(v *value, role Role) []*Message {
	if v.isEmpty() {
		return nil
	}
	p.depth++
	defer func() { p.depth-- }()
	inner := p.decoded(v)
	switch {
	case inner.isEmpty() && inner != v:
		return nil
	case p.depth >= deepest, !p.holdsMessages(inner, 0):
		return p.listOf(Message{Role: role, Text: soleText(inner, v)})
	case inner.isList:
		return p.readList(inner, role)
	}
	return p.readObject(inner, role)
}

// soleText returns the text of a list that has just one, and else the value as it was written.
func soleText(decoded, written *value) string {
	if items := decoded.items(); decoded.isList && len(items) == 1 && items[0].text != "" {
		return items[0].text
	}
	return written.asText()
}

// listOf returns a message as a list, which is empty if the message says nothing.
func (p *parser) listOf(m Message) []*Message {
	if strings.TrimSpace(m.Text) == "" && m.Role != ToolCall && m.Role != ToolResult {
		return nil
	}
	return []*Message{p.finish(m)}
}

func (p *parser) readList(v *value, role Role) (messages []*Message) {
	if speaker := pairRole(v); speaker != "" {
		return p.readBody(v.items()[1], speaker)
	}
	for _, item := range v.items() {
		read := func() []*Message { return p.read(item, role) }
		found := p.remember(item, role, read)
		if len(found) == 1 && found[0].Role == "" && isCalled(item.word("role"), messages) {
			found = []*Message{found[0].as(ToolResult)} // Langfuse gives a result its tool's name as a role
		}
		messages = append(messages, found...)
	}
	return messages
}

func isCalled(tool string, messages []*Message) bool {
	return tool != "" && slices.ContainsFunc(messages, func(m *Message) bool { return m.Role == ToolCall && m.Tool == tool })
}

func (p *parser) readObject(v *value, role Role) []*Message {
	if speaker := keyRole(v); speaker != "" {
		return p.readBody(v.items()[0], speaker)
	}
	if own, isMessage := roleOf(v); isMessage {
		return p.readMessage(v, cmp.Or(own, role))
	}
	if isPart(v) {
		return p.readPart(v, role)
	}
	if lists := p.conversationMembers(v, 0); len(lists) > 0 {
		return p.readConversation(v, lists, role)
	}
	inner := v.get(wrapperKeys...)
	if own := cmp.Or(classRole(v), knownRole(v.word("type"))); own != "" {
		return p.readMessage(inner, own)
	}
	return p.read(inner, role)
}

// holdsMessages tells messages and their parts from other data, such as a tool's result.
func (p *parser) holdsMessages(v *value, depth int) bool {
	if depth >= deepest || len(v.items()) == 0 {
		return false
	}
	if v.isList {
		holds := func(item *value) bool { return p.holdsMessages(p.decoded(item), depth+1) }
		const itemsTried = 4 // the first may be empty, or of a kind that is not known
		return pairRole(v) != "" || slices.ContainsFunc(v.items()[:min(len(v.items()), itemsTried)], holds)
	}
	if _, isMessage := roleOf(v); isMessage || isPart(v) || keyRole(v) != "" {
		return true
	}
	inner := v.get(wrapperKeys...)
	if inner.member("content") != nil && cmp.Or(classRole(v), knownRole(v.word("type"))) != "" {
		return true
	}
	return p.holdsMessages(inner, depth+1) || len(p.conversationMembers(v, depth)) > 0
}

func (p *parser) readMessage(v *value, role Role) (messages []*Message) {
	body := v.get("content", "parts", "contents")
	if role == ToolResult && !slices.ContainsFunc(body.items(), isToolResult) {
		return p.listOf(p.toolResult(v, body))
	}
	messages = p.readBody(v.get(reasoningKeys...), Reasoning)
	for _, key := range bodyKeys {
		for _, m := range p.readBody(v.get(key), role) {
			// LangChain has a call among the parts and again under tool_calls.
			if !slices.ContainsFunc(messages, m.isSameCall) {
				messages = append(messages, m)
			}
		}
	}
	return messages
}

func (m *Message) isSameCall(other *Message) bool {
	areCalls := m.Role == ToolCall && other.Role == ToolCall
	hasSameID := m.CallID != "" && m.CallID == other.CallID
	return areCalls && hasSameID && m.Tool == other.Tool
}

// readBody reads the content of a message: a text, a part, or a list of parts. Texts that
// follow one another are joined, since other recordings of the message have them so.
func (p *parser) readBody(v *value, role Role) (messages []*Message) {
	if v.isEmpty() {
		return nil
	}
	parts := p.partsOf(v)
	if parts == nil || p.depth >= deepest {
		return p.listOf(Message{Role: role, Text: v.asText()})
	}
	p.depth++
	defer func() { p.depth-- }()
	var texts []string
	endText := func() {
		if len(texts) > 0 {
			messages = append(messages, p.listOf(Message{Role: role, Text: joinTexts(texts)})...)
		}
		texts = nil
	}
	for _, part := range parts {
		for _, m := range p.readPart(part, role) {
			if m.Role == role && m.Role != ToolResult && !m.IsMedia {
				texts = append(texts, m.Text)
				continue
			}
			endText()
			messages = append(messages, m)
		}
	}
	endText()
	return messages
}

// joinTexts puts each text on a line of its own, unless it goes on with a sentence, as the
// pieces of an answer with citations do.
func joinTexts(texts []string) string {
	var joined strings.Builder
	for i, text := range texts {
		goesOn := strings.ContainsAny(text[:1], " \n.,;:")
		if i > 0 && !goesOn && strings.TrimRight(texts[i-1], " \n") == texts[i-1] {
			joined.WriteByte('\n')
		}
		joined.WriteString(text)
	}
	return joined.String()
}

// conversationMembers returns the keys under which a request, a reply or an agent's state
// has its messages.
func (p *parser) conversationMembers(v *value, depth int) (keys []string) {
	for _, key := range conversationKeys {
		if p.holdsMessages(p.decoded(v.get(key)), depth+1) {
			keys = append(keys, key)
		}
	}
	// A request may have instructions and a bare text, in place of a list of messages.
	if bare := v.get("prompt", "input"); len(keys) == 0 && bare != nil && bare.text != "" {
		if v.get(instructionKeys...) != nil || v.get("model") != nil {
			return []string{bare.key}
		}
	}
	return keys
}

// readConversation reads a whole request, reply or agent's state. What stands beside the
// messages follows them.
func (p *parser) readConversation(v *value, keys []string, role Role) []*Message {
	settings := v.get("config") // where Google's libraries have instructions and tools
	messages := p.readInstructions(cmp.Or(v.get(instructionKeys...), settings.get(instructionKeys...)))
	for _, key := range keys {
		messages = append(messages, p.read(v.get(key), role)...)
	}
	tools := cmp.Or(v.get(definitionKeys...), settings.get(definitionKeys...), v.get("toolConfig").get(definitionKeys...))
	messages = append(messages, p.readDefinitions(tools)...)
	rest := v.without(slices.Concat(keys, instructionKeys, definitionKeys)...)
	return append(messages, p.listOf(Message{Role: Other, Text: rest.asText()})...)
}

func (p *parser) readInstructions(v *value) (messages []*Message) {
	if v.isEmpty() {
		return nil
	}
	read := func() []*Message {
		if inner := p.decoded(v); p.partsOf(inner) == nil && p.holdsMessages(inner, 0) {
			return p.read(inner, System)
		}
		return p.readBody(v, System)
	}
	for _, m := range p.remember(v, "instructions", read) {
		messages = append(messages, m.as(System))
	}
	return messages
}
