package query

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tracewalk/tracewalk/model"
)

// matcher reports whether a text is what was asked for. Both are in lower case.
type matcher func(text, wanted string) bool

// withWildcards applies the matcher in any letter case. If wanted has a "*", that
// stands for any run of characters, and the matcher is not used.
func (fits matcher) withWildcards(text, wanted string) bool {
	if text == "" || wanted == "" {
		return text == wanted
	}
	text = strings.ToLower(text)
	wanted = strings.ToLower(wanted)
	if strings.Contains(wanted, "*") {
		return matchesPattern(text, wanted)
	}
	return fits(text, wanted)
}

// matchesPattern matches text against a pattern that has at least one "*".
func matchesPattern(text, pattern string) bool {
	prefix, pattern, _ := strings.Cut(pattern, "*")
	text, found := strings.CutPrefix(text, prefix)
	for found {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		pattern = rest
		_, text, found = strings.Cut(text, part)
	}
	return false
}

func isWhole(text, wanted string) bool { return text == wanted }

// isPath accepts a whole path, or its last parts.
func isPath(text, wanted string) bool {
	head, ok := strings.CutSuffix(text, wanted)
	return ok && (head == "" || strings.HasSuffix(head, "/") || strings.HasSuffix(head, `\`))
}

// isModel lets a plain word, such as "sonnet", match every model with that word in its
// name. Any other value names one model, with or without a router's prefix, a date or
// a tag: gpt-4o does not match gpt-4o-mini.
func isModel(text, wanted string) bool {
	if strings.TrimFunc(wanted, unicode.IsLetter) == "" {
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
		return slices.Contains(words, wanted)
	}
	untagged := text
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		untagged = text[:colon]
	}
	return isPath(text, wanted) || isPath(untagged, wanted) || isPath(model.WithoutRelease(untagged), wanted)
}

// isIDOrPrefix accepts a whole id, or the start of a long random one. Much of the id
// must be left over, so that run-1 does not match run-10.
func isIDOrPrefix(text, wanted string) bool {
	const (
		shortestPrefix = 4
		shortestRest   = 8
	)
	text = strings.TrimPrefix(text, "0x")
	wanted = strings.TrimPrefix(wanted, "0x")
	rest, isPrefix := strings.CutPrefix(text, wanted)
	return isPrefix && (rest == "" || len(wanted) >= shortestPrefix && len(rest) >= shortestRest)
}
