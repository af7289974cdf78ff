package record

import "testing"

func TestDirection(t *testing.T) {
	for key, want := range map[string]Direction{
		"gen_ai.tool.call.arguments": Inward, "arguments.city.name": Inward, "input.value": Inward,
		"tool.args": Inward, "arguments.length": Inward, "input.length": Neither,
		"tool_result": Outward, "output.value": Outward,
		"input.mime_type": Neither, "input_tokens": Neither, "top_k": Neither, "": Neither,
	} {
		if got := (Attribute{Key: key}).Direction(); got != want {
			t.Errorf("%q has direction %d, want %d", key, got, want)
		}
	}
}
