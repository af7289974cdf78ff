package conversation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The keys under which the providers and frameworks put each thing.
var (
	wrapperKeys      = []string{"message", "kwargs", "message_content", "tool_call", "document", "delta"}
	instructionKeys  = []string{"system", "system_instruction", "systemInstruction", "instructions"}
	conversationKeys = []string{"messages", "contents", "choices", "candidates", "generations", "input", "output", "content"}
	bodyKeys         = []string{"content", "contents", "parts", "text", "refusal", "tool_calls", "toolCalls", "function_call"}
	thinkingKeys     = []string{"reasoning_content", "reasoning", "thinking"}
	argumentKeys     = []string{"arguments", "args", "input", "parameters"}
	resultKeys       = []string{"response", "result", "output", "content"}
	toolNameKeys     = []string{"name", "toolName", "tool_name"}
)

// transcript collects the messages in a value, whichever provider's shape it has.
type transcript []Message

func (t *transcript) say(role, subject, text string) {
	if text != "" || subject != "" {
		*t = append(*t, Message{Role: role, Subject: subject, Text: text})
	}
}

// read adds a value that stands in a message of this role.
func (t *transcript) read(v *value, role string) {
	switch {
	case v.isEmpty():
	case len(v.items) == 0:
		t.say(role, "", v.text)
	case v.isList:
		t.readList(v, role)
	case t.readToolUse(v), t.readMessage(v), t.readPart(v, role), t.readConversation(v, role):
	case v.get(wrapperKeys...) != nil && len(v.get(wrapperKeys...).items) > 0 && holdsMessages(v.get(wrapperKeys...)):
		t.read(v.get(wrapperKeys...), cmp.Or(classRole(v), role))
	default:
		t.say(role, "", v.outline())
	}
}

func (t *transcript) readList(v *value, role string) {
	switch {
	case len(v.items) == 2 && knownRole(v.items[0].text) != "":
		t.read(v.items[1], knownRole(v.items[0].text))
	case slices.ContainsFunc(v.items, holdsMessages) || len(v.items) == 1:
		for _, item := range v.items {
			t.read(item, role)
		}
	default:
		t.say(role, "", v.outline())
	}
}

// holdsMessages tells messages and their parts from other data, such as a tool's result.
func holdsMessages(v *value) bool {
	if v.isList {
		return len(v.items) > 0 && (knownRole(v.items[0].text) != "" || holdsMessages(v.items[0]))
	}
	if inner := v.get(wrapperKeys...); inner != nil && holdsMessages(inner) {
		return true
	}
	if content := v.get("content"); content != nil && content.get("parts") != nil {
		return true
	}
	call, result := toolUse(v)
	isToolUse := call != nil || result != nil
	isPart := v.get("text", "parts") != nil || partKind(v) != ""
	return roleOf(v) != "" || isToolUse || isPart || isLangChainBody(v)
}

// isLangChainBody reports whether v holds the fields of a serialised LangChain message.
func isLangChainBody(v *value) bool { return v.key == "kwargs" && v.get(bodyKeys...) != nil }

func knownRole(word string) string {
	switch strings.ToLower(word) {
	case "human", User:
		return User
	case "ai", "model", Assistant:
		return Assistant
	case "developer", System:
		return System
	case "tool":
		return ToolResult
	}
	return ""
}

func roleOf(v *value) string {
	if role := v.word("role"); role != "" {
		hasBody := v.get(bodyKeys...) != nil || v.get(thinkingKeys...) != nil
		isEmptyMessage := v.lastNamed("content") != nil && len(v.items) == 2
		if hasBody || isEmptyMessage {
			return cmp.Or(knownRole(role), role)
		}
	}
	if v.get(bodyKeys...) == nil {
		return ""
	}
	return knownRole(v.word("type"))
}

// classRole reads the role in a serialised LangChain class, such as "HumanMessage".
func classRole(v *value) string {
	id := v.get("id")
	if id == nil || len(id.items) == 0 {
		return ""
	}
	class, _, _ := strings.Cut(id.items[len(id.items)-1].text, "Message")
	return knownRole(class)
}

func (t *transcript) readMessage(v *value) bool {
	role := roleOf(v)
	if role == "" {
		return false
	}
	t.readBody(v, role)
	return true
}

func (t *transcript) readBody(v *value, role string) {
	t.read(v.get(thinkingKeys...), Thinking)
	for _, key := range bodyKeys {
		t.read(v.get(key), role)
	}
}

// toolUse returns v as a call of a tool, or as a tool's result, if it is one.
func toolUse(v *value) (call, result *value) {
	kind := strings.ReplaceAll(v.word("type"), "-", "_")
	switch inner := v.get("function", "functionCall", "function_call", "toolUse"); {
	case v.get("role") != nil:
		return nil, nil
	case inner.get(toolNameKeys...) != nil && inner.get("description", "parameters") == nil:
		return inner, nil
	case v.get("functionResponse", "function_response", "toolResult") != nil:
		return nil, v.get("functionResponse", "function_response", "toolResult")
	case strings.HasSuffix(kind, "tool_result"), kind == "tool_call_response", strings.HasSuffix(kind, "_call_output"):
		return nil, v
	case strings.HasSuffix(kind, "tool_use"), strings.HasSuffix(kind, "tool_call"), kind == "function_call",
		v.get("toolName") != nil, v.get("name") != nil && v.lastNamed("arguments") != nil, v.get("name") != nil && v.get("args") != nil:
		return v, nil
	}
	return nil, nil
}

func (t *transcript) readToolUse(v *value) bool {
	call, result := toolUse(v)
	if call != nil {
		t.say(ToolCall, call.word(toolNameKeys...), call.get(argumentKeys...).outline())
	}
	if result != nil {
		first := len(*t)
		t.read(result.get(resultKeys...), ToolResult)
		if len(*t) > first {
			(*t)[first].Subject = result.word(toolNameKeys...)
		}
	}
	return call != nil || result != nil
}

// partKind is "text", Thinking or the name of a medium, for a part that has a type.
func partKind(v *value) string {
	switch kind := strings.TrimPrefix(strings.TrimPrefix(v.word("type"), "input_"), "output_"); kind {
	case "text", "summary_text":
		return "text"
	case "thinking", "reasoning", "redacted_thinking":
		return Thinking
	case "image", "image_url", "audio", "blob":
		return strings.TrimSuffix(kind, "_url")
	}
	if v.get("inlineData", "inline_data") != nil {
		return "blob"
	}
	return ""
}

func (t *transcript) readPart(v *value, role string) bool {
	text := v.get("text", "thinking", "content", "summary")
	switch kind := partKind(v); {
	case kind == Thinking, v.word("thought") == "true":
		t.read(text, Thinking)
	case kind == "text", kind == "" && v.get("text") != nil && len(v.without("thoughtSignature", "index", "finish_reason").items) == 1:
		t.read(text, role)
	case kind != "":
		t.say(role, "", "["+kind+"]")
	case v.get("parts") != nil, isLangChainBody(v):
		t.readBody(v, role)
	default:
		return false
	}
	return true
}

// readConversation reads a whole request, response or agent state. What stands
// beside the messages follows them.
func (t *transcript) readConversation(v *value, role string) bool {
	var found []string
	for _, key := range conversationKeys {
		if item := v.get(key); item != nil && holdsMessages(item) {
			found = append(found, key)
		}
	}
	if len(found) == 0 {
		return false
	}
	t.read(v.get(instructionKeys...), System)
	for _, key := range found {
		t.read(v.get(key), role)
	}
	t.say(Other, "", v.without(slices.Concat(found, instructionKeys)...).outline())
	return true
}

// readDocuments adds what a retrieval step found, each headed by its id and score.
func (t *transcript) readDocuments(v *value) {
	documents := v.items
	if !v.isList {
		documents = []*value{v}
	}
	for i, document := range documents {
		document = cmp.Or(document.get("document", "kwargs"), document)
		body := document.get("content", "document.content", "page_content", "pageContent", "text")
		subject := []string{strconv.Itoa(i + 1)}
		if id := document.word("id", "document.id"); id != "" {
			subject = append(subject, id)
		}
		if score := document.word("score", "document.score"); score != "" {
			subject = append(subject, "score "+score)
		}
		text := document.outline()
		if body != nil {
			rest := document.without(body.key, "id", "document.id", "score", "document.score")
			text = strings.TrimSuffix(body.outline()+"\n"+rest.outline(), "\n")
		}
		t.say(Document, strings.Join(subject, " · "), text)
	}
}
