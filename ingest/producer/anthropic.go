package producer

import "github.com/tracewalk/tracewalk/model/count"

// describeAnthropicUsage handles Anthropic's usage object, whose input leaves out the
// cache. A gateway may list the same cache keys beside prompt_tokens, which include it.
func (s *Span) describeAnthropicUsage(usage *count.Reported) {
	if s.Clues.hasAnthropicCache && s.hasAnthropicInput() {
		usage.CachePlacement = max(usage.CachePlacement, count.LikelyBeside)
	}
}

// hasAnthropicInput reports whether the input count came from the key that Anthropic uses.
func (s *Span) hasAnthropicInput() bool { return s.Reader.UsedKey("input_tokens") }
