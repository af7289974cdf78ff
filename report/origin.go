package report

import (
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

const listedCarriers = 12

// composeOrigins says where the phrase came from, in place of all else that why says.
func (w whyReport) composeOrigins(p *document.Page) {
	o := w.Origins
	// The phrase is the user's to see, but it is content to anyone else.
	quoted := "The phrase"
	if w.policy.Content || p.Medium().Audience == document.Owner {
		quoted = `"` + termtext.Clip(o.Phrase, document.MaxLabelWidth) + `"`
	}
	switch {
	case o.Searched == 0:
		p.Add(heading(2, termtext.Strong, quoted+" cannot be traced, since no messages are recorded."))
		p.Add(paragraph(termtext.Muted, wording.WhyNoMessages+"."))
	case len(o.Found) == 0:
		p.Add(heading(2, termtext.Strong, wording.NoOrigin(quoted)))
	}
	addDoubts(p, w.Doubts)
	shown := first(o.Found, w.Limit)
	for i, found := range shown {
		if i > 0 {
			p.Add(document.Divider{})
		}
		w.explainOrigin(p, found, quoted)
	}
	if rest := len(o.Found) - len(shown); rest > 0 {
		p.Add(document.Gap{}, paragraph(termtext.Muted, "It is also in "+wording.Plural(rest, "more conversation")+". Show them with -n all."))
	}
	if len(shown) > 0 && !w.policy.Content {
		p.Add(document.Gap{}, paragraph(termtext.Muted, "Add --content to see the words around it."))
	}
}

func (w whyReport) explainOrigin(p *document.Page, found *conversation.Origin, quoted string) {
	facts := factFinder{page: p, policy: w.policy}
	describe := func(m conversation.Mention) string { return facts.messageName(m.Message.Role, m.Tool, m.Agent) }
	p.Add(
		document.Heading{Level: 2, Title: wording.OriginSentence(found, describe(found.Mention))},
		paragraph(termtext.Muted, dotted(quoted, wording.TraceLine(found.Span.Trace()))),
		document.Gap{},
		document.Facts{
			fact("span", dotted(facts.mention(found.Span), wording.Stamp(found.Span.Time()))),
			fact("path", wording.Path(found.Span, shownPathSteps)),
			fact("source", wording.If(w.policy.Content, termtext.Clip(found.Message.Source, messageWidth))),
			fact("text", termtext.Line(w.excerpt(found, found.Mention))),
		},
	)
	carried := found.Carried
	var steps document.Facts
	for i, m := range carried {
		isLast := i == len(carried)-1
		if w.Limit > 0 && i >= listedCarriers && !isLast {
			if i == listedCarriers {
				steps = append(steps, fact("then", wording.Plural(len(carried)-listedCarriers-1, "more message")+"; -n all lists them"))
			}
			continue
		}
		label := "then"
		if m.IsAnswer {
			label = "answer"
		}
		steps = append(steps,
			fact(label, dotted(describe(m), facts.mention(m.Span), wording.CarrierNote(m))),
			fact("", termtext.Line(w.excerpt(found, m))))
	}
	if len(steps) == 0 {
		p.Add(document.Gap{}, paragraph(termtext.Muted, wording.NotCarried))
		return
	}
	addSection(p, "What carried it on", steps)
}

// excerpt is "" unless content may be shown.
func (w whyReport) excerpt(found *conversation.Origin, m conversation.Mention) string {
	if !w.policy.Content {
		return ""
	}
	excerpt, _ := m.Message.Excerpt(found.Sought, excerptAround)
	return excerpt.String()
}
