package field

import "strings"

// costSpellings are the keys of a whole cost that rank after those in table and dialects.
// They must be normal keys.
var costSpellings = []struct {
	perDollar float64
	keys      string
}{
	{0, `cost_in_usd cost_dollars total_usd price_usd amount_usd spend_usd billed_cost total_spend llm_cost api_cost call_cost
		request_cost gen_ai.usage.total_cost gen_ai.usage.cost_usd gen_ai.cost.total_cost gen_ai.cost.total gen_ai.cost
		llm.cost hidden_params.response_cost x_litellm_response_cost provider_metadata.gateway.cost
		cost.total_cost cost.total_cost_usd cost.total_usd costs.total costs.total_cost costs.total_cost_usd
		costs.total_usd costs.usd costs.cost costs.cost_usd cost_usd.total cost_details.total cost_details.total_cost
		cost_breakdown.total cost_breakdown.total_cost cost_breakdown.total_cost_usd cost_info.total_cost
		billing.cost billing.cost_usd billing.total_cost billing.total_cost_usd billing.total_usd`},
	{1e10, `cost_in_usd_ticks`},
	{1e6, `cost_usd_micros cost_micros cost_microdollars cost_micro_usd`},
	{100, `cost_cents cost_in_cents cost_usd_cents total_cost_cents`},
}

// BillingBits has a bit for each measure that bears on a call's cost.
const BillingBits = 1<<(VideoOutput+1) - 1<<ServiceTier

// The words of ResponseCache.
const (
	// CacheHit says that a gateway answered from its cache, and called no provider.
	CacheHit = "hit"
	// PossibleCacheHit is a hit that may as well be one of the provider's prompt cache.
	PossibleCacheHit = "possible"
)

// The keys of the tokens of one medium, whose name takes the place of "*".
const (
	inputKeys = `gen_ai.usage.*.input_tokens gen_ai.usage.input_*_tokens gen_ai.usage.details.input_*_tokens
		gen_ai.usage.details.*_prompt_tokens llm.token_count.prompt_details.* prompt_tokens_details.*_tokens
		input_tokens_details.*_tokens input_token_details.*_tokens input_token_details.* input_*_tokens *_input_tokens
		prompt_*_tokens *_prompt_tokens`
	cachedKeys = `gen_ai.usage.*.cache_read.input_tokens gen_ai.usage.details.cache_*_read_tokens cache_*_read_tokens
		input_token_details.cached_tokens_details.*_tokens input_cached_*_tokens cached_*_tokens`
	outputKeys = `gen_ai.usage.*.output_tokens gen_ai.usage.output_*_tokens gen_ai.usage.details.output_*_tokens
		gen_ai.usage.details.*_candidates_tokens llm.token_count.completion_details.* completion_tokens_details.*_tokens
		output_tokens_details.*_tokens output_token_details.*_tokens output_token_details.* output_*_tokens *_output_tokens
		completion_*_tokens *_completion_tokens`
)

func mediaKeys(keys, medium string) string { return strings.ReplaceAll(keys, "*", medium) }

// ReadWord returns the word that a text gives a measure under this key, which is "" if it is
// the usual one. It returns false if the text says nothing of the measure.
func (f *Field) ReadWord(text string) (word string, ok bool) {
	word = strings.ToLower(text)
	if f.YesWord != "" {
		return f.YesWord, word == "true" || word == "yes" || word == f.YesWord
	}
	// Google writes ON_DEMAND_FLEX and SERVICE_TIER_FLEX.
	word = strings.TrimPrefix(word, "on_demand_")
	word = strings.TrimPrefix(word, "service_tier_")
	if f.Measure.IsUsual(word) {
		return "", true
	}
	return word, IsWord(word) && !isNumber(word)
}
