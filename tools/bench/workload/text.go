package workload

import (
	"iter"
	"math/rand/v2"
	"strings"
	"time"
)

// words are escaped for a JSON string. Like code and tool output, they have many escapes.
var words = strings.Fields(`the order refund return func err nil if for range \"quoted\" café 注文 \n \n\t {} path/to/file.go = := result`)

// prose is a long random text that content is cut from.
type prose struct {
	text   string
	random *rand.Rand
}

func newProse(random *rand.Rand) prose {
	var text strings.Builder
	for text.Len() < 1<<20 {
		text.WriteString(words[random.IntN(len(words))] + " ")
	}
	return prose{text.String(), random}
}

// passage returns whole words, of any length up to about this many bytes.
func (p prose) passage(most int) string {
	text := p.text[p.random.IntN(len(p.text)-most-100):]
	text = text[strings.IndexByte(text, ' ')+1:]
	length := 20 + p.random.IntN(most)
	return text[:length+strings.IndexByte(text[length:], ' ')]
}

// tokens yields text in the pieces that a streamed answer comes in.
func tokens(text string) iter.Seq[string] { return strings.SplitAfterSeq(text, " ") }

// escape escapes JSON so that it can go inside a JSON string.
var escape = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace

// messages returns a conversation of one message, as JSON.
func messages(role, text string) string { return `[{"role":"` + role + `","content":"` + text + `"}]` }

// uuid makes a UUID of a hex id.
func uuid(id string) string {
	id += id
	return id[:8] + "-" + id[8:12] + "-" + id[12:16] + "-" + id[16:20] + "-" + id[20:32]
}

func timestamp(t time.Time) string { return t.Format("2006-01-02T15:04:05.000Z") }

// parentJSON returns a span's parent as a JSON string that spell has written, or null.
func (s *span) parentJSON(spell func(id string) string) string {
	if s.parent == "" {
		return "null"
	}
	return `"` + spell(s.parent) + `"`
}

func asIs(id string) string { return id }

// okOrFailed picks a format's words for a span's outcome.
func (s *span) okOrFailed(good, failed string) string {
	if s.failed {
		return failed
	}
	return good
}

// byKind picks a format's word for a span's kind.
func (s *span) byKind(agent, call, tool, retrieval string) string {
	switch s.kind {
	case agentKind:
		return agent
	case callKind:
		return call
	case toolKind:
		return tool
	}
	return retrieval
}

// joined renders each item, with commas between.
func joined[T any](items []T, render func(*T) string) string {
	parts := make([]string, len(items))
	for i := range items {
		parts[i] = render(&items[i])
	}
	return strings.Join(parts, ",")
}

// spansOf yields the spans of all traces.
func spansOf(traces iter.Seq[trace]) iter.Seq[*span] {
	return func(yield func(*span) bool) {
		for t := range traces {
			for i := range t {
				if !yield(&t[i]) {
					return
				}
			}
		}
	}
}

// batches regroups traces into lists of at least this many spans, and a last one.
func batches(traces iter.Seq[trace], size int) iter.Seq[[]span] {
	return func(yield func([]span) bool) {
		var batch []span
		for t := range traces {
			batch = append(batch, t...)
			if len(batch) >= size {
				if !yield(batch) {
					return
				}
				batch = batch[:0]
			}
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}

// turnsInSession is how many turns of a coding agent share a session.
const turnsInSession = 30

// sessions yields each turn with the id of its session. It calls begin before a session's first.
func sessions(traces iter.Seq[trace], begin func(session string, first *span)) iter.Seq2[string, trace] {
	return func(yield func(string, trace) bool) {
		session := ""
		count := 0
		for t := range traces {
			if count%turnsInSession == 0 {
				session = uuid(t.root().id)
				begin(session, t.root())
			}
			count++
			if !yield(session, t) {
				return
			}
		}
	}
}
