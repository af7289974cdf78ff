package report

import (
	"math"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

func (r readReport) WriteJSON(p *document.Page) {
	beginList(p, jsonwrite.Buffer("{"), "conversations")
	isFirst := true
	for c, err := range r.Conversations {
		p.FailAtEnd(err)
		b := beginItem(p, isFirst)
		isFirst = false
		b.Key("id").Text(c.ID)
		beginList(p, b, "messages")
		r.eachMessage(p, c, func(i int, members []member) {
			b := beginItem(p, i == 0)
			for _, m := range members {
				if m.key == "chars" || !m.isZero() {
					writeMembers(&b, m)
				}
			}
			b.EndObject()
			p.PrintBytes(b)
		})
		p.Print(listEnd)
		if p.Failed() {
			return
		}
	}
	endDocument(p)
}

// eachMessage gives the members of each message. JSON leaves out those that are zero.
func (r readReport) eachMessage(p *document.Page, c *conversation.Conversation, write func(i int, members []member)) {
	problems := r.problemFinder(p, c)
	for i := 0; i < len(c.Entries) && !p.Failed(); i++ {
		e := &c.Entries[i]
		var cost float64
		var problem, text string
		var isCut bool
		if span, ok := c.EndedStep(i); ok {
			cost = math.Round(span.Cost()*1e9) / 1e9
			for _, badge := range problems(span, e) {
				problem = termtext.JoinPresent("; ", problem, badge.Text)
			}
		}
		if r.showsText {
			text, isCut = r.maxChars.of(e.Role).cut(e.Text)
		}
		write(i, []member{
			{"role", textValue(string(e.Role))},
			{"span_id", textValue(e.Span.ID())},
			{"chars", wholeValue(e.Chars())},
			{"agent", textValue(e.Agent)},
			{"tool", textValue(r.name(e.Tool))},
			{"source", textValue(wording.If(r.showsText, e.Source))},
			{"depth", wholeValue(e.Depth)},
			{"summary", flagValue(e.IsSummary)},
			{"revisions", wholeValue(len(e.Revisions))},
			{"cost", numberValue(cost)},
			{"problem", textValue(problem)},
			{"text", textValue(text)},
			{"cut", flagValue(isCut)},
		})
	}
}
