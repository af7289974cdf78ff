package detail

import (
	"regexp"
	"strings"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// highlightPattern matches the words and phrases that a filter searches for. It is nil
// if there are none. Like the filter, it ignores letter case, line breaks, Markdown's
// emphasis, and whether an apostrophe is straight or curly.
func highlightPattern(filter *query.Filter) *regexp.Regexp {
	const betweenWords = "[\\s*`]+"
	var patterns []string
	for _, phrase := range filter.Words() {
		words := strings.Fields(regexp.QuoteMeta(phrase))
		pattern := strings.Join(words, betweenWords)
		patterns = append(patterns, strings.ReplaceAll(pattern, "'", "['’]"))
	}
	if len(patterns) == 0 {
		return nil
	}
	// Only a phrase that is not UTF-8 fails to compile, and then nothing is highlighted.
	compiled, _ := regexp.Compile("(?i)" + strings.Join(patterns, "|"))
	return compiled
}

// byteRange is the part line[from:to] of a line.
type byteRange struct{ from, to int }

// findHighlights returns, for each of the lines of a wrapped paragraph, the parts that
// pattern matches. A match may run over the end of a line. Pattern may be nil.
func findHighlights(pattern *regexp.Regexp, lines []string) [][]byteRange {
	highlights := make([][]byteRange, len(lines))
	if pattern == nil {
		return highlights
	}
	matches := pattern.FindAllStringIndex(strings.Join(lines, " "), -1)
	lineStart := 0 // in the joined text
	for i, line := range lines {
		for len(matches) > 0 {
			from := matches[0][0] - lineStart
			to := matches[0][1] - lineStart
			if from >= len(line) {
				break
			}
			highlights[i] = append(highlights[i], byteRange{max(from, 0), min(to, len(line))})
			if to > len(line) {
				break // the match goes on in the next line
			}
			matches = matches[1:]
		}
		lineStart += len(line) + len(" ")
	}
	return highlights
}

// paint renders a line in one style, and its highlights in another.
func paint(line string, style theme.Style, highlights []byteRange, highlightStyle theme.Style) string {
	var painted strings.Builder
	done := 0
	for _, part := range highlights {
		painted.WriteString(style.Render(line[done:part.from]))
		painted.WriteString(highlightStyle.Render(line[part.from:part.to]))
		done = part.to
	}
	return painted.String() + style.Render(line[done:])
}
