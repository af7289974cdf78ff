package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestSpellingsOfOneModel(t *testing.T) {
	for names, want := range map[[2]string]bool{
		{"gpt-4o", "gpt-4o"}:                         true,
		{"azure/GPT-4o", "openai/gpt-4o-2024-08-06"}: true,
		{"nova-pro", "us.amazon.nova-pro-v1:0"}:      true,
		{"llama3", "llama3:latest"}:                  true,
		{"gpt-4o", "gpt-4o-mini"}:                    false,
		{"gpt-4", "gpt-4o"}:                          false,
		{"claude-sonnet-4", "claude-sonnet-4-5"}:     false,
		{"gpt-4o", "o3"}:                             false,
		{"gpt-4o", ""}:                               false,
		{"", ""}:                                     false,
	} {
		symbols := record.NewSymbols()
		a := symbols.Intern(names[0])
		b := symbols.Intern(names[1])
		if isSameModel(a, b, symbols) != want || isSameModel(b, a, symbols) != want {
			t.Errorf("%v: want %v", names, want)
		}
	}
}
