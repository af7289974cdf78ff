package reader

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// KindOf returns the kind that a producer's word stands for, if any.
func KindOf(word string) record.Kind {
	return record.Kind(max(slices.Index(record.KindNames(), field.Kinds.Name(word)), 0))
}

type finish struct {
	reason record.Finish
	word   record.Symbol
}

// FinishOf reads a finish reason, or a list of them in any notation. Of several
// it returns the one of most concern. It also returns the provider's word.
func FinishOf(text string) (reason record.Finish, word string) {
	separates := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-. ", r)
	}
	for candidate := range strings.FieldsFuncSeq(text, separates) {
		if candidate = strings.TrimSpace(candidate); IsBlank(candidate) {
			continue
		}
		known := max(record.Finish(slices.Index(record.FinishNames(), field.Finishes.Name(candidate))), record.FinishOther)
		if known > reason {
			reason, word = known, candidate
		}
	}
	if !field.IsWord(word) {
		word = ""
	}
	return reason, word
}

// nameHint is what a name such as "execute_tool lookup_order" says about its span.
type nameHint struct {
	name, subject record.Symbol
	kind          record.Kind
}

func (b *Batch) hintOf(name record.Symbol) *nameHint {
	hint := &b.hints[int(name)%len(b.hints)]
	if hint.name != name {
		kind, subject := readName(b.Text(name))
		*hint = nameHint{name, b.symbols.Intern(subject), kind}
	}
	return hint
}

func readName(name string) (kind record.Kind, subject string) {
	operation, subject, _ := strings.Cut(name, " ")
	switch operation {
	case "agent_run": // Google ADK before it took up the standard names
		return record.KindAgent, strings.Trim(subject, "[]")
	case "chat", "text_completion", "generate_content", "embeddings", "execute_tool", "invoke_agent":
		if subject != "" && (!strings.Contains(subject, " ") || operation == "invoke_agent") {
			return KindOf(operation), subject
		}
	}
	return record.KindNone, ""
}
