package report

import (
	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/wording"
)

func (r contextReport) WriteJSON(p *document.Page) {
	words := wording.ContextWords{Policy: r.policy}
	var b jsonwrite.Buffer
	b.BeginObject()
	writeObject(b.Key("totals"), spendMembers(r.Spend))
	writeDoubts(&b, r.Doubts)
	writeAdvice(b.Key("advice"), words, r.Advice)
	beginList(p, b, "contexts")
	p.EachRange(document.Divide(len(r.Contexts)), func(p *document.Page, part document.Range) {
		for i := part.From; i < part.To && !p.Failed(); i++ {
			writeContext(p, beginItem(p, i == 0), words, r.Contexts[i])
		}
	})
	endDocument(p)
}

func spendMembers(s contexts.Spend) []member {
	return []member{
		{"calls", wholeValue(s.Calls)},
		{"input_tokens", wholeValue(s.Input)},
		{"cache_read_tokens", wholeValue(s.Cached)},
		{"input_cost", numberValue(s.Cost)},
		{"unpriced_calls", wholeValue(s.Unpriced)},
	}
}

// writeContext writes a context into the object that is open in b, and closes it.
func writeContext(p *document.Page, b jsonwrite.Buffer, words wording.ContextWords, c *contexts.Context) {
	b.Key("id").Text(c.ID())
	b.Key("trace_id").Text(c.Series[0].Span.Trace().ID())
	writeUnlessZero(&b, "agent", textValue(c.Agent))
	writeMembers(&b, spendMembers(c.Spend)...)
	writeMembers(&b, member{"peak_tokens", wholeValue(c.Peak)})
	writeUnlessZero(&b, "window_tokens", wholeValue(c.Window))
	b.Key("compactions").BeginArray()
	for _, call := range c.Series {
		if call.Cut == contexts.Compaction {
			wholeValue(call.Number).writeJSON(&b)
		}
	}
	b.EndArray()
	writeAdvice(b.Key("advice"), words, c.Advice)
	b.Key("cache_losses").BeginArray()
	for _, loss := range c.Losses {
		writeLoss(&b, words, loss)
	}
	b.EndArray()
	beginList(p, b, "sources")
	for i, s := range c.Sources {
		b := beginItem(p, i == 0)
		b.Key("kind").Text(string(s.Kind))
		writeUnlessZero(&b, "name", textValue(words.Name(s.Name)))
		b.Key("span_id").Text(s.Span.ID())
		writeMembers(&b,
			member{"call", wholeValue(s.Call)},
			member{"tokens", wholeValue(s.Tokens)},
			member{"calls", wholeValue(s.Calls)},
			member{"input_tokens", wholeValue(s.Input)},
			member{"cost", numberValue(s.Cost)},
		)
		writeUnlessZero(&b, "estimated", flagValue(s.Estimated))
		b.EndObject()
		p.PrintBytes(b)
	}
	p.Print(listEnd)
}

func writeLoss(b *jsonwrite.Buffer, words wording.ContextWords, loss *contexts.Loss) {
	b.BeginObject()
	writeMembers(b,
		member{"span_id", textValue(loss.Span.ID())},
		member{"call", wholeValue(loss.Call)},
		member{"tokens", wholeValue(loss.Tokens)},
		member{"cost", numberValue(loss.Cost)},
		member{"cause", textValue(string(loss.Cause))},
	)
	writeUnlessZero(b, "idle_ms", millisecondsValue(loss.Idle))
	writeUnlessZero(b, "part", textValue(string(loss.Place.Part)))
	writeUnlessZero(b, "line", wholeValue(loss.Place.Line))
	writeUnlessZero(b, "dropped", flagValue(loss.Place.IsDropped))
	before, after := words.ChangedLines(loss, messageWidth)
	writeUnlessZero(b, "before", textValue(before))
	writeUnlessZero(b, "after", textValue(after))
	b.EndObject()
}

func writeAdvice(b *jsonwrite.Buffer, words wording.ContextWords, advice []contexts.Advice) {
	b.BeginArray()
	for _, a := range advice {
		writeObject(b, []member{
			{"kind", textValue(string(a.Kind))},
			{"span_id", textValue(a.Span.ID())},
			{"input_tokens", wholeValue(a.Input)},
			{"cost", numberValue(a.Cost)},
			{"saving", numberValue(a.Saving)},
			{"message", textValue(words.Advice(a).Text)},
		})
	}
	b.EndArray()
}
