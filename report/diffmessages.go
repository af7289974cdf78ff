package report

import (
	"cmp"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// The most characters that diff shows of a message in which two runs differ, and of an answer.
const (
	differenceChars MaxChars = 300
	answerChars     MaxChars = 1000
)

// addFirstDifference says where the two runs' messages first differ, if both record any.
func (d diffReport) addFirstDifference(p *document.Page) {
	if d.Messages == nil {
		return
	}
	p.Add(document.Gap{})
	difference := d.Messages.First
	if difference == nil {
		p.Add(paragraph(termtext.Muted, "The two runs say the same, ids and clock times aside."))
		return
	}
	e := difference.Entry()
	finder := factFinder{page: p, policy: d.policy}
	place := finder.messageName(e.Role, e.Tool, e.Agent)
	p.Add(heading(3, termtext.Strong, "The runs first part at "+place+"."))
	var facts document.Facts
	texts := differingTexts(difference)
	for i, side := range []*conversation.Entry{difference.Before, difference.After} {
		if side == nil {
			facts = append(facts, fact(sideNames[i], "had ended"))
			continue
		}
		kind := wording.If(side.Role != e.Role || side.Tool != e.Tool, finder.messageName(side.Role, side.Tool, side.Agent))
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

// differingTexts returns each side's message from where the two differ.
func differingTexts(difference *conversation.Difference) [2]string {
	var messages [2]conversation.Message
	for i, side := range []*conversation.Entry{difference.Before, difference.After} {
		if side != nil {
			messages[i] = side.Message
		}
	}
	before, after := conversation.FromDifference(&messages[0], &messages[1])
	return [2]string{differenceChars.shorten(before), differenceChars.shorten(after)}
}

func (d diffReport) answers() (answers [2]string) {
	for i, c := range []*conversation.Conversation{d.Messages.Before, d.Messages.After} {
		if answer := c.Answer(); answer != conversation.None {
			answers[i] = answerChars.shorten(c.Entries[answer].Text)
		}
	}
	return answers
}

func (d diffReport) writeFirstDifference(b *jsonwrite.Buffer) {
	b.Key("first_difference")
	if d.Messages == nil || d.Messages.First == nil {
		b.Null()
		return
	}
	difference := d.Messages.First
	b.BeginObject()
	b.Key("role").Text(string(difference.Entry().Role))
	writeUnlessZero(b, "tool", textValue(d.policy.Mask().Text(difference.Entry().Tool)))
	texts := differingTexts(difference)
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
