package field

import (
	"slices"
	"strings"
	"testing"
)

func TestEachKeyHasOneRow(t *testing.T) {
	seen := map[string]bool{}
	for _, row := range slices.Concat(table, slices.Concat(dialects...)) {
		for key := range strings.FieldsSeq(row.keys) {
			if seen[normalKey(key)] {
				t.Errorf("%s is listed twice", key)
			}
			seen[normalKey(key)] = true
		}
	}
}

func TestItemsOfContentAreContent(t *testing.T) {
	for key, want := range map[string]Meaning{
		"llm.input_messages.12.message.contents.0.message_content.text": Input,
		"gen_ai.completion.0.tool_calls.1.arguments":                    Output,
		"gen_ai.completion.1.finish_reason":                             Finish,
		"attributes.gen_ai.prompt.3.content":                            Input,
		"llm.prompts.0":                                                 Input,
		"llm.tools.0.tool.json_schema":                                  Instructions,
		"retrieval.documents.2.document.metadata":                       Documents,
		"retrieval.documents.2.document.score":                          None,
		"llm.input_messages.0.message.role":                             None,
	} {
		if got := Lookup(key).Meaning; got != want {
			t.Errorf("%s means %d, want %d", key, got, want)
		}
	}
}

func TestSettingsAreNotHidden(t *testing.T) {
	for key, value := range map[string]string{
		"query_source": "sdk", "gen_ai.request.reasoning_effort": "high", "openai.response.service_tier": "default",
		"tool_result_size_bytes": "38", "gen_ai.server.time_to_first_token": "1326", "prompt.id": "78b8-19",
	} {
		if class := Classify(key, value, Text); class == Content || class == UserID {
			t.Errorf("%s is %v", key, class)
		}
	}
	if class := Classify("query_source", "what they asked me", Text); class != Content {
		t.Errorf("prose under a setting's key is %v", class)
	}
}
