package wording

import (
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// NoOrigin says that a phrase, which is given in quotes, was not found.
func NoOrigin(quoted string) string {
	return quoted + " is in no message. Try fewer words, as a model may have reworded it."
}

// NotCarried says that a phrase went no further than its origin.
const NotCarried = "No later message has it in these words."

// CarrierNote warns of a later message whose model was not given the phrase, or is "".
func CarrierNote(m conversation.Mention) string {
	return If(m.Basis == conversation.NotGiven, "it was not in this call's input")
}

// OriginSentence says where a phrase first entered a run, given the MessageName of that place.
func OriginSentence(origin *conversation.Origin, place string) termtext.Badge {
	text := "It first entered in " + place + "."
	tone := termtext.Strong
	switch origin.Basis {
	case conversation.NotGiven:
		text = "A model brought it in, with nothing in its input behind it: it first appears in " + place + "."
		tone = termtext.Warning
	case conversation.NotSeenGiven:
		text = "A model brought it in, with nothing in its recorded input behind it: it first appears in " + place +
			". Not all of that input is recorded as text."
		tone = termtext.Warning
	case conversation.FromHistory:
		text = "It came with the history, in " + place + ". The call that wrote it is not in this input."
	}
	return termtext.Badge{Text: SignOrigin + " " + text, Tone: tone}
}
