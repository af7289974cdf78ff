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

// aside is a prompt that was typed during a turn, or the summary of a compaction.
type aside struct {
	*Message
	time      int64
	isSummary bool
}

// ParseBodies reads a model call from the JSON of a provider's request and reply. Either may be "".
func ParseBodies(request, reply string) Exchange {
	detail := record.Detail{Attributes: []record.Attribute{{Key: "input", Value: request}, {Key: "output", Value: reply}}}
	return Parse(detail, record.KindChat)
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
		fields, _ := split(attributes, isSpoken)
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
	x := p.spokenExchange(sides)
	x.asides = asides
	x.pause = pause
	return x
}

// timeLaterPrompts moves a turn's prompts, bar the first, to the events that give their times.
func timeLaterPrompts(detail record.Detail) ([]record.Attribute, []record.Event) {
	var timed []int
	for i, event := range detail.Events {
		if event.Name == record.PromptEvent && len(event.Attributes) == 0 {
			timed = append(timed, i)
		}
	}
	if len(timed) < 2 {
		return detail.Attributes, detail.Events
	}
	var attributes []record.Attribute
	events := slices.Clone(detail.Events)
	prompts := 0
	for _, a := range detail.Attributes {
		if a.Direction() == record.Inward {
			prompts++
		}
		if a.Direction() == record.Inward && 1 < prompts && prompts <= len(timed) {
			events[timed[prompts-1]].Attributes = []record.Attribute{a}
		} else {
			attributes = append(attributes, a)
		}
	}
	return attributes, events
}

func (p *parser) readAsides(event record.Event) (asides []aside) {
	fields, _ := split(event.Attributes, isSpoken)
	for _, m := range withRole(p.best(fields, Field.read), User) {
		asides = append(asides, aside{m, event.Time, event.Name == record.SummaryEvent})
	}
	return asides
}

// side is the part that a field plays in an exchange.
type side uint8

const (
	noSide side = iota
	instructionSide
	definitionSide
	documentSide
	inputSide
	outputSide
	sideCount
)

func (f Field) side() side {
	switch field.Lookup(f.Key).Meaning {
	case field.Instructions:
		if f.holdsDefinitions() {
			return definitionSide
		}
		return instructionSide
	case field.Documents:
		return documentSide
	case field.Input, field.ToolArguments:
		return inputSide
	case field.Output, field.ToolResult:
		return outputSide
	case field.None:
		return sideByWord[strings.ToLower(f.Key[strings.LastIndexAny(f.Key, "._")+1:])]
	}
	return noSide
}

// IsSpoken reports whether the field is one that an Exchange is read from.
func (f Field) IsSpoken() bool { return f.side() != noSide }

// sideByWord places a key that no convention lists by its last word.
var sideByWord = map[string]side{
	"prompt": inputSide, "messages": inputSide, "question": inputSide, "input": inputSide, "arguments": inputSide,
	"response": outputSide, "completion": outputSide, "answer": outputSide, "reply": outputSide, "output": outputSide,
	"documents": documentSide, "docs": documentSide, "chunks": documentSide,
}

// isSpoken reports whether an attribute holds part of an exchange.
func isSpoken(a record.Attribute, root string) bool {
	if IsWithheld(a.Value) || !(Field{Key: root}).IsSpoken() {
		return false
	}
	describesValue := a.Key != root && a.Direction() == record.Neither && strings.Contains(a.Key, "put.")
	return !describesValue && a.Class() == field.Content
}

// IsWithheld reports whether a value only stands in for one that was not recorded.
func IsWithheld(text string) bool {
	const longest = 20
	if len(text) > longest {
		return false
	}
	word := strings.ToLower(strings.Trim(text, `"_*<>[] `))
	isMarked := len(word) < len(strings.TrimSpace(text)) || text == "REDACTED"
	isEmpty := word == "" && text != "[]" || word == "null"
	return isEmpty || isMarked && slices.Contains([]string{"redacted", "hidden", "masked", "omitted"}, word)
}

func callID(detail record.Detail) string {
	for _, a := range detail.Attributes {
		if field.Lookup(a.Key).Handling == field.ToolCallID {
			return strings.Clone(a.Value)
		}
	}
	return ""
}

func (p *parser) spokenExchange(sides [sideCount][]Field) (x Exchange) {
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
		return p.say(Message{Role: ToolCall, CallID: id, Text: p.argumentText(v)})
	}
	result := func(f Field, p *parser) []*Message {
		v := f.value()
		if v.text != "" && hasAnyPrefix(v.text, `"`) {
			v.text = p.unquote(v.text)
		}
		return p.say(Message{Role: ToolResult, CallID: id, Text: p.resultText(v)})
	}
	x := Exchange{Input: p.first(sides[inputSide], arguments), Output: p.first(sides[outputSide], result)}
	if len(x.Output) == 0 {
		x.Output = p.best(sides[documentSide], readAsDocuments)
	}
	if len(x.Input) == 0 {
		x.Input = p.say(Message{Role: ToolCall, CallID: id})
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

// families begin the keys of fields that each hold a part of one prompt or reply. Any other
// fields on one side of a span are copies of one another.
var families = [][]string{
	{"gen_ai.user.message", "gen_ai.assistant.message", "gen_ai.tool.message"},
	{"gen_ai.choice"},
	{"ai.response.", "ai.result."},
}

func (f Field) family() string {
	for _, prefixes := range families {
		if hasAnyPrefix(f.Key, prefixes...) {
			return prefixes[0]
		}
	}
	return f.Key
}

// best reads the fields of one side, and returns the messages of the copy that tells most.
func (p *parser) best(fields []Field, read fieldReader) (best []*Message) {
	var order []string
	copies := map[string][]*Message{}
	for _, f := range fields {
		family := f.family()
		if _, known := copies[family]; !known {
			order = append(order, family)
		}
		copies[family] = append(copies[family], read(f, p)...)
	}
	var bestRank []int
	for _, family := range order {
		if own := rank(copies[family], family); slices.Compare(own, bestRank) > 0 {
			best = copies[family]
			bestRank = own
		}
	}
	return best
}

// rank orders the copies of a prompt or a reply: by the messages that have a speaker, then
// by their ids and sources, then by whether the key is meant for messages, then by length.
func rank(messages []*Message, key string) []int {
	var spoken, labelled, meant, length int
	for _, m := range messages {
		if m.Role == Other {
			continue
		}
		if m.Role != "" && m.Role != Definition {
			spoken++
		}
		if m.CallID != "" || m.Source != "" {
			labelled++
		}
		length += len(m.Text)
	}
	if strings.HasSuffix(key, "messages") && length > 0 {
		meant = 1
	}
	return []int{spoken, labelled, meant, length}
}
