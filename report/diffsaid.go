package report

import (
	"cmp"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// The most characters that diff shows of a message in which two runs part, and of an answer.
const (
	partingChars MaxChars = 300
	answerChars  MaxChars = 1000
)

// addFirstDifference says where the two runs' messages part, if both record any.
func (d diffReport) addFirstDifference(p *document.Page) {
	if d.Said == nil {
		return
	}
	p.Add(document.Gap{})
	difference := d.Said.First
	if difference == nil {
		p.Add(paragraph(termtext.Muted, "The two runs say the same, ids and clock times aside."))
		return
	}
	e := difference.Entry()
	place := wording.MessageName(e.Role, nameMask(p, d.policy)(e.Tool), e.Agent)
	p.Add(heading(3, termtext.Strong, "The runs first part at "+place+"."))
	finder := factFinder{page: p, policy: d.policy}
	var facts document.Facts
	texts := partingTexts(difference)
	for i, side := range []*conversation.Entry{difference.Before, difference.After} {
		if side == nil {
			facts = append(facts, fact(sideNames[i], "had ended"))
			continue
		}
		kind := wording.If(side.Role != e.Role || side.Tool != e.Tool, wording.MessageName(side.Role, nameMask(p, d.policy)(side.Tool), side.Agent))
		source := wording.If(d.policy.Content, termtext.Clip(side.Source, document.MaxLabelWidth))
		facts = append(facts, fact(sideNames[i], dotted(finder.mention(side.Span), kind, source)))
		facts = append(facts, fact("", wording.If(d.policy.Content, termtext.Line(texts[i]))))
	}
	p.Add(facts)
	if !d.policy.Content {
		p.Add(paragraph(termtext.Muted, "Add --content to see both sides, and both answers."))
		return
	}
	answers := d.answers()
	if answers != [2]string{} {
		addSection(p, "The answers", document.Facts{
			fact(sideNames[0], termtext.Lines(cmp.Or(answers[0], "none"))),
			fact(sideNames[1], termtext.Lines(cmp.Or(answers[1], "none"))),
		})
	}
}

var sideNames = [2]string{"before", "after"}

// partingTexts returns each side's message from where the two differ.
func partingTexts(difference *conversation.Difference) [2]string {
	var messages [2]conversation.Message
	for i, side := range []*conversation.Entry{difference.Before, difference.After} {
		if side != nil {
			messages[i] = side.Message
		}
	}
	before, after := conversation.Parting(&messages[0], &messages[1])
	return [2]string{partingChars.shorten(before), partingChars.shorten(after)}
}

func (d diffReport) answers() (answers [2]string) {
	for i, c := range []*conversation.Conversation{d.Said.Before, d.Said.After} {
		if answer := c.Answer(); answer != conversation.None {
			answers[i] = answerChars.shorten(c.Entries[answer].Text)
		}
	}
	return answers
}

func (d diffReport) writeFirstDifference(b *jsonwrite.Buffer) {
	b.Key("first_difference")
	if d.Said == nil || d.Said.First == nil {
		b.Null()
		return
	}
	difference := d.Said.First
	b.BeginObject()
	b.Key("role").Text(string(difference.Entry().Role))
	writeUnlessZero(b, "tool", textValue(d.policy.Mask().Text(difference.Entry().Tool)))
	texts := partingTexts(difference)
	answers := d.answers()
	for i, side := range []*conversation.Entry{difference.Before, difference.After} {
		var id string
		if side != nil {
			id = side.Span.ID()
		}
		writeMembers(b, member{sideNames[i] + "_span", textOrNull(id)})
		if d.policy.Content {
			writeMembers(b, member{sideNames[i] + "_text", textOrNull(texts[i])}, member{sideNames[i] + "_answer", textOrNull(answers[i])})
		}
	}
	b.EndObject()
}
