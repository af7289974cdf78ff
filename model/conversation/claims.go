package conversation

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// claimPattern matches what a model is likely to have copied from somewhere. Of alternatives
// that begin at one place, the first wins.
var claimPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		"`[^`\n]{3,60}`",                              // code
		`["“][^"“”\n]{3,60}["”]`,                      // a quotation
		`https?://[^\s)>"]*[\w/]`,                     // an address
		`\b\pL[\w-]*(?:[./_@:]\w[\w-]*)+`,             // a path, a mail address or a name in code
		`\b\pL+-?\d[\w-]*`,                            // an id
		`[$€£]?\d(?:[\d,.:/-]*\d)?(?:%|[ -]?\pL+\b)?`, // a number, with its unit
		`\p{Lu}\pL+(?: \p{Lu}\pL+)*`,                  // a name
	}, "|"))
})

// notUnits are the words that often follow a number and say nothing about it.
var notUnits = strings.Fields("a an and are as at but by for from has have if in is it of on or so that the to was were will with")

// Claims returns up to limit phrases of a message that are worth tracing: numbers with their
// units, ids, paths, quotations and names. It looks only at the start of a long message.
func (m *Message) Claims(limit int) (claims []string) {
	const mostBytes = 8 << 10
	start := Message{Text: strings.ToValidUTF8(m.Text[:min(len(m.Text), mostBytes)], "")}
	text := start.Outline()
	var names []string // they are the least sure, so they come last
	for _, at := range claimPattern().FindAllStringIndex(text, -1) {
		claim := bareClaim(text[at[0]:at[1]])
		isName := !strings.ContainsAny(text[at[0]:at[1]], "0123456789`\"“./_@:")
		switch {
		case len(claim) < 2, slices.Contains(claims, claim), slices.Contains(names, claim):
		case !isName:
			claims = append(claims, claim)
		case !beginsSentence(text[:at[0]]):
			names = append(names, claim)
		}
	}
	claims = append(claims, names...)
	return claims[:min(len(claims), limit)]
}

// bareClaim drops a claim's quotation marks, and a word after a number that is not its unit.
func bareClaim(claim string) string {
	if number, word, ok := strings.Cut(claim, " "); ok && slices.Contains(notUnits, word) {
		return number
	}
	return strings.Trim(claim, "`\"“” ")
}

// beginsSentence reports whether the word after a text would have a capital whatever it is.
func beginsSentence(before string) bool {
	before = strings.TrimRight(before, " *#->(")
	return before == "" || strings.ContainsAny(before[len(before)-1:], ".!?:\n")
}
