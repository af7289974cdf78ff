package memo_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/internal/memo"
)

func TestMemoTellsApartTextsThatDifferInOneByteOrInLength(t *testing.T) {
	cache := memo.Memo[string]{Compute: func(text string) (string, string) { return text, text }}
	for length := range 70 {
		same := strings.Repeat("a", length)
		for at := range length {
			for _, text := range []string{same, same[:at] + "b" + same[at+1:], same[:at], same[:at] + "\x00"} {
				if got := *cache.Get(text); got != text {
					t.Fatalf("%q gave %q", text, got)
				}
			}
		}
	}
}
