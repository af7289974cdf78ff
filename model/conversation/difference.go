package conversation

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Difference is the first message in which two conversations differ.
type Difference struct {
	// Before and After are its entry on each side. One is nil if that side had ended.
	Before, After *Entry
}

// Entry returns the message of the later side, or else that of the earlier.
func (d *Difference) Entry() *Entry { return cmp.Or(d.After, d.Before) }

// FirstDifference returns where two conversations first differ, or nil if they say the same. It
// leaves aside ids, clock times, reasoning, and the order in which parallel tools finished.
func FirstDifference(before, after *Conversation) *Difference {
	a := before.compared()
	b := after.compared()
	for i := range min(len(a), len(b)) {
		if !saySame(a[i], b[i]) {
			return &Difference{a[i], b[i]}
		}
	}
	switch {
	case len(a) > len(b):
		return &Difference{Before: a[len(b)]}
	case len(b) > len(a):
		return &Difference{After: b[len(a)]}
	}
	return nil
}

// compared lists the entries that count in a comparison, with the results of tools that ran
// side by side in the order of their calls.
func (c *Conversation) compared() (entries []*Entry) {
	for i := range c.Entries {
		if c.Entries[i].Role != Reasoning {
			entries = append(entries, &c.Entries[i])
		}
	}
	for start := 0; start < len(entries); start++ {
		end := start
		for end < len(entries) && entries[end].Answers != None {
			end++
		}
		slices.SortStableFunc(entries[start:end], func(a, b *Entry) int { return cmp.Compare(a.Answers, b.Answers) })
		start = end
	}
	return entries
}

func saySame(a, b *Entry) bool {
	if a.Role != b.Role || a.Tool != b.Tool {
		return false
	}
	var p parser
	return a.textHash == b.textHash || p.hashText(withoutIDsAndTimes(&a.Message)) == p.hashText(withoutIDsAndTimes(&b.Message))
}

// What differs between two runs of one request, whatever they say.
const (
	clockPattern = `\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d:?\d\d)?` + // a timestamp
		`|\b\d\d?:\d\d:\d\d(\.\d+)?\b` +
		`|\b1[5-9]\d{8}(\d{3}){0,3}(\.\d+)?\b` + // Unix time
		`|Wall time:? [\d.]+`
	idPattern = `\b[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b` +
		`|\b[0-9a-f]{16,}\b` +
		`|\b(call|toolu|tooluse|msg|resp|req|run|ses|chatcmpl|fc|rs)[_-][A-Za-z0-9]*\d[A-Za-z0-9]*\b` +
		`|Chunk ID: \w+`
	// A date or a short time is a clock only in a system prompt. Elsewhere it may be the answer.
	datePattern = `\b\d{4}-\d\d-\d\d\b|\b\d\d?:\d\d\b`
)

var (
	idsAndTimes      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(clockPattern + "|" + idPattern) })
	idsTimesAndDates = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(clockPattern + "|" + idPattern + "|" + datePattern) })
)

// withoutIDsAndTimes returns a message's text with a 0 in place of each id and clock time.
func withoutIDsAndTimes(m *Message) string {
	if m.Role == System {
		return idsTimesAndDates().ReplaceAllString(m.Text, "0")
	}
	return idsAndTimes().ReplaceAllString(m.Text, "0")
}

// FromDifference returns the texts of two messages from a little before the first word in which
// they differ. Where that is not their start, each begins with an ellipsis.
func FromDifference(a, b *Message) (fromA, fromB string) {
	const wordsBefore = 6
	wordsA := strings.Fields(a.Outline())
	wordsB := strings.Fields(b.Outline())
	same := 0
	for same < min(len(wordsA), len(wordsB)) {
		wordA := Message{Role: a.Role, Text: wordsA[same]}
		wordB := Message{Role: a.Role, Text: wordsB[same]}
		if wordA.Text != wordB.Text && withoutIDsAndTimes(&wordA) != withoutIDsAndTimes(&wordB) {
			break
		}
		same++
	}
	if same <= wordsBefore {
		return strings.Join(wordsA, " "), strings.Join(wordsB, " ")
	}
	from := same - wordsBefore
	return "…" + strings.Join(wordsA[from:], " "), "…" + strings.Join(wordsB[from:], " ")
}
