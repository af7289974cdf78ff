package producer

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/field"
)

// BucketMeaning says whether a member of Langfuse's usage details adds to the input
// tokens, to the output tokens or to neither. Such buckets have free names, as in
// "input_cached_tokens", and do not overlap. Those copied from OpenAI's details do.
func BucketMeaning(name string) field.Meaning {
	switch {
	case strings.Contains(name, "details"):
		return field.None
	case strings.Contains(name, "input"):
		return field.InputTokens
	case strings.Contains(name, "output"):
		return field.OutputTokens
	}
	return field.None
}
