package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

func TestCasesAndInputsGoTogether(t *testing.T) {
	cases := allCases()
	for _, c := range cases {
		if _, err := workload.Find(c.input); err != nil {
			t.Error(err)
		}
	}
	for _, input := range workload.Inputs() {
		if !slices.ContainsFunc(cases, func(c benchCase) bool { return c.input == input.Name }) {
			t.Errorf("no case reads %s", input.Name)
		}
	}
}

func TestChecksTellRightFromWrong(t *testing.T) {
	truth := workload.Totals{"traces": 1, "spans": 1, "input_tokens": 7, "output_tokens": 0, "errors": 1, "model_calls": 1}
	// Each answer is right as it stands, and wrong with its first 7 changed, or else when it is empty.
	for name, test := range map[string]struct {
		check  checker
		output string
	}{
		"stats":   {sameTotals, `{"totals": {"traces": 1, "spans": 1, "input_tokens": 7, "errors": 1, "model_calls": 1}}`},
		"diff":    {sidesAddUp, `{"before": {"input_tokens": 7, "model_calls": 1, "models": []}, "after": {"input_tokens": 0}}`},
		"tree":    {treeTotals, `{"traces": [{"spans": [{"input_tokens": 7}]}]}`},
		"tail":    {tailTotals, `{"input_tokens": 7} {"input_tokens": 7, "update": true}`},
		"why":     {findingForEachFault, `{"traces": [{"findings": [{"kind": "error"}]}]}`},
		"read":    {twoMessagesForEachCall, `{"conversations": [{"messages": [{}, {}]}]}`},
		"check":   {rulesHold(2), "✓ one\n✓ two\n"},
		"DuckDB":  {duckDB("").check, `[{"tokens_in": "7"}, {"tokens_in": null}]`},
		"ccusage": {checkCCUsage, `{"totals": {"cacheReadTokens": 7}}`},
	} {
		wrong := "{}"
		if strings.Contains(test.output, "7") {
			wrong = strings.Replace(test.output, "7", "8", 1)
		}
		if err := test.check(answer{output: strings.NewReader(test.output), truth: truth}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if test.check(answer{output: strings.NewReader(wrong), truth: truth}) == nil {
			t.Errorf("%s accepts %s", name, wrong)
		}
	}
}
