package report

import (
	"math"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// sourceSentences name the sources of input that grew or shrank, and a cache that came to be lost.
func (d diffReport) sourceSentences(p *document.Page) (sentences []termtext.Badge) {
	if d.Contexts == nil {
		return nil
	}
	words := contextWords(p, d.policy)
	for _, c := range d.Contexts.Sources {
		verb, tone := "shrank", termtext.Good
		if c.InputAfter > c.InputBefore {
			verb, tone = "grew", termtext.Warning
		}
		tokens := wording.Tokens(int64(math.Round(c.InputBefore))) + " to " + wording.Tokens(int64(math.Round(c.InputAfter)))
		cost := wording.If(c.CostBefore+c.CostAfter > 0, " ("+wording.Dollars(c.CostBefore)+" to "+wording.Dollars(c.CostAfter)+")")
		text := "The input spent on the " + words.GroupNoun(c.Group) + " " + verb + " from " + tokens + " tokens per trace" + cost + "."
		sentences = append(sentences, termtext.Badge{Text: text, Tone: tone})
	}
	if d.Contexts.Loss != nil {
		advice := words.Advice(*d.Contexts.Loss)
		advice.Text = "After the change: " + advice.Text
		sentences = append(sentences, advice)
	}
	return sentences
}

// writeSources writes the member "sources", which is a list even if none changed much.
func (d diffReport) writeSources(b *jsonwrite.Buffer) {
	b.Key("sources").BeginArray()
	defer b.EndArray()
	if d.Contexts == nil {
		return
	}
	words := wording.ContextWords{Policy: d.policy}
	for _, c := range d.Contexts.Sources {
		writeObject(b, []member{
			{"kind", textValue(string(c.Group.Kind))},
			{"name", textOrNull(words.Name(c.Group.Name))},
			{"input_tokens_before", numberValue(c.InputBefore)},
			{"input_tokens_after", numberValue(c.InputAfter)},
			{"cost_before", numberValue(c.CostBefore)},
			{"cost_after", numberValue(c.CostAfter)},
		})
	}
}
