package phrase

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestTheClueRulesOutNoMatch(t *testing.T) {
	pieces := []string{"a", "B", "x", "X", "n", "t", "u", "k", "\u212a", "İ", "7", " ", "\n", "*", "`", `\`, `\n`, `\\t`, "é", "É", `\u00e9`, "…", ".", "’"}
	random := rand.New(rand.NewPCG(1, 0))
	text := func(length int) string {
		var b strings.Builder
		for range length {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	matches, ruledOut := 0, 0
	for range 50_000 {
		p := New(text(1 + random.IntN(4)))
		value := text(40)
		switch found := p.search(value, asWritten) || p.search(value, unescaped); {
		case found && !p.mayBeIn(value):
			t.Fatalf("%q is in %q, but was ruled out", p.normal, value)
		case found:
			matches++
		case !p.mayBeIn(value):
			ruledOut++
		}
	}
	if matches < 1000 || ruledOut < 1000 {
		t.Errorf("only %d matches and %d texts ruled out", matches, ruledOut)
	}
}
