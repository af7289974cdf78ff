package model_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model"
)

func TestMemoTellsApartTextsThatDifferInOneByteOrInLength(t *testing.T) {
	memo := model.Memo[string]{Compute: func(text string) (string, string) { return text, text }}
	for length := range 70 {
		same := strings.Repeat("a", length)
		for at := range length {
			for _, text := range []string{same, same[:at] + "b" + same[at+1:], same[:at], same[:at] + "\x00"} {
				if got := *memo.Get(text); got != text {
					t.Fatalf("%q gave %q", text, got)
				}
			}
		}
	}
}
