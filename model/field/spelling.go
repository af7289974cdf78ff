package field

import (
	"strings"
	"unicode"
)

// normalKey spells a key in lower snake case, with "n" for each list index.
func normalKey(key string) string {
	if strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_.") == "" {
		return key
	}
	levels := strings.Split(strings.TrimSpace(key), ".")
	for i, level := range levels {
		if IsIndex(level) {
			level = "n"
		}
		levels[i] = strings.Join(wordsOf(level), "_")
	}
	return strings.Join(levels, ".")
}

// wordsOf splits a key at punctuation and at camelCase humps, in lower case.
func wordsOf(key string) []string {
	const betweenWords = -1
	var words []string
	start := betweenWords
	previous := ' '
	for i, r := range key + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		isHump := unicode.IsUpper(r) && unicode.IsLower(previous)
		if start != betweenWords && (!inWord || isHump) {
			words = append(words, strings.ToLower(key[start:i]))
			start = betweenWords
		}
		if inWord && start == betweenWords {
			start = i
		}
		previous = r
	}
	return words
}

// set returns the words of a list that is separated by white space.
func set(list string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return members
}
