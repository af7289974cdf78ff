package price

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price/list"
)

// This file has the prices that the built-in list lacks. A list always comes first, so a
// row can be deleted once the built-in list has it. Add none without a source.

// The sources.
const (
	// Claude Code was run against a mock server, and printed the cost of a known usage.
	claudeCode       = "the costs that Claude Code 2.1.358 prints"
	anthropicBatch   = "https://platform.claude.com/docs/en/build-with-claude/batch-processing#pricing"
	genaiPricesMain  = "https://github.com/pydantic/genai-prices/blob/0061d6e748a0/prices/new_data/v2/data.json"
	sameAsGPT62Astra = "priced as gpt-6.2-astra by https://github.com/BerriAI/litellm/discussions/58200"
)

// tokenRates are dollars per million tokens.
type tokenRates struct{ input, cacheRead, cacheWrite, cacheWriteHour, output float64 }

// extraModel is a model that the built-in list lacks.
type extraModel struct {
	provider, id string
	prices       list.Prices
	source       string
}

var extraModels = []extraModel{
	{"anthropic", "claude-opus-5-6", claudePrices(tokenRates{4, 0.2, 5, 8, 20}), claudeCode},
	{"anthropic", "claude-sonnet-5-6", claudePrices(tokenRates{2, 0.1, 2.5, 4, 10}), claudeCode},
	{"anthropic", "claude-fable-5-2", claudePrices(tokenRates{8, 0.2, 10, 16, 40}), claudeCode},
	{"anthropic", "claude-mythos-5-2", claudePrices(tokenRates{8, 0.2, 10, 16, 40}), claudeCode},
	{"openai", "gpt-6.3-astra", gpt6Prices(tokenRates{8, 0.4, 10, 10, 40}, tokenRates{16, 0.8, 20, 20, 60}), sameAsGPT62Astra},
	{"openai", "gpt-6.2-astra", gpt6Prices(tokenRates{8, 0.4, 10, 10, 40}, tokenRates{16, 0.8, 20, 20, 60}), genaiPricesMain},
	{"openai", "gpt-6.2-sol", gpt6Prices(tokenRates{2, 0.1, 2.5, 2.5, 10}, tokenRates{4, 0.2, 5, 5, 15}), genaiPricesMain},
}

// extraTiers give service tiers, each as a multiple of the standard rate of every token.
var extraTiers = []struct {
	provider, tier string
	factor         float64
	models         string // divided by spaces
	source         string
}{
	{"anthropic", "fast", 2, "claude-opus-5-6 claude-opus-5-5 claude-opus-5 claude-opus-4-8 claude-fable-5-2", claudeCode},
	{"anthropic", "fast", 6, "claude-opus-4-7 claude-opus-4-6", claudeCode},
	{"anthropic", "batch", 0.5, "claude-opus-5-6 claude-sonnet-5-6 claude-fable-5-2 claude-mythos-5-2", anthropicBatch},
	{"openai", "batch", 0.5, "gpt-6.3-astra gpt-6.2-astra gpt-6.2-sol", genaiPricesMain},
	{"openai", "fast", 2, "gpt-6.3-astra gpt-6.2-astra gpt-6.2-sol", genaiPricesMain},
	{"openai", "priority", 2, "gpt-6.3-astra gpt-6.2-astra gpt-6.2-sol", genaiPricesMain},
}

// anthropicRegions multiply the rate of every token, by the same source as claudeCode.
var anthropicRegions = map[string]float64{"us": 1.1}

func (r tokenRates) perMillion() [list.Parts]float64 {
	return [list.Parts]float64{
		list.Input: r.input, list.CacheRead: r.cacheRead, list.CacheWrite: r.cacheWrite,
		list.CacheWriteHour: r.cacheWriteHour, list.Output: r.output, list.Reasoning: r.output,
	}
}

func claudePrices(rates tokenRates) list.Prices {
	return list.Prices{ContextWindow: 1_000_000, Standard: list.Schedule{{PerMillion: rates.perMillion(), PerWebSearch: 0.01}}}
}

func gpt6Prices(usual, longContext tokenRates) list.Prices {
	return list.Prices{ContextWindow: 1_050_000, Standard: list.Schedule{
		{PerMillion: usual.perMillion(), PerWebSearch: 0.01, PerFileSearch: 0.0025},
		{Above: 272_000, PerMillion: longContext.perMillion(), PerWebSearch: 0.01, PerFileSearch: 0.0025},
	}}
}

// findExtraModel looks among extraModels for a provider's model, or a dated release of it.
func findExtraModel(c candidate) (Listing, bool) {
	if c.provider == nil {
		return Listing{}, false
	}
	name := model.WithoutRelease(c.name)
	for _, extra := range extraModels {
		if extra.provider == c.provider.ID() && extra.id == name {
			entry := list.Entry{Provider: extra.provider, Model: extra.id, Prices: extra.prices}
			return Listing{Entry: entry, Sources: []string{extra.source}}, true
		}
	}
	return Listing{}, false
}

// supplement adds the service tiers and regions that the listing lacks. It is for a call
// that went to the listing's own provider: one that resells the model has other terms.
func (l *Listing) supplement() {
	if l.Provider == "anthropic" {
		l.Regions = anthropicRegions
	}
	for _, extra := range extraTiers {
		applies := extra.provider == l.Provider && slices.Contains(strings.Fields(extra.models), l.Model)
		if !applies || l.ServiceTiers[extra.tier] != nil {
			continue
		}
		if l.ServiceTiers == nil {
			l.ServiceTiers = map[string]list.Schedule{}
		}
		l.ServiceTiers[extra.tier] = l.Standard.Times(extra.factor)
		if !slices.Contains(l.Sources, extra.source) {
			l.Sources = append(l.Sources, extra.source)
		}
	}
}
