package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Exchange is what went into a step and what came out of it.
type Exchange struct {
	Tools         []*Message // the definitions that a model was offered
	Input, Output []*Message

	// asides are what entered a coding agent's turn while it ran.
	asides []aside
	// pause is what the step asked a person as it stopped to wait for them.
	pause []*Message
}

// Parse reads the content of one span. A tool has at most one message each way, and a
// retrieval gives documents. Text that names no speaker is the user's on the way in and
// the assistant's on the way out.
func Parse(detail record.Detail, kind record.Kind) Exchange {
	x := new(parser).exchange(detail, kind)
	x.Input = withRole(x.Input, User)
	x.Output = withRole(x.Output, Assistant)
	return x
}

// withRole gives a role to the messages that have none.
func withRole(messages []*Message, role Role) []*Message {
	if !slices.ContainsFunc(messages, lacksRole) {
		return messages
	}
	messages = slices.Clone(messages)
	for i, m := range messages {
		messages[i] = m.as(cmp.Or(m.Role, role))
	}
	return messages
}

func lacksRole(m *Message) bool { return m.Role == "" }

// exchange is Parse, but leaves a message without a role where the record gives none.
func (p *parser) exchange(detail record.Detail, kind record.Kind) Exchange {
	defer p.release(p.used)
	var sides [sideCount][]Field
	var asides []aside
	var pause []*Message
	add := func(attributes []record.Attribute) {
		fields, _ := split(attributes, isExchanged)
		for _, f := range fields {
			sides[f.side()] = append(sides[f.side()], f)
		}
	}
	attributes, events := timeLaterPrompts(detail)
	add(attributes)
	for _, event := range events {
		if event.Name == record.PromptEvent || event.Name == record.SummaryEvent {
			asides = append(asides, p.readAsides(event)...)
		} else {
			add(event.Attributes)
			pause = append(pause, p.readPause(event)...)
		}
	}
	switch kind {
	case record.KindTool:
		return p.toolExchange(sides, callID(detail))
	case record.KindRetrieval:
		return Exchange{Output: p.best(slices.Concat(sides[documentSide], sides[outputSide]), readAsDocuments)}
	}
	x := p.chatExchange(sides)
	x.asides = asides
	x.pause = pause
	return x
}

func callID(detail record.Detail) string {
	for _, a := range detail.Attributes {
		if field.Lookup(a.Key).Handling == field.ToolCallID {
			return strings.Clone(a.Value)
		}
	}
	return ""
}

func (p *parser) chatExchange(sides [sideCount][]Field) (x Exchange) {
	x.Tools = p.best(sides[definitionSide], Field.read)
	instructions := p.best(sides[instructionSide], Field.read)
	documents := p.best(sides[documentSide], readAsDocuments)
	var offered []*Message
	for _, m := range p.best(sides[inputSide], Field.read) {
		switch m.Role {
		case Other:
		case Definition:
			offered = append(offered, m)
		case System:
			instructions = slices.DeleteFunc(instructions, func(given *Message) bool { return given.Hash == m.Hash })
			fallthrough
		default:
			x.Input = append(x.Input, m)
		}
	}
	x.Input = slices.Concat(instructions, documents, x.Input)
	if len(x.Tools) == 0 {
		x.Tools = offered
	}
	for _, m := range p.best(sides[outputSide], Field.read) {
		switch m.Role {
		case Other, Definition:
		case System: // a reply may repeat its request's instructions
			if !slices.ContainsFunc(x.Input, func(sent *Message) bool { return sent.Role == System }) {
				x.Input = slices.Insert(x.Input, 0, m)
			}
		default:
			x.Output = append(x.Output, m)
		}
	}
	return x
}

func (p *parser) toolExchange(sides [sideCount][]Field, id string) Exchange {
	arguments := func(f Field, p *parser) []*Message {
		v := f.value()
		if inner := p.decoded(v); len(inner.items()) == 1 && f.Key != "gen_ai.tool.call.arguments" {
			v = cmp.Or(inner.get("input", "input_str"), v) // LangSmith wraps what is no object
		}
		return p.listOf(Message{Role: ToolCall, CallID: id, Text: p.argumentText(v)})
	}
	result := func(f Field, p *parser) []*Message {
		v := f.value()
		if v.text != "" && hasAnyPrefix(v.text, `"`) {
			v.text = p.unquote(v.text)
		}
		return p.listOf(Message{Role: ToolResult, CallID: id, Text: p.resultText(v)})
	}
	x := Exchange{Input: p.first(sides[inputSide], arguments), Output: p.first(sides[outputSide], result)}
	if len(x.Output) == 0 {
		x.Output = p.best(sides[documentSide], readAsDocuments)
	}
	if len(x.Input) == 0 {
		x.Input = p.listOf(Message{Role: ToolCall, CallID: id})
	}
	return x
}

// unquote returns the text of a JSON string, and any other text as it is.
func (p *parser) unquote(text string) string {
	json, err := p.nextJSONParser().Parse(text)
	if err != nil {
		return text
	}
	return newValue("", json).text
}

// fieldReader is one way to read a field.
type fieldReader func(Field, *parser) []*Message

func readAsDocuments(f Field, p *parser) []*Message { return p.readDocuments(f.value()) }

// first reads fields that each give one message, and returns that of the first. A key that
// is meant for a tool's arguments or result goes before one for any step's.
func (p *parser) first(fields []Field, read fieldReader) []*Message {
	if len(fields) == 0 {
		return nil
	}
	isForTools := func(f Field) bool {
		meaning := field.Lookup(f.Key).Meaning
		return meaning == field.ToolArguments || meaning == field.ToolResult
	}
	return read(fields[max(slices.IndexFunc(fields, isForTools), 0)], p)
}
