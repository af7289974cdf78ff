package proxy

import (
	"slices"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// toolUse is a model's request for a tool, and what the program answered.
type toolUse struct{ call, result *conversation.Message }

// toolUses pairs the tools that a reply asked for with their results among the messages of
// the next request. A tool with no result is not known to have run, and is left out.
func toolUses(asked, messages []*conversation.Message) []toolUse {
	// Earlier rounds have had their spans, so only the end of the messages counts.
	start := len(messages)
	for wanted := len(asked); wanted > 0 && start > 0; {
		start--
		if messages[start].Role == conversation.ToolCall {
			wanted--
		}
	}
	// The request's own copies have the ids that its results refer to.
	if quoted := withRole(messages[start:], conversation.ToolCall); len(quoted) > 0 {
		asked = quoted
	}
	results := withRole(messages[start:], conversation.ToolResult)
	var uses []toolUse
	for _, call := range asked {
		if i := slices.IndexFunc(results, func(result *conversation.Message) bool { return mayAnswer(result, call) }); i >= 0 {
			uses = append(uses, toolUse{call, results[i]})
			results = slices.Delete(results, i, i+1)
		}
	}
	return uses
}

// mayAnswer goes by ids, or else by names. Without either, results come in the order of the calls.
func mayAnswer(result, call *conversation.Message) bool {
	if result.CallID != "" && call.CallID != "" {
		return result.CallID == call.CallID
	}
	return result.Tool == "" || result.Tool == call.Tool
}

func withRole(messages []*conversation.Message, role conversation.Role) (chosen []*conversation.Message) {
	for _, m := range messages {
		if m.Role == role {
			chosen = append(chosen, m)
		}
	}
	return chosen
}

func (use toolUse) detail() (detail record.Detail) {
	add := func(key, value string) {
		if value != "" {
			detail.Attributes = append(detail.Attributes, record.Attribute{Key: key, Value: value, Type: field.Text})
		}
	}
	add("gen_ai.tool.call.id", use.call.CallID)
	add(reader.ArgumentsKey, use.call.Text)
	add(reader.ResultKey, use.result.Text)
	return detail
}
