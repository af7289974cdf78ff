package field

import (
	"slices"
	"strings"
)

// secretPrefixes begin the API keys and tokens of some large vendors.
var secretPrefixes = []string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "AKIA", "AIza",
}

// The bounds on a part of a name, which lies between two marks such as "_".
const (
	// shortPart is the length up to which a part may be any abbreviation, such as "8x7B".
	shortPart = 7
	// longPart is the length from which a part needs lower-case letters, and capitals if it has digits.
	longPart = 16
	// longestWord allows for a few words that are run together.
	longestWord = 23
	// shortestTellingWord is the length from which a word seldom comes about by chance.
	shortestTellingWord = 4
)

// LooksLikeSecret reports whether a word is shaped like an API key or a token. A name is made
// of words, as in getUserById or lookup_order. A key has a vendor's prefix, a long run in
// one case, or cases and digits that change at random.
func LooksLikeSecret(text string) bool {
	if strings.HasPrefix(text, "ft:") {
		return false // a fine-tuned model, whose name ends in a random id
	}
	if slices.ContainsFunc(secretPrefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) }) {
		return true
	}
	var oddPieces, oddLength, wordsLength int
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r > 0xFF || !isAlphanumeric[r] }) {
		if len(part) <= shortPart {
			continue
		}
		if isLongRun(part) {
			return true
		}
		for part != "" {
			piece := firstPiece(part)
			part = part[len(piece):]
			switch {
			case !isPronounceable(piece):
				oddPieces++
				oddLength += len(piece)
			case len(piece) >= shortestTellingWord:
				wordsLength += len(piece)
			}
		}
	}
	// A name may have a few abbreviations, as in convertS3PdfToText.
	const fewOddPieces, manyOddPieces = 3, 6
	return oddPieces >= manyOddPieces || oddPieces > fewOddPieces && 3*oddLength > 2*wordsLength
}

// isLongRun reports whether a part is too long to have no changes of case between its words.
func isLongRun(part string) bool {
	switch {
	case len(part) < longPart:
		return false
	case part == strings.ToUpper(part):
		return true
	case part == strings.ToLower(part):
		return len(part) > longestWord || strings.ContainsAny(part, digits)
	}
	return false
}

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	small    = "abcdefghijklmnopqrstuvwxyz"
)

// firstPiece returns the number, the word or the acronym that begins a part: "HTTP" of "HTTPServer".
func firstPiece(part string) string {
	run := func(from int, letters string) int { return len(part) - len(strings.TrimLeft(part[from:], letters)) }
	if end := run(0, digits); end > 0 {
		return part[:end]
	}
	capitalsEnd := run(0, capitals)
	end := run(capitalsEnd, small)
	if capitalsEnd > 1 && end > capitalsEnd {
		return part[:capitalsEnd-1]
	}
	return part[:end]
}

// shortWords are those of two letters that names often have.
var shortWords = strings.Fields("ai an as at by do id if in is it my no of on or to up")

// isPronounceable is false of a number, an acronym and letters with too few vowels.
func isPronounceable(piece string) bool {
	const lettersPerVowel = 6
	word := strings.ToLower(piece)
	if len(word) <= 2 {
		return slices.Contains(shortWords, word)
	}
	vowels := 0
	for _, letter := range word {
		if strings.ContainsRune("aeiouy", letter) {
			vowels++
		}
	}
	return vowels*lettersPerVowel >= len(word) && piece != strings.ToUpper(piece)
}
