package price_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestParseOverride(t *testing.T) {
	for text, want := range map[string]price.Override{
		"3/15":                        {Input: 3, Output: 15, Cached: 3, CacheWrite: 3},
		"3/15/0":                      {Input: 3, Output: 15, CacheWrite: 3},
		"3/15/0.3/3.75":               {Input: 3, Output: 15, Cached: 0.3, CacheWrite: 3.75},
		" GPT-4o = $2.50 / $10 / .5 ": {Model: "GPT-4o", Input: 2.5, Output: 10, Cached: 0.5, CacheWrite: 2.5},
		"org/m[fast=true]=0/0":        {Model: "org/m[fast=true]"},
		"llama3.2:3b= Local":          {Model: "llama3.2:3b", Local: true},
	} {
		if got, err := price.ParseOverride(text); err != nil || got != want {
			t.Errorf("ParseOverride(%q) = %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestParseOverrideSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":          "two to four rates",
		"m=3":       "two to four rates",
		"1/2/3/4/5": "two to four rates",
		"=3/15":     "no model",
		"local":     "which model",
		"/5":        "input rate is missing",
		"3/-15":     "output rate -15 is negative",
		"3/15/NaN":  `cached rate "NaN" is not a number`,
		"2,5/10":    `"2,5" is not a number`,
		"inf/1":     "more than a dollar a token",
	} {
		if _, err := price.ParseOverride(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("ParseOverride(%q): error = %v, want %q", text, err, want)
		}
	}
}

func TestWhichOverrideApplies(t *testing.T) {
	p := pricer(t, "gpt-4o-2024-05-13=1/0", "gpt-4o=9/0", "GPT-4O=2/0", "helpdesk=3/0", "llama3.2=4/0", "9/0", "5/0")
	for route, want := range map[model.Route]float64{
		{Model: "gpt-4o-2024-05-13"}:                           1,
		{Model: "gpt-4o-2024-05-13", RequestModel: "gpt-4o"}:   1,
		{Model: "Gpt-4o"}:                                      2,
		{Model: "gpt-4o-2024-08-06"}:                           2,
		{Model: "openai/gpt-4o@20240806"}:                      2,
		{Model: "gpt-4o-2024-08-06", RequestModel: "helpdesk"}: 3,
		{Model: "llama3.2:latest"}:                             4,
		{Model: "llama3.2:1b"}:                                 5,
		{Model: "gpt-4o-mini"}:                                 5,
		{}:                                                     5,
	} {
		if got, _ := p.Tariff(route).Cost(&model.Charge{Usage: record.Usage{Input: 1e6}}); got != want {
			t.Errorf("%+v costs %v, want %v", route, got, want)
		}
	}
}

func TestUserPriceOfCache(t *testing.T) {
	charge := model.Charge{Usage: record.Usage{Input: 6e6, CacheRead: 3e6, CacheWrite: 2e6, CacheWriteHour: 1e6}}
	for text, want := range map[string]float64{"2/10": 12, "2/10/0.5": 7.5, "2/10/0.5/3": 9.5} {
		if got := explain(t, pricer(t, text).Tariff(model.Route{Model: "claude-opus-4-5"}), charge); got.Dollars != want {
			t.Errorf("%s: got %+v, want %v", text, got, want)
		}
	}
}
