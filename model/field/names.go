package field

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// privateParts find what is private inside a name, in the order in which they are applied.
// The part is whichever group of the pattern matches.
var privateParts = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		// The query or fragment of a URL or a path.
		regexp.MustCompile(`/[^\s?]*\?(\S+)|\?([\w.%\[\]-]+=\S*)|://[^\s#]*#(\S+)`),
		// A URL's user and password, with its host.
		regexp.MustCompile(`://([^\s/]*@[^\s/]*)`),
		// A home folder and the folders below it. A file's own name stays, as it may be a model's.
		regexp.MustCompile(`(?:^|[/\\])((?:home|Users)[/\\]+` + belowHome + `)|:[/\\]+((?i:users)[/\\]+` + belowHome + `)`),
		regexp.MustCompile(`(?:^|[\s=:])~[/\\](\S*[/\\])`),
		// An email, also as it is written in a URL.
		regexp.MustCompile(`([\pL\pN_.+%'-]+(?:@|%40)[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,})`),
	}
})

// belowHome matches a user's name, which may have spaces if more of the path follows, and
// then the folders up to the last separator.
const belowHome = `(?:[^/\\]+[/\\](?:\S*[/\\])?|[^/\\\s]+)`

// MaskName returns a name, an id or a model as it may be passed on. An email, a URL's
// query or password, or a home folder in it becomes a Pseudonym, and so does an IP address
// that is the whole of it. Names that differ stay different.
func MaskName(name string) string {
	if !hasAddressMark(name) {
		return name
	}
	if isIP(name) {
		return Pseudonym(name)
	}
	if !mayHavePrivatePart(name) {
		return name
	}
	for _, pattern := range privateParts() {
		name = replaceGroups(name, pattern)
	}
	return name
}

// hasAddressMark spares most ids and names any closer look.
func hasAddressMark(name string) bool { return !madeOf(name, "_- ") }

// mayHavePrivatePart spares the patterns names such as "openai/gpt-4.1".
func mayHavePrivatePart(name string) bool {
	return strings.ContainsAny(name, `@?#%~`) || strings.Contains(name, "home") || strings.Contains(strings.ToLower(name), "users")
}

// replaceGroups replaces the text of each group that matches by its pseudonym. A separator
// at the end of a group stays.
func replaceGroups(text string, pattern *regexp.Regexp) string {
	var masked strings.Builder
	copied := 0
	for _, bounds := range pattern.FindAllStringSubmatchIndex(text, -1) {
		for i := 2; i < len(bounds); i += 2 {
			if bounds[i] < 0 {
				continue
			}
			part := strings.TrimRight(text[bounds[i]:bounds[i+1]], `/\`)
			masked.WriteString(text[copied:bounds[i]])
			masked.WriteString(Pseudonym(part))
			copied = bounds[i] + len(part)
		}
	}
	return masked.String() + text[copied:]
}

// MaskTitle returns what is passed on in place of a title that serves as a span's name. It
// is a Pseudonym, which still says if the span is a retrieval.
func MaskTitle(title string) string {
	if NamesRetrieval(title) {
		return "retrieval-" + Pseudonym(title)
	}
	return Pseudonym(title)
}

// NamesRetrieval reports whether a name such as "retrieve_docs" or "vector_search" says
// that its step fetches documents.
func NamesRetrieval(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "retriev") || strings.Contains(name, "search") && !strings.Contains(name, "research")
}

// namingRanks are those of the keys under which a program says that it gives a span's name.
var namingRanks = sync.OnceValue(func() []uint8 {
	return []uint8{Lookup("name").Rank, Lookup("span_name").Rank, Lookup("operation_name").Rank, Lookup("step_name").Rank}
})

// IsPromotedName reports whether a key is taken for a span's name although it may hold
// any text, as "action" and "event" may.
func (f Field) IsPromotedName() bool {
	return f.Meaning == Name && f.Rank != 0 && !slices.Contains(namingRanks(), f.Rank)
}
