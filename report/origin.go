package report

import (
	"cmp"
	"iter"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Origins is where a phrase entered each of some conversations.
type Origins struct {
	text  string
	found []foundOrigin
	// byTrace has the index in found of each trace that has the phrase.
	byTrace map[model.TraceKey]int
	// searched counts the conversations that record any message.
	searched int
}

type foundOrigin struct {
	*conversation.Origin
	in *conversation.Conversation
}

// FindOrigins looks for a phrase in conversations. With an error, it has what could be read.
func FindOrigins(conversations iter.Seq2[*conversation.Conversation, error], text string) (o *Origins, firstErr error) {
	o = &Origins{text: text, byTrace: map[model.TraceKey]int{}}
	for c, err := range conversations {
		firstErr = cmp.Or(firstErr, err)
		o.searched += min(len(c.Entries), 1)
		origin := c.FindOrigin(text)
		if origin == nil {
			continue
		}
		for _, trace := range origin.Traces {
			o.byTrace[trace] = len(o.found)
		}
		o.found = append(o.found, foundOrigin{origin, c})
	}
	return o, firstErr
}

const listedCarriers = 12

// composeOrigins says where the phrase came from, in place of all else that why says.
func (w whyReport) composeOrigins(p *document.Page) {
	o := w.Origins
	// The phrase is the user's to see, but it is content to anyone else.
	quoted := "The phrase"
	if w.policy.Content || p.Medium().Audience == document.Owner {
		quoted = `"` + termtext.Clip(o.text, document.MaxLabelWidth) + `"`
	}
	switch {
	case o.searched == 0:
		p.Add(heading(2, termtext.Strong, quoted+" cannot be traced, since no messages are recorded."))
	case len(o.found) == 0:
		p.Add(heading(2, termtext.Strong, wording.NoOrigin(quoted)))
	}
	addDoubts(p, w.Doubts)
	shown := first(o.found, w.Limit)
	for i, found := range shown {
		if i > 0 {
			p.Add(document.Divider{})
		}
		w.explainOrigin(p, found, quoted)
	}
	if rest := len(o.found) - len(shown); rest > 0 {
		p.Add(document.Gap{}, paragraph(termtext.Muted, "It is also in "+wording.Plural(rest, "more conversation")+". Show them with -n all."))
	}
	if len(shown) > 0 && !w.policy.Content {
		p.Add(document.Gap{}, paragraph(termtext.Muted, "Add --content to see the words around it."))
	}
}

func (w whyReport) explainOrigin(p *document.Page, found foundOrigin, quoted string) {
	facts := factFinder{page: p, policy: w.policy}
	name := nameMask(p, w.policy)
	describe := func(m conversation.Mention) string {
		return wording.MessageName(m.Message.Role, name(m.Tool), m.Agent)
	}
	p.Add(
		document.Heading{Level: 2, Title: wording.OriginSentence(found.Origin, describe(found.Mention))},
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
		if m.Entry != conversation.None && m.Entry == found.in.Answer() {
			label = "answer"
		}
		steps = append(steps, fact(label, dotted(describe(m), facts.mention(m.Span), wording.CarrierNote(m))), fact("", termtext.Line(w.excerpt(found, m))))
	}
	if len(steps) == 0 {
		p.Add(document.Gap{}, paragraph(termtext.Muted, wording.NotCarried))
		return
	}
	addSection(p, "What carried it on", steps)
}

// nameMask returns what the page's reader may see of a name that came from content.
func nameMask(p *document.Page, policy privacy.Policy) func(string) string {
	if p.Medium().Audience == document.Owner {
		return func(name string) string { return name }
	}
	return policy.Mask().Text
}

// excerpt is "" unless content may be shown.
func (w whyReport) excerpt(found foundOrigin, m conversation.Mention) string {
	if !w.policy.Content {
		return ""
	}
	excerpt, _ := m.Message.Excerpt(found.Sought, excerptAround)
	return excerpt.String()
}

type mentionJSON struct {
	SpanID  string `json:"span_id"`
	Role    string `json:"role"`
	Tool    string `json:"tool,omitempty"`
	Agent   string `json:"agent,omitempty"`
	TraceID string `json:"trace_id"`
	InInput string `json:"in_input,omitempty"`
	Source  string `json:"source,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
}

type originJSON struct {
	mentionJSON
	Carried []mentionJSON `json:"carried"`
}

var basisWords = map[conversation.Basis]string{
	conversation.Given: "yes", conversation.NotGiven: "no", conversation.NotSeenGiven: "not_as_recorded", conversation.FromHistory: "unknown",
}

// originOf returns the origin of the phrase in a trace, or nil if the trace does not have it.
func (w whyReport) originOf(trace model.Trace) *originJSON {
	i, has := w.Origins.byTrace[trace.Key()]
	if !has {
		return nil
	}
	found := w.Origins.found[i]
	convert := func(m conversation.Mention) mentionJSON {
		role := m.Message.Role
		if role == conversation.Definition {
			role = conversation.System
		}
		return mentionJSON{
			SpanID: m.Span.ID(), Role: string(role), Tool: w.policy.Mask().Text(m.Tool), Agent: m.Agent,
			TraceID: m.Span.Trace().ID(), InInput: basisWords[m.Basis],
			Source: wording.If(w.policy.Content, m.Message.Source), Excerpt: w.excerpt(found, m),
		}
	}
	origin := &originJSON{mentionJSON: convert(found.Mention), Carried: []mentionJSON{}}
	for _, m := range found.Carried {
		// Each turn lists its own steps, or a long session's would be written once for each turn.
		if m.Span.Trace().Key() == trace.Key() {
			origin.Carried = append(origin.Carried, convert(m))
		}
	}
	return origin
}
