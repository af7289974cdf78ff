package price_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/price/list"
	"github.com/tracewalk/tracewalk/model/record"
)

// Claude Code 2.1.358 printed each of these costs for this usage, against a mock server.
func TestSupplementAgreesWithClaudeCode(t *testing.T) {
	for _, test := range []struct {
		model, tier, region string
		newInput            uint32
		want                float64
	}{
		{"claude-opus-5-6", "", "", 1009, 0.1072982},
		{"claude-opus-5-6", "fast", "", 1009, 0.1845964},
		{"claude-opus-5-6", "fast", "us", 1009, 0.20005604},
		{"claude-opus-5-6", "", "us", 301_009, 1.43502802},
		{"claude-sonnet-5-6", "", "", 1009, 0.0686491},
		{"claude-sonnet-5-6", "", "us", 301_009, 0.73251401},
		{"claude-fable-5-2", "fast", "", 1009, 0.3191844},
		{"claude-fable-5-2", "", "us", 301_009, 2.82905142},
		{"claude-mythos-5-2", "", "", 1009, 0.1745922},
		{"claude-opus-5-5", "fast", "", 1009, 0.1845964},
		{"claude-opus-5", "fast", "", 1009, 0.248256},
		{"claude-opus-4-8", "fast", "", 1009, 0.248256},
		{"claude-opus-4-7", "fast", "", 1009, 0.684768},
		{"claude-opus-4-6", "fast", "", 1009, 0.684768},
	} {
		usage := record.Usage{Input: test.newInput + 60_028, CacheRead: 50_021, CacheWrite: 10_007, CacheWriteHour: 3001, Output: 211}
		billing := &model.Billing{ServiceTier: test.tier, Region: test.region, Measures: record.Measures{field.WebSearches: 3}}
		got := explain(t, price.New().Tariff(model.Route{Model: test.model}), model.Charge{Usage: usage, At: noon, Billing: billing})
		if !near(got.Dollars, test.want) || got.Source != model.PriceList {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func TestWorkingNamesTheBillingFacts(t *testing.T) {
	for _, test := range []struct {
		model  string
		charge model.Charge
		want   string
	}{
		{"claude-opus-5-6", model.Charge{Billing: &model.Billing{ServiceTier: "fast", Region: "us"}}, "fast tier, region us at 1.1 times"},
		{"gpt-5.5", model.Charge{Usage: record.Usage{Input: 1e6}, Summed: true}, "no long-context rate for a sum"},
		{"gpt-4o", model.Charge{Billing: &model.Billing{ResponseCache: field.CacheHit}}, "answered from its cache"},
	} {
		if got := explain(t, price.New().Tariff(model.Route{Model: test.model}), test.charge); !strings.Contains(got.Basis, test.want) {
			t.Errorf("basis = %q, want %q", got.Basis, test.want)
		}
	}
}

func TestUserPriceCoversEveryBillingFact(t *testing.T) {
	charge := ordinary
	charge.Reported = 5
	charge.Billing = &model.Billing{ServiceTier: "flex", Region: "us", OwnKey: true, Measures: record.Measures{field.AudioInput: 9}}
	got := explain(t, pricer(t, "1/1").Tariff(model.Route{Model: "claude-opus-5-6"}), charge)
	if !near(got.Dollars, 0.0011) || got.Source != model.PriceUser || got.Doubts != nil {
		t.Errorf("got %+v", got)
	}
}

func TestRatesOfACall(t *testing.T) {
	charge := model.Charge{Reported: 1, Billing: &model.Billing{ServiceTier: "fast"}}
	for name, want := range map[string]model.Rates{
		"claude-opus-5-5": {Input: 8, CacheRead: 0.4, CacheWrite: 10, CacheWriteHour: 16, Output: 40, Reasoning: 40, Known: true, ContextWindow: 1e6},
		"gpt-4o":          {Input: 1, CacheRead: 3, CacheWrite: 4, CacheWriteHour: 4, Output: 2, Reasoning: 2, Known: true, ContextWindow: 128_000},
		"qwen3:8b":        {Known: true},
		"acme":            {},
	} {
		if got := pricer(t, "gpt-4o=1/2/3/4").Tariff(model.Route{Model: name}).Rates(charge); got != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

// edition returns the JSON of a list with all but some of the built-in models, and some others.
func edition(t *testing.T, lacking, added int) []byte {
	t.Helper()
	var providers []any
	add := func(provider, id string) {
		entry := map[string]any{"id": id, "match": map[string]string{"equals": id}, "prices": map[string]int{}}
		providers = append(providers, map[string]any{"id": provider, "models": []any{entry}})
	}
	for name := range list.BuiltIn().Models() {
		provider, id, _ := strings.Cut(name, " ")
		add(provider, id)
	}
	for i := range added {
		add("acme", strings.Repeat("m", i+1))
	}
	data, err := json.Marshal(providers[lacking:])
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAnOlderEditionIsRefused(t *testing.T) {
	if _, err := price.NewUpdate(edition(t, 20, 2), "a list", time.Now()); err == nil || !strings.Contains(err.Error(), "older") {
		t.Errorf("error = %v", err)
	}
	if update, err := price.NewUpdate(edition(t, 2, 20), "a list", time.Now()); err != nil || update.Added != 20 {
		t.Errorf("added %d, error = %v", update.Added, err)
	}
}
