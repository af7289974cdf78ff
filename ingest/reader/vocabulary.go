package reader

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
)

// KindOf returns the kind that a producer's word stands for, if any.
func KindOf(word string) model.Kind {
	return model.Kind(max(slices.Index(model.KindNames(), field.Kinds.Name(word)), 0))
}

type finish struct {
	reason model.Finish
	word   model.Symbol
}

// FinishOf reads a finish reason, or a list of them in any notation. Of several
// it returns the one of most concern. It also returns the provider's word.
func FinishOf(text string) (reason model.Finish, word string) {
	separates := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-. ", r)
	}
	for candidate := range strings.FieldsFuncSeq(text, separates) {
		if candidate = strings.TrimSpace(candidate); IsBlank(candidate) {
			continue
		}
		known := max(model.Finish(slices.Index(model.FinishNames(), field.Finishes.Name(candidate))), model.FinishOther)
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
	name, subject model.Symbol
	kind          model.Kind
}

func (b *Batch) hintOf(name model.Symbol) *nameHint {
	hint := &b.hints[int(name)%len(b.hints)]
	if hint.name != name {
		kind, subject := readName(b.Text(name))
		*hint = nameHint{name, b.symbols.Intern(subject), kind}
	}
	return hint
}

func readName(name string) (kind model.Kind, subject string) {
	operation, subject, _ := strings.Cut(name, " ")
	switch operation {
	case "agent_run": // Google ADK before it took up the standard names
		return model.KindAgent, strings.Trim(subject, "[]")
	case "chat", "text_completion", "generate_content", "embeddings", "execute_tool", "invoke_agent":
		if subject != "" && (!strings.Contains(subject, " ") || operation == "invoke_agent") {
			return KindOf(operation), subject
		}
	}
	return model.KindNone, ""
}
