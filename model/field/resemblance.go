package field

import (
	"slices"
	"strings"
)

// The words by which an unknown key looks like a count of tokens or a cost. They are only
// ever grounds for a doubt: such a key is not read.
var (
	tokenWords      = set(`tokens token tok toks tkn tkns`)
	moneyWords      = set(`cost costs spend spent usd dollars price charge charged`)
	inputWords      = set(`input inputs in prompt sent request req question query`)
	outputWords     = set(`output outputs out completion response resp generated gen received recv reply answer candidates`)
	cacheWords      = set(`cache cached`)
	cacheWriteWords = set(`write writes written creation create created`)
	reasoningWords  = set(`reasoning thinking thought thoughts`)
	// With one of these, a number is a setting, a rate, a time or a sum of many calls.
	notSpentWords = set(`max maximum min minimum limit limits budget quota remaining left threshold target window size
		overlap chunk per rate rates unit speed ratio percent pct share avg average mean first last time ms s sec secs
		seconds latency ttl expires expiry id ids index top logprob logprobs prob score cumulative accumulated running
		session daily monthly saved saving savings discount before after pre post previous uncached miss no non
		mtok million 1k 1m tier center`)
)

// The words by which such a key seems to be about a further call, or only another view of the record's own.
var (
	otherCallWords = set(`judge judges grader grading evaluator eval evaluation critic critique reviewer verifier validator
		checker reranker rerank router guard guardrail moderation classifier summarizer rewriter embedding embed`)
	sameCallWords = set(`total totals sum cum overall turn trace run conversation estimated estimate est approx expected
		predicted billed billable billing effective actual raw original native normalized details text audio image video
		tool tools system user context history new`)
)

// maxQuotedKey is the length of the longest key that a message may quote.
const maxQuotedKey = 80

// IsQuotable reports whether a key is plain enough to be quoted in a message.
func IsQuotable(key string) bool {
	return len(key) <= maxQuotedKey && isPlainName(key) && !strings.ContainsAny(key, " /")
}

// Resembled returns the count or the cost that a key with no meaning seems to hold, or None.
// A key that resembles one is plain enough to be quoted in a message.
func Resembled(key string) Meaning {
	if len(key) > maxQuotedKey || !hasWord(key, tokenWords) && !hasWord(key, moneyWords) {
		return None
	}
	if !isPlainName(key) || slices.ContainsFunc(strings.Split(key, "."), IsIndex) || MappedTo(key) != "" {
		return None
	}
	if traits := TraitsOf(key); hasWord(key, notSpentWords) || traits.person || hasWord(key, secretWords) {
		return None
	}
	isInput := hasWord(key, inputWords)
	isOutput := hasWord(key, outputWords)
	switch {
	case hasWord(key, moneyWords):
		// The price of one side, or of a token, is a rate.
		if slices.Contains(wordsOf(key), "price") && (isInput || isOutput || hasWord(key, tokenWords)) {
			return None
		}
		return Cost
	case hasWord(key, cacheWords) && hasWord(key, cacheWriteWords):
		return CacheWrite
	case hasWord(key, cacheWords):
		return CacheRead
	case hasWord(key, reasoningWords):
		return Reasoning
	}
	return sideNamedLast(key)
}

// Owner says whose tokens or cost a key seems to hold.
type Owner struct {
	// Name is the key's words but for those of counts, such as "judge" of "judge_input_tokens". It is
	// "" if they may stand for a part, an estimate or a sum of the record's own counts.
	Name string
	// IsOtherCall says that Name is a usual one for a further call.
	IsOtherCall bool
}

// OwnerOf returns the owner of a key that resembles a count or a cost.
func OwnerOf(key string) Owner {
	if hasWord(key, sameCallWords) {
		return Owner{}
	}
	words := slices.DeleteFunc(wordsOf(key), func(word string) bool {
		return tokenWords[word] || inputWords[word] || outputWords[word]
	})
	return Owner{Name: strings.Join(words, " "), IsOtherCall: hasWord(key, otherCallWords)}
}

// sideNamedLast returns the side that the last such word of a key names, as the input in
// "response.tokens.asked_in", or TotalTokens if it names neither.
func sideNamedLast(key string) Meaning {
	for _, word := range slices.Backward(wordsOf(key)) {
		switch {
		case inputWords[word]:
			return InputTokens
		case outputWords[word]:
			return OutputTokens
		}
	}
	return TotalTokens
}

func isPlainName(key string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyz0123456789 _-./()[]#$"
	return strings.Trim(strings.ToLower(key), plain) == ""
}
