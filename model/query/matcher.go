package query

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tracewalk/tracewalk/model"
)

// A matcher reports whether a text is what was asked for. Both are in lower case.
type matcher func(text, wanted string) bool

// withWildcards is the matcher in any case, with "*" standing for any run of characters.
func (fits matcher) withWildcards(text, wanted string) bool {
	if text == "" || wanted == "" {
		return text == wanted
	}
	text, wanted = strings.ToLower(text), strings.ToLower(wanted)
	head, tail, wild := strings.Cut(wanted, "*")
	if !wild {
		return fits(text, wanted)
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		if head, tail, wild = strings.Cut(tail, "*"); !wild {
			return strings.HasSuffix(text, head)
		}
		_, text, ok = strings.Cut(text, head)
	}
	return false
}

func isWhole(text, wanted string) bool { return text == wanted }

// isPath also takes the last parts of a path.
func isPath(text, wanted string) bool {
	head, ok := strings.CutSuffix(text, wanted)
	return ok && (head == "" || strings.ContainsAny(head[len(head)-1:], `/\`))
}

// isID also takes the start of a long random id. Where ids are numbered, run-1 must not find run-10.
func isID(text, wanted string) bool {
	text, wanted = strings.TrimPrefix(text, "0x"), strings.TrimPrefix(wanted, "0x")
	const shortestPrefix, shortestRandom = 4, 8
	return text == wanted ||
		len(wanted) >= shortestPrefix && len(text)-len(wanted) >= shortestRandom && strings.HasPrefix(text, wanted)
}

// isModel takes a plain word, such as "sonnet", for a family. Any other value names
// one model, give or take a router's prefix, a date or a tag: gpt-4o is not gpt-4o-mini.
func isModel(text, wanted string) bool {
	if strings.TrimFunc(wanted, unicode.IsLetter) == "" {
		return slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), wanted)
	}
	untagged := text
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
		untagged = text[:colon]
	}
	return isPath(text, wanted) || isPath(untagged, wanted) || isPath(model.WithoutRelease(untagged), wanted)
}
