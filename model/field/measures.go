package field

import (
	"slices"
	"strings"
	"time"
)

// Measure is a count, a length of time or a billing fact that only some spans have.
// To add one, name it here and give it a row below. It is then read under its keys,
// merged, filtered, grouped, kept by redact and shown, with no further code.
type Measure uint8

// The measures.
const (
	LoadTime Measure = iota
	PromptTime
	GenerateTime
	TimeToFirstToken
	CacheMissReason // the provider's own word for why a call did not find its prompt in the cache
	ContextWindow   // the most tokens that the program would put in the call's context

	ServiceTier // the first of BillingBits
	Region
	Requests      // how many a row sums
	ResponseCache // CacheHit or PossibleCacheHit
	OwnKey        // the recorded cost is only a gateway's fee
	WebSearches
	FileSearches
	AudioInput // these three include what was cached
	ImageInput
	VideoInput
	CachedAudio
	CachedImage
	AudioOutput
	ImageOutput
	VideoOutput // the last of BillingBits

	// MeasureCount is the number of measures.
	MeasureCount
)

var measures = [MeasureCount]MeasureRow{
	LoadTime: {Name: "load_time", Title: "model load", Quantity: Seconds, OwnPlace: true, spellings: []spelling{
		{unit: time.Second, keys: `load_s`},
		{unit: time.Nanosecond, keys: `load_duration`},
	}},
	PromptTime: {Name: "prompt_time", Title: "reading the prompt", Quantity: Seconds, OwnPlace: true, spellings: []spelling{
		{unit: time.Second, keys: `prompt_eval_s`},
		{unit: time.Nanosecond, keys: `prompt_eval_duration`},
	}},
	GenerateTime: {Name: "generate_time", Title: "writing", Quantity: Seconds, OwnPlace: true, spellings: []spelling{
		{unit: time.Second, keys: `eval_s`},
		{unit: time.Nanosecond, keys: `eval_duration`},
	}},
	TimeToFirstToken: {Name: "time_to_first_token", Title: "first token", Quantity: Seconds, spellings: []spelling{
		{unit: time.Second, keys: `time_to_first_token_s gen_ai.response.time_to_first_chunk gen_ai.server.time_to_first_token
			gen_ai.latency.time_to_first_token time_to_first_token_seconds ttft_s ttft_sec ttft_seconds first_token_s`},
		{unit: time.Millisecond, keys: `time_to_first_token_ms ttft_ms first_token_ms ai.response.msToFirstChunk`},
		{keys: `time_to_first_token ttft`},
	}},
	CacheMissReason: {Name: "cache_miss_reason", Title: "cache miss", Quantity: Word, usual: []string{"unavailable"}, spellings: []spelling{
		{keys: `tracewalk.cache_miss_reason diagnostics.cache_miss_reason.type cache_miss_reason.type`},
	}},
	ContextWindow: {Name: "context_window", Title: "context window", Quantity: Count, OwnPlace: true, spellings: []spelling{
		{keys: `tracewalk.context_window`},
	}},
	ServiceTier: {
		Name: "service_tier", Title: "service tier", Quantity: Word,
		usual: []string{"standard", "default", "auto", "on_demand", "standard_only", "unspecified"},
		spellings: []spelling{
			{keys: `gen_ai.response.service_tier`},
			{word: "batch", keys: `batch is_batch batch_api processing`},
			{word: "fast", keys: `speed fast_mode`},
			{keys: `openai.response.service_tier gen_ai.openai.response.service_tier service_tier usage_metadata.traffic_type
				openai.request.service_tier gen_ai.openai.request.service_tier gen_ai.request.service_tier`},
		},
	},
	Region: {
		Name: "inference_geo", Title: "region", Quantity: Word,
		usual:     []string{"not_available", "global"},
		spellings: []spelling{{keys: `inference_geo gen_ai.response.inference_geo gen_ai.usage.inference_geo`}},
	},
	Requests: counted("requests", "requests", `num_model_requests num_requests n_requests request_count requests_count
		api_requests total_requests num_calls n_calls call_count api_calls requests calls`),
	ResponseCache: {Name: "response_cache", Title: "response cache", Quantity: Word, spellings: []spelling{
		{keys: `tracewalk.response_cache`},
		{word: CacheHit, keys: `response_cache_hit helicone_cache cf_aig_cache_status`},
		{word: PossibleCacheHit, keys: `cache_hit litellm.cache_hit langfuse.observation.metadata.cache_hit`},
	}},
	OwnKey: {Name: "own_key", Title: "own key", Quantity: Word, spellings: []spelling{
		{keys: `tracewalk.own_key`},
		{word: "yes", keys: `is_byok byok`},
	}},
	WebSearches: counted("web_searches", "web searches", `gen_ai.usage.web_searches web_search_requests web_searches
		server_tool_use.web_search_requests gen_ai.usage.server_tool_use.web_search_requests gen_ai.usage.web_search_requests
		gen_ai.usage.details.web_search_requests prompt_tokens_details.web_search_requests web_search_count num_search_queries`),
	FileSearches: counted("file_searches", "file searches", `gen_ai.usage.file_searches file_searches`),
	AudioInput:   counted("audio_input_tokens", "audio input", mediaKeys(inputKeys, "audio")),
	ImageInput:   counted("image_input_tokens", "image input", mediaKeys(inputKeys, "image")),
	VideoInput:   counted("video_input_tokens", "video input", mediaKeys(inputKeys, "video")),
	CachedAudio:  counted("cached_audio_tokens", "cached audio", mediaKeys(cachedKeys, "audio")),
	CachedImage:  counted("cached_image_tokens", "cached images", mediaKeys(cachedKeys, "image")),
	AudioOutput:  counted("audio_output_tokens", "audio output", mediaKeys(outputKeys, "audio")),
	ImageOutput:  counted("image_output_tokens", "image output", mediaKeys(outputKeys, "image")),
	VideoOutput:  counted("video_output_tokens", "video output", mediaKeys(outputKeys, "video")),
}

// counted returns the row of a count that has these keys.
func counted(name, title, keys string) MeasureRow {
	return MeasureRow{Name: name, Title: title, Quantity: Count, spellings: []spelling{{keys: keys}}}
}

// Quantity is the kind of value that a measure has.
type Quantity uint8

// The quantities.
const (
	Seconds Quantity = iota // a length of time
	Count                   // a whole number, of tokens or of anything else
	Word                    // one of a few plain words, such as a service tier
)

// MeasureRow declares a measure.
type MeasureRow struct {
	// Name is its key in filters, groupings, rules and JSON.
	Name string
	// Title is what a person reads beside its value.
	Title    string
	Quantity Quantity
	// OwnPlace says that the views show the measure in a place of its own, so that
	// they leave it out where they list a span's measures.
	OwnPlace bool

	// The first key is the one that tracewalk writes, in seconds if it is a length of time.
	spellings []spelling
	usual     []string
}

// spelling lists the attribute keys that give a measure in one unit.
type spelling struct {
	keys string // separated by white space; an earlier key outranks a later one
	unit time.Duration
	// word is set for keys that say yes or no. It is the value that yes stands for.
	word string
}

// Row returns the declaration of the measure. It must not be changed.
func (m Measure) Row() *MeasureRow { return &measures[m] }

// IsUsual reports whether a word says nothing special, as "default" does. It is not stored.
func (m Measure) IsUsual(word string) bool { return slices.Contains(measures[m].usual, word) }

// Key is the attribute key under which tracewalk writes the measure.
func (m Measure) Key() string { return strings.Fields(measures[m].spellings[0].keys)[0] }
