package phrase

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAPhraseIsFoundAcrossAnyRunOfSpace(t *testing.T) {
	for _, space := range []string{" ", `\n`, `\u00a0`, " *"} {
		text := strings.Repeat("padding ", 20) + "the last" + strings.Repeat(space, 500) + "quarter"
		if !New("the last quarter").In(text) || New("the past quarter").In(text) {
			t.Errorf("wrong across %q", space)
		}
	}
}

func TestTheClueRulesOutNoMatch(t *testing.T) {
	pieces := []string{"a", "B", "x", "X", "n", "t", "u", "k", "\u212a", "İ", "7", " ", "\n", "*", "`", `\`, `\n`, `\\t`, "é", "É", `\u00e9`, "…", ".", "’", " ", "-", "Я", "я", `\u042F`, "注", `\\u6ce8`, "ſ", "s", "𐐀", `\ud801\udc28`}
	random := rand.New(rand.NewPCG(1, 0))
	text := func(length int) string {
		var b strings.Builder
		for range length {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	matches, ruledOut := 0, 0
	for range 100_000 {
		p := New(text(1 + random.IntN(5)))
		value := text(40)
		hasClue := p.clue == nil || p.clue.next(value, 0, len(value)) >= 0
		switch found := p.search(value, asWritten) || p.search(value, unescaped); {
		case len(value) >= len(p.normal) && p.In(value) != found:
			t.Fatalf("that %q is in %q should be %v", p.normal, value, found)
		case found && !hasClue:
			t.Fatalf("%q is in %q, but was ruled out", p.normal, value)
		case found:
			matches++
		case !hasClue:
			ruledOut++
		}
	}
	if matches < 1000 || ruledOut < 1000 {
		t.Errorf("only %d matches and %d texts ruled out", matches, ruledOut)
	}
}
