package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// operations begin the names that the GenAI conventions give to calls: "chat gpt-4o".
var operations = []string{"chat", "text_completion", "generate_content", "embedding", "embeddings"}

// stepNamer names spans so that the same step has the same name in any trace. It
// remembers its results, so it serves one snapshot.
type stepNamer map[stepLook]string

type stepLook struct {
	name, model, requestModel, agent record.Symbol
	kind                             record.Kind
}

func (n stepNamer) name(span model.Span) string {
	labels := span.Labels()
	if !span.IsRecorded() && span.Depth() == 0 && span.Name() == span.Trace().ID() {
		return "run"
	}
	if labels.Model == 0 && !span.Kind().IsCall() {
		return span.Name()
	}
	look := stepLook{name: labels.Name, model: labels.Model, requestModel: labels.RequestModel, kind: span.Kind()}
	if parent, ok := span.Parent(); ok && parent.Scope().Agent != span.Scope().Agent {
		look.agent = span.Scope().Agent
	}
	name, known := n[look]
	if !known {
		text := span.Trace().Snapshot().Text
		name = cmp.Or(withoutModel(span.Name(), text(look.model), text(look.requestModel)), look.kind.String())
		// With no span for each agent, only this tells their calls apart.
		if look.agent != 0 && slices.Contains(operations, name) {
			name += " (" + text(look.agent) + ")"
		}
		if labels.Name != 0 || look.kind.IsCall() {
			n[look] = name
		}
	}
	return name
}

// withoutModel takes a model out of a span's name, also where the name has it
// without its date or provider.
func withoutModel(name, answered, requested string) string {
	words := strings.Fields(name)
	if answered == "" && len(words) == 2 && slices.Contains(operations, words[0]) {
		return words[0]
	}
	for i, word := range words {
		for _, full := range []string{answered, requested} {
			short, bare := full[strings.LastIndexByte(full, '/')+1:], strings.Trim(word, `'"()[]`)
			switch {
			case short == "", slices.Contains(operations, word):
			case bare == full, i > 0 && bare != "" && strings.HasPrefix(short, bare+"-"), strings.HasSuffix(bare, "/"+short):
				word = ""
			default:
				word = withoutPart(withoutPart(word, full), short)
			}
		}
		words[i] = word
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// withoutPart takes part out of a word such as "llm:gpt-4o", where punctuation sets it off.
func withoutPart(word, part string) string {
	const punctuation = `:./_-='"()[]`
	before, after, found := strings.Cut(word, part)
	head, tail := strings.TrimRight(before, punctuation), strings.TrimLeft(after, punctuation)
	if !found || before != "" && head == before || after != "" && tail == after {
		return word
	}
	return strings.TrimSpace(head + " " + tail)
}
