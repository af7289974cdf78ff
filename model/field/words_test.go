package field_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/field"
)

func TestAWordIsKnownHoweverItIsTyped(t *testing.T) {
	for _, word := range []string{"max_tokens", "Max tokens", "FinishReason.MAX_TOKENS", "length."} {
		if got := field.Finishes.Name(word); got != "length" {
			t.Errorf("%q is %q", word, got)
		}
	}
}
