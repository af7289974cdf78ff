package conversation

import (
	"slices"
	"strings"
)

// families begin the keys of fields that each hold a part of one prompt or reply. Any other
// fields on one side of a span are copies of one another.
var families = [][]string{
	{"gen_ai.user.message", "gen_ai.assistant.message", "gen_ai.tool.message"},
	{"gen_ai.choice"},
	{"ai.response.", "ai.result."},
}

func (f Field) family() string {
	for _, prefixes := range families {
		if hasAnyPrefix(f.Key, prefixes...) {
			return prefixes[0]
		}
	}
	return f.Key
}

// best reads the fields of one side, and returns the messages of the copy that tells most.
func (p *parser) best(fields []Field, read fieldReader) (best []*Message) {
	var order []string
	copies := map[string][]*Message{}
	for _, f := range fields {
		family := f.family()
		if _, known := copies[family]; !known {
			order = append(order, family)
		}
		copies[family] = append(copies[family], read(f, p)...)
	}
	var bestRank []int
	for _, family := range order {
		if own := rank(copies[family], family); slices.Compare(own, bestRank) > 0 {
			best = copies[family]
			bestRank = own
		}
	}
	return best
}

// rank orders the copies of a prompt or a reply: by the messages that have a speaker, then
// by their ids and sources, then by whether the key is meant for messages, then by length.
func rank(messages []*Message, key string) []int {
	var spoken, labelled, meant, length int
	for _, m := range messages {
		if m.Role == Other {
			continue
		}
		if m.Role != "" && m.Role != Definition {
			spoken++
		}
		if m.CallID != "" || m.Source != "" {
			labelled++
		}
		length += len(m.Text)
	}
	if strings.HasSuffix(key, "messages") && length > 0 {
		meant = 1
	}
	return []int{spoken, labelled, meant, length}
}
