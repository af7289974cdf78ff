package conversation

import (
	"slices"
	"strings"
	"unicode"
)

// findSystem returns the entry of a system prompt, or nil if it is new. One that changes
// only slightly, as by the time of day, becomes a revision of the entry that it resembles.
func (b *builder) findSystem(at place, m *Message) *node {
	if known := b.byHash[m.Hash]; len(known) > 0 {
		return known[0]
	}
	const mostCompared = 8
	for _, n := range slices.Backward(b.systems[max(len(b.systems)-mostCompared, 0):]) {
		latest := n.Text
		if len(n.Revisions) > 0 {
			latest = n.Revisions[len(n.Revisions)-1].Text
		}
		isFree := n.matchedBy != b.prompts && (n.Agent == at.agent || n.Agent == "")
		if !isFree || !differsSlightly(latest, m.Text) {
			continue
		}
		b.count++
		n.Revisions = append(n.Revisions, Revision{Message: m, Span: at.span, Line: FirstChangedLine(latest, m.Text), order: b.count})
		b.index(m, n)
		b.systems = append(remove(b.systems, n), n)
		return n
	}
	return nil
}

// differsSlightly reports whether two texts differ in few of their words. A number counts
// as no difference, and neither does the order of the words.
func differsSlightly(before, after string) bool {
	const (
		mostWords = 60
		oneWordIn = 10
	)
	surplus := map[string]int{}
	total := 0
	addWords := func(text string, sign int) {
		for word := range strings.FieldsFuncSeq(text, separatesWords) {
			total++
			if !strings.ContainsAny(word, "0123456789") {
				surplus[word] += sign
			}
		}
	}
	addWords(before, -1)
	addWords(after, 1)
	changed := 0
	for _, count := range surplus {
		changed += max(count, -count)
	}
	return changed <= min(total/oneWordIn, mostWords)
}

func separatesWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// FirstChangedLine returns the number, from 1, of the first line in which two texts differ.
func FirstChangedLine(before, after string) int {
	return strings.Count(before[:commonPrefix(before, after)], "\n") + 1
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
