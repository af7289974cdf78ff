package conversation

import (
	"cmp"
	"slices"
	"strings"
)

// This file reads the parts of a message: text, reasoning, media, tool calls and results.

var (
	argumentKeys = []string{"arguments", "args", "input", "parameters", "action"}
	resultKeys   = []string{"response", "result", "output", "content"}
	toolNameKeys = []string{"name", "toolName", "tool_name"}
	callIDKeys   = []string{"tool_call_id", "tool_use_id", "call_id", "toolCallId", "toolUseId"}
)

// partsOf returns the parts in the body of a message, or nil if it is text or other data.
func (p *parser) partsOf(v *value) []*value {
	if hasAnyPrefix(v.text, "[") { // some write the list of parts as text
		v = p.decoded(v)
	}
	parts := []*value{v}
	if v.isList {
		parts = slices.Clone(v.items())
	}
	for i, part := range parts {
		parts[i] = cmp.Or(part.get("message_content", "tool_call"), part)
	}
	if !slices.ContainsFunc(parts, isPart) && !slices.ContainsFunc(parts, isOutputItem) {
		return nil
	}
	return parts
}

// isOutputItem reports whether a part is a message in turn, as in OpenAI's Responses API.
func isOutputItem(v *value) bool { return v.word("type") == "message" && v.get("role") != nil }

func isPart(v *value) bool {
	if v.isList || v.get("role") != nil {
		return false
	}
	return toolCallIn(v) != nil || isToolResult(v) || partKind(v) != ""
}

// The kinds of part that are not media.
const (
	textPart      = "text"
	reasoningPart = "reasoning"
	documentPart  = "document"
)

func typeOf(part *value) string {
	return strings.ReplaceAll(part.word("type", "part_kind"), "-", "_")
}

// partKind returns one of the kinds of part, the name of a medium, or "".
func partKind(v *value) string {
	switch kind := strings.TrimPrefix(strings.TrimPrefix(typeOf(v), "input_"), "output_"); kind {
	case "text", "summary_text", "reasoning_text", "refusal":
		return textPart
	case "thinking", "reasoning", "redacted_thinking":
		return reasoningPart
	case "image", "image_url", "audio", "blob", "uri":
		return cmp.Or(v.word("modality"), strings.TrimSuffix(kind, "_url"))
	case "document", "search_result":
		if v.get("source") != nil {
			return documentPart
		}
	case "file":
		if v.get("file", "file_data", "file_id", "data", "mediaType", "mime_type") != nil {
			return "file"
		}
	}
	if data := v.get("inlineData", "inline_data", "fileData", "file_data"); data != nil {
		medium, _, _ := strings.Cut(data.word("mimeType", "mime_type"), "/")
		return cmp.Or(medium, "file")
	}
	switch rest := v.without(besideBodyKeys...).items(); {
	case len(rest) != 1:
		return ""
	case rest[0].key == "reasoningContent", rest[0].key == "text" && v.word("thought") == "true":
		return reasoningPart
	case rest[0].key == "text":
		return textPart
	case rest[0].key == "image" && rest[0].get("source") != nil:
		return "image"
	}
	return ""
}

// addedByProgram begins a part of a user's message that a coding agent put there.
var addedByProgram = []string{"<system-reminder>", "<ide_"}

func (p *parser) readPart(v *value, role Role) []*Message {
	if isOutputItem(v) {
		return p.readBody(v.get("content"), role)
	}
	if call := toolCallIn(v); call != nil {
		return p.listOf(Message{
			Role:   ToolCall,
			Tool:   cmp.Or(call.word(toolNameKeys...), strings.TrimSuffix(typeOf(call), "_call")),
			CallID: cmp.Or(call.word(callIDKeys...), v.word("id"), call.word("id")),
			Text:   p.argumentText(call.get(argumentKeys...)),
		})
	}
	if result := toolResultIn(v); result != nil {
		m := p.toolResult(result, result.get(resultKeys...))
		m.CallID = cmp.Or(m.CallID, result.word("id"))
		return p.listOf(m)
	}
	body := v.get("text", "thinking", "content", "summary", "refusal")
	switch kind := partKind(v); kind {
	case "":
		return p.listOf(Message{Role: role, Text: v.asText()})
	case textPart:
		if role == User && hasAnyPrefix(body.asText(), addedByProgram...) {
			role = System
		}
		return p.listOf(Message{Role: role, Text: body.asText()})
	case reasoningPart:
		bedrock := v.get("reasoningContent").get("reasoningText").get("text")
		return p.readBody(cmp.Or(body, bedrock), Reasoning)
	case documentPart:
		return p.readDocumentPart(v, role)
	default:
		return p.listOf(Message{Role: role, Text: "[" + kind + "]", IsMedia: true})
	}
}

// noArguments is the text of a tool call that is known to have none. That of a call whose
// arguments were not recorded is "".
const noArguments = "{}"

// argumentText returns a tool's arguments as compact JSON, however they were spelled, and
// any other text as it is.
func (p *parser) argumentText(v *value) string { return cmp.Or(p.decoded(v).asText(), noArguments) }

// readDocumentPart reads a document that was attached to a prompt, as text or as a file.
func (p *parser) readDocumentPart(v *value, role Role) []*Message {
	source := v.get("source")
	text := p.resultText(cmp.Or(v.get("content"), source.get("content")))
	if source.word("type") == "text" {
		text = source.word("data")
	}
	if text == "" {
		return p.listOf(Message{Role: role, Text: "[file]", IsMedia: true})
	}
	return p.listOf(Message{Role: Document, Text: text, Source: cmp.Or(source.text, v.word("title"))})
}

// toolCallIn returns the object with a tool call's name and arguments, if a part is such a call.
func toolCallIn(v *value) *value {
	inner := v.get("function", "functionCall", "function_call", "toolUse")
	if inner.get(toolNameKeys...) != nil && inner.get("description", "parameters") == nil {
		return inner
	}
	kind := typeOf(v)
	isTyped := strings.HasSuffix(kind, "tool_use") || strings.HasSuffix(kind, "_call")
	hasArguments := v.member("arguments") != nil || v.member("args") != nil
	isNamed := v.get("toolName") != nil || v.get("name") != nil && hasArguments
	if isTyped || isNamed && !isToolResult(v) {
		return v
	}
	return nil
}

func isToolResult(v *value) bool { return toolResultIn(v) != nil }

// toolResultIn returns the object with a tool's result, if a part is such a result.
func toolResultIn(v *value) *value {
	if inner := v.get("functionResponse", "function_response", "toolResult"); inner != nil {
		return inner
	}
	kind := typeOf(v)
	if strings.HasSuffix(kind, "tool_result") || strings.HasSuffix(kind, "_call_output") || kind == "tool_call_response" {
		return v
	}
	return nil
}

func (p *parser) toolResult(holder, body *value) Message {
	return Message{
		Role:    ToolResult,
		Tool:    holder.word(toolNameKeys...),
		CallID:  holder.word(callIDKeys...),
		Text:    p.resultText(body),
		IsError: holder.word("is_error", "isError") == "true" || holder.word("status") == "error",
	}
}

// resultText returns what a tool gave, without the envelope that a framework put around
// it. Data that is no such envelope stays as it was written.
func (p *parser) resultText(v *value) string {
	for range deepest {
		inner := p.decoded(v)
		if inner.isEmpty() {
			break
		}
		if content := resultInEnvelope(inner); content != nil {
			v = content
			continue
		}
		if !inner.isList || slices.ContainsFunc(inner.items(), isData) {
			break
		}
		var texts []string
		for _, part := range inner.items() {
			for _, m := range p.readPart(part, ToolResult) {
				texts = append(texts, m.Text)
			}
		}
		return strings.Join(texts, "\n")
	}
	return v.asText()
}

// isData reports whether an item of a tool's result is the tool's own, rather than a part.
func isData(item *value) bool {
	return item.isList || partKind(item) == "" && !isToolResult(item)
}

// resultInEnvelope returns the content of an envelope around a tool's result, or nil.
func resultInEnvelope(v *value) *value {
	items := v.items()
	isToolMessage := cmp.Or(classRole(v), knownRole(v.word("role", "type"))) == ToolResult
	switch {
	case v.isList:
		return nil
	case isToolMessage:
		return cmp.Or(v.member("content"), v.get("kwargs", "data").member("content"))
	case len(items) == 1 && (items[0].key == "output" || items[0].key == "result"):
		return items[0]
	case len(items) == 2 && slices.Contains([]string{"text", "json", "content", "error_text", "error_json"}, typeOf(v)):
		return v.member("value") // the Vercel AI SDK
	case v.get("content") != nil && v.get("content").isList && v.without("content", "isError", "structuredContent").isEmpty():
		return v.get("content") // the Model Context Protocol
	}
	return nil
}

// readDefinitions returns a message for each tool that a model was offered.
func (p *parser) readDefinitions(v *value) []*Message {
	if v.isEmpty() || p.depth >= deepest {
		return nil
	}
	p.depth++
	defer func() { p.depth-- }()
	return p.remember(v, Definition, func() (messages []*Message) {
		inner := p.decoded(v)
		if inner.isList {
			for _, item := range inner.items() {
				messages = append(messages, p.readDefinitions(item)...)
			}
			return messages
		}
		if nested := cmp.Or(inner.get(definitionKeys...), inner.get("tool").get("json_schema")); nested != nil {
			return p.readDefinitions(nested)
		}
		name := cmp.Or(inner.get("function", "toolSpec"), inner).word("name")
		return p.listOf(Message{Role: Definition, Tool: name, Text: v.asText()})
	})
}
