package field

import (
	"slices"
	"strings"
)

// A value under a key that the table does not list is passed on only if the words of the key
// say what it is. "retry_count" and "top_k" do, while "children_count" and "age" do not.
var (
	// A key that ends in one of these is a measure, whatever it measures.
	unitWords = set(`ms millis milliseconds us micros microseconds ns nano nanos nanoseconds s sec secs seconds
		duration latency elapsed ttft ttfb tokens chars characters bytes kb mb kib mib`)

	// Any other key must end in one of these, and have only known words before it.
	figureWords = set(`count size length len time timestamp created cost score rank distance similarity relevance
		success succeeded failed ok passed error errors status code hit hits miss misses cached truncated aborted
		cancelled canceled interrupted blocked flagged timeout done finished completed recovered sampled
		step steps attempt attempts retry retries iteration iterations turn turns round seq sequence index idx depth
		temperature p k n seed stream streaming penalty logprobs threshold dimensions dimension budget version
		calls documents docs chunks results messages choices`)
	// These need at least one known word before them: "total" alone may be that of an order.
	qualifiedWords = set(`total at date usd rate ratio limit number num no input output prompt completion read write
		creation reasoning second token first max min mean avg used remaining enabled window`)

	// The things whose ids are safe.
	identifiedWords = set(`trace span run session conversation thread turn step request req response message completion
		generation observation invocation call tool use prompt document documents doc docs chunk chunks`)

	// These may also stand before the last word.
	qualifierWords = set(`is has was did per of to in out x num top last next previous prev current new parent root child
		link linked upstream client server http rpc grpc api gen ai llm model agent sub task workflow chain graph node
		langgraph langchain ls openai anthropic gemini google vertex gcp aws bedrock azure ollama mlflow langfuse otel
		tools function parallel choice candidate candidates batch cache context history system query search retrieval
		retrieved retriever rerank reranker reranked source embedding embeddings vector result text content body line lines
		words eval evaluation guardrail confidence frequency presence repetition repeat ctx predict thinking effort
		options params parameters config settings kwargs timing timings
		start started end ended updated queue queued wait load process exit exec execution finish stop timed
		estimated upstream inference audio image ephemeral event events dropped schema sdk user`)
)

// keyContent is what a key that the table does not list is known to hold.
type keyContent uint8

const (
	unknownContent keyContent = iota
	knownFigure               // a measure, an outcome, a step, an attempt or a setting
	knownID                   // of a trace, a request, a document or the like
)

// contentOfKey judges a key by its last level. If that is a single word, such as the "score"
// of "credit.score", it takes the level before it too.
func contentOfKey(key string) keyContent {
	levels := slices.DeleteFunc(strings.Split(key, "."), IsIndex)
	if len(levels) == 0 {
		return unknownContent
	}
	words := wordsOf(levels[len(levels)-1])
	if len(words) == 1 && len(levels) > 1 {
		words = append(wordsOf(levels[len(levels)-2]), words...)
	}
	if len(words) == 0 {
		return unknownContent
	}
	last := words[len(words)-1]
	before := words[:len(words)-1]
	switch {
	case unitWords[last]:
		return knownFigure
	case slices.ContainsFunc(before, isUnknownWord):
		return unknownContent
	case figureWords[last], qualifiedWords[last] && slices.ContainsFunc(before, saysWhatOf):
		return knownFigure
	case idWords[last] && len(before) > 0 && identifiedWords[before[len(before)-1]]:
		return knownID
	}
	return unknownContent
}

// saysWhatOf is false for a word such as "metadata", under which anything may stand.
func saysWhatOf(word string) bool { return !wrappers[word] || word == "usage" || word == "tokens" }

func isUnknownWord(word string) bool {
	for _, known := range []map[string]bool{wrappers, qualifierWords, identifiedWords, figureWords, qualifiedWords, unitWords} {
		if known[word] {
			return false
		}
	}
	return true
}
