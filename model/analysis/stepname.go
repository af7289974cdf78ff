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
type stepNamer map[stepLabels]string

// stepLabels is all that the name of a call's step depends on.
type stepLabels struct {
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
	key := stepLabels{name: labels.Name, model: labels.Model, requestModel: labels.RequestModel, kind: span.Kind()}
	if parent, ok := span.Parent(); ok && parent.Scope().Agent != span.Scope().Agent {
		key.agent = span.Scope().Agent
	}
	name, known := n[key]
	if !known {
		text := span.Trace().Snapshot().Text
		name = cmp.Or(withoutModel(span.Name(), text(key.model), text(key.requestModel)), key.kind.String())
		// With no span for each agent, only this tells their calls apart.
		if key.agent != 0 && slices.Contains(operations, name) {
			name += " (" + text(key.agent) + ")"
		}
		if labels.Name != 0 || key.kind.IsCall() {
			n[key] = name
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
		word = wordWithoutModel(word, answered, i == 0)
		word = wordWithoutModel(word, requested, i == 0)
		words[i] = word
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// wordWithoutModel returns what is left of one word of a name without a model's name.
func wordWithoutModel(word, model string, isFirst bool) string {
	withoutProvider := model[strings.LastIndexByte(model, '/')+1:]
	if withoutProvider == "" || slices.Contains(operations, word) {
		return word
	}
	bare := strings.Trim(word, `'"()[]`)
	lacksOnlyDate := !isFirst && bare != "" && strings.HasPrefix(withoutProvider, bare+"-")
	hasProvider := strings.HasSuffix(bare, "/"+withoutProvider)
	if bare == model || lacksOnlyDate || hasProvider {
		return ""
	}
	return withoutPart(withoutPart(word, model), withoutProvider)
}

// withoutPart takes part out of a word such as "llm:gpt-4o", where punctuation sets it off.
func withoutPart(word, part string) string {
	const punctuation = `:./_-='"()[]`
	before, after, found := strings.Cut(word, part)
	head := strings.TrimRight(before, punctuation)
	tail := strings.TrimLeft(after, punctuation)
	setOffBefore := before == "" || head != before
	setOffAfter := after == "" || tail != after
	if !found || !setOffBefore || !setOffAfter {
		return word
	}
	return strings.TrimSpace(head + " " + tail)
}
