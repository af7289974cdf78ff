package responses

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// This file has the billing facts that a response does not give as a plain count.

// IsPaidSearch reports whether a "web_search_call" item has a fee. Opening or reading a page has none.
func IsPaidSearch(item *fastjson.Value) bool {
	action := jsontree.String(item, "action", "type")
	return (action == "" || action == "search") && jsontree.String(item, "status") != "failed"
}

// countSearches counts the searches among the output items of the Responses API.
func countSearches(s *reader.Builder, items []*fastjson.Value) {
	for _, item := range items {
		switch jsontree.String(item, "type") {
		case "web_search_call":
			if IsPaidSearch(item) {
				s.Measures[field.WebSearches]++
			}
		case "file_search_call":
			s.Measures[field.FileSearches]++
		}
	}
}

// geminiModalities has the lists in which Gemini breaks its counts down, and the measure of each modality.
var geminiModalities = []struct {
	camelCase, snakeCase string
	measures             map[string]field.Measure
}{
	{"promptTokensDetails", "prompt_tokens_details", map[string]field.Measure{
		"AUDIO": field.AudioInput, "IMAGE": field.ImageInput, "DOCUMENT": field.ImageInput, "VIDEO": field.VideoInput,
	}},
	{"cacheTokensDetails", "cache_tokens_details", map[string]field.Measure{
		"AUDIO": field.CachedAudio, "IMAGE": field.CachedImage, "DOCUMENT": field.CachedImage,
	}},
	{"candidatesTokensDetails", "candidates_tokens_details", map[string]field.Measure{
		"AUDIO": field.AudioOutput, "IMAGE": field.ImageOutput, "VIDEO": field.VideoOutput,
	}},
}

// setGeminiBilling gives a call the billing facts of a response with this usage.
func setGeminiBilling(b *reader.Batch, s *reader.Builder, response, usage *fastjson.Value) {
	s.Fact("service_tier", jsontree.First(usage, "serviceTier", "service_tier", "trafficType", "traffic_type"))
	for _, list := range geminiModalities {
		for _, item := range jsontree.First(usage, list.camelCase, list.snakeCase).GetArray() {
			if measure, ok := list.measures[jsontree.String(item, "modality")]; ok {
				tokens := s.Measures[measure].Count()
				s.AddCount(&tokens, item, "tokenCount")
				s.AddCount(&tokens, item, "token_count")
				s.Measures[measure] = record.Amount(tokens)
			}
		}
	}
	grounding := jsontree.First(response.Get("candidates", "0"), "groundingMetadata", "grounding_metadata")
	searches := len(jsontree.First(grounding, "webSearchQueries", "web_search_queries").GetArray())
	if searches == 0 {
		return
	}
	// Before Gemini 3, the fee is for a prompt that searches, however often.
	if model := b.Text(s.Model); strings.Contains(model, "gemini-1") || strings.Contains(model, "gemini-2") {
		searches = 1
	}
	s.Measures[field.WebSearches] = record.Amount(searches)
}
