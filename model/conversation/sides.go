package conversation

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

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

// IsExchanged reports whether the field is one that an Exchange is read from.
func (f Field) IsExchanged() bool { return f.side() != noSide }

// sideByWord places a key that no convention lists by its last word.
var sideByWord = map[string]side{
	"prompt": inputSide, "messages": inputSide, "question": inputSide, "input": inputSide, "arguments": inputSide,
	"response": outputSide, "completion": outputSide, "answer": outputSide, "reply": outputSide, "output": outputSide,
	"documents": documentSide, "docs": documentSide, "chunks": documentSide,
}

// isExchanged reports whether an attribute holds part of an exchange.
func isExchanged(a record.Attribute, root string) bool {
	if isWithheld(a.Value) || !(Field{Key: root}).IsExchanged() {
		return false
	}
	describesValue := a.Key != root && a.Direction() == record.Neither && strings.Contains(a.Key, "put.")
	return !describesValue && a.Class() == field.Content
}

// isWithheld reports whether a value only stands in for one that was not recorded.
func isWithheld(text string) bool {
	const longest = 20
	if len(text) > longest {
		return false
	}
	word := strings.ToLower(strings.Trim(text, `"_*<>[] `))
	isMarked := len(word) < len(strings.TrimSpace(text)) || text == "REDACTED"
	isEmpty := word == "" && text != "[]" || word == "null"
	return isEmpty || isMarked && slices.Contains([]string{"redacted", "hidden", "masked", "omitted"}, word)
}
