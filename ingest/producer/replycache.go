package producer

import "strings"

// cacheReadKeys are those under which providers and LangChain count the tokens read from a cache.
var cacheReadKeys = [...]string{
	`"cached_tokens":`, `"cache_read_input_tokens":`, `"cache_read":`, `"prompt_cache_hit_tokens":`,
	`"cachedContentTokenCount":`, `"cached_content_token_count":`,
}

// SaysNoCacheRead reports whether the JSON of a reply counts the tokens read from a cache, and
// counts none. It only searches the text, since most replies need not be parsed. A key that the
// model's answer quotes does not match, as its quotes are escaped.
func SaysNoCacheRead(reply string) bool {
	if !strings.Contains(reply, "cache") {
		return false
	}
	for _, key := range cacheReadKeys {
		_, value, _ := strings.Cut(reply, key)
		if strings.HasPrefix(strings.TrimSpace(value), "0") {
			return true
		}
	}
	return false
}
