package detail

import (
	"regexp"
	"strings"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// soughtBy matches the words and phrases that a filter searches for, or is nil.
func soughtBy(filter *query.Filter) *regexp.Regexp {
	var phrases []string
	for _, phrase := range filter.Words() {
		// Like the filter, it overlooks line breaks, Markdown's emphasis and the curl of an apostrophe.
		pattern := strings.Join(strings.Fields(regexp.QuoteMeta(phrase)), "[\\s*`]+")
		phrases = append(phrases, strings.ReplaceAll(pattern, "'", "['’]"))
	}
	if len(phrases) == 0 {
		return nil
	}
	sought, _ := regexp.Compile("(?i)" + strings.Join(phrases, "|")) // text that is not UTF-8 goes unmarked
	return sought
}

// paint styles wrapped lines, and lights what is sought in them, also across a line's
// end. It returns the first line that has some of that, or -1.
func (s *sheet) paint(lines []string, style theme.Style) (first int) {
	var found [][]int
	if s.sought != nil {
		found = s.sought.FindAllStringIndex(strings.Join(lines, " "), -1)
	}
	first, offset := -1, 0
	for i, line := range lines {
		var painted strings.Builder
		done := 0
		for len(found) > 0 && found[0][0]-offset < len(line) {
			from, to := max(found[0][0]-offset, 0), min(found[0][1]-offset, len(line))
			painted.WriteString(style.Render(line[done:from]) + s.theme.Match.Render(line[from:to]))
			if done = to; first < 0 {
				first = i
			}
			if found[0][1]-offset > len(line) {
				break
			}
			found = found[1:]
		}
		lines[i], offset = painted.String()+style.Render(line[done:]), offset+len(line)+1
	}
	return first
}
