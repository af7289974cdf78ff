package acceptance

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model/conversation/conversationtest"
)

// bill is the part of the output of `context --json` that the tests check.
type bill struct {
	Contexts []struct {
		Input   float64 `json:"input_tokens"`
		Cost    float64 `json:"input_cost"`
		Sources []struct {
			Kind, Name    string
			Tokens, Calls int
			Input         float64 `json:"input_tokens"`
			Cost          float64
		}
		Losses []struct {
			Call, Tokens, Line int
			Cause, Part        string
		} `json:"cache_losses"`
	}
}

func billOf(t *testing.T, binary string, args []string, input string) (b bill) {
	t.Helper()
	output := run(t, binary, []string{"context", "--json"}, args, input)
	if err := json.Unmarshal(output, &b); err != nil || b.Contexts == nil {
		t.Fatalf("not the JSON of context (%v): %.200s", err, output)
	}
	return b
}

func TestSourcesAddUpToTheInput(t *testing.T) {
	forEachCase(t, func(t *testing.T, binary, input string, e expectation) {
		checkSums(t, billOf(t, binary, e.Args, input), stats(t, binary, e.Args, input))
	})
}

func checkSums(t *testing.T, b bill, whole answer) {
	var allInput, allCost float64
	for _, c := range b.Contexts {
		var input, cost float64
		for _, s := range c.Sources {
			input += s.Input
			cost += s.Cost
		}
		if input != c.Input || math.Abs(cost-c.Cost) > tolerance {
			t.Errorf("sources have %v tokens and $%v, and their context %v and $%v", input, cost, c.Input, c.Cost)
		}
		allInput += input
		allCost += cost
	}
	if allInput != whole.Totals["input_tokens"] || allCost > whole.Totals["cost"].(float64)+tolerance {
		t.Errorf("contexts have %v tokens and $%v, of %v and $%v", allInput, allCost, whole.Totals["input_tokens"], whole.Totals["cost"])
	}
}

func TestTheCausesOfACostlyRecording(t *testing.T) {
	binary := build(t)
	costly := billOf(t, binary, nil, "testdata/frameworks/langgraph-60-steps-costly.jsonl.zst").Contexts[0]
	if first := costly.Sources[0]; first.Name != "fetch_logs" || first.Calls != 48 {
		t.Errorf("the first source is %+v", first)
	}
	if len(costly.Losses) != 59 || costly.Losses[0].Part != "system" || costly.Losses[0].Line != 1 {
		t.Errorf("the losses are %+v", costly.Losses)
	}
	if losses := billOf(t, binary, nil, "testdata/frameworks/langgraph-60-steps.jsonl.zst").Contexts[0].Losses; len(losses) > 0 {
		t.Errorf("its healthy twin has the losses %+v", losses)
	}
}

// countedFacts lists the tools' results and the losses, without what only text can tell.
func (b bill) countedFacts() (facts []string) {
	for _, c := range b.Contexts {
		for _, s := range c.Sources {
			if s.Kind == "tool_result" {
				facts = append(facts, fmt.Sprint(s.Name, s.Tokens, s.Calls))
			}
		}
		for _, loss := range c.Losses {
			facts = append(facts, fmt.Sprint(loss.Call, loss.Tokens, loss.Cause == "expired"))
		}
	}
	return facts
}

func TestACopyHasTheSameResultsAndLosses(t *testing.T) {
	binary := build(t)
	write := func(text []byte) string {
		path := filepath.Join(t.TempDir(), "input.jsonl")
		if err := os.WriteFile(path, text, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	inputs := map[string]string{"the costly recording": "testdata/frameworks/langgraph-60-steps-costly.jsonl.zst"}
	for dialect, text := range conversationtest.Dialects {
		for _, cache := range []conversationtest.Cache{conversationtest.Clock, conversationtest.Idle} {
			story := conversationtest.New(conversationtest.Options{Steps: 20, Cache: cache, Compact: true})
			inputs[fmt.Sprint(dialect, cache)] = write([]byte(text(story)))
		}
	}
	for name, original := range inputs {
		want := billOf(t, binary, nil, original).countedFacts()
		got := billOf(t, binary, nil, write(run(t, binary, []string{"redact"}, nil, original))).countedFacts()
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("the copy of %s gives\n%v\nand the original\n%v", name, got, want)
		}
	}
}
