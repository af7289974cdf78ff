package conversation

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
)

// A framework repeats the conversation on every span that wraps a call. So a wrapper
// adds only what its calls cannot tell: the question as it was asked, the answer as it
// was given, and the messages of calls that record none.

// The keys under which an agent's input and output have their text.
var (
	questionKeys = []string{"question", "query", "input", "prompt", "message", "task", "user_input", "text", "resume"}
	answerKeys   = []string{"answer", "final_answer", "final_output", "output", "response", "result", "reply", "text"}
)

// mayAddMessages rules out the small steps beside the calls, such as templates and parsers.
func (s *step) mayAddMessages() bool {
	isAgent := s.span.Kind() == record.KindAgent || s.span.Kind() == record.KindTurn
	return s.calls > 0 || isAgent || s.parent == nil
}

func (b *builder) beginWrapper(s *step) {
	isTurn := s.span.Kind() == record.KindTurn
	if isTurn {
		b.beginTurn(s.scope)
	}
	if !s.mayAddMessages() {
		return
	}
	switch {
	case !s.scope.asked:
		b.match(s.place, withSpeaker(inputUpToQuestion(s), User, questionKeys, s.prompts == 0 && s.calls <= 1))
	case s.prompts == 0 && s.calls > 0:
		b.match(s.place, slices.DeleteFunc(slices.Clone(inputUpToQuestion(s)), lacksRole))
	}
}

// inputUpToQuestion returns a wrapper's input. Some record all of their messages as the
// input, and those that come after the question are then left for the calls to give.
func inputUpToQuestion(s *step) []*Message {
	end := len(s.Input)
	for end > 0 && s.Input[end-1].Role != User {
		end--
	}
	if end == 0 || s.replies == 0 {
		return s.Input
	}
	return s.Input[:end]
}

func (b *builder) endWrapper(s *step) {
	if len(s.pause) > 0 {
		b.match(s.place, s.pause)
	}
	if !s.mayAddMessages() || s.outputAbove && s.replies > 0 {
		return
	}
	messages := withSpeaker(s.Output, Assistant, answerKeys, len(s.scope.answers) == 0 && !s.outputAbove)
	b.match(s.place, slices.DeleteFunc(messages, s.scope.hasAnswered))
}

// withSpeaker gives a role to the messages that have none. Of an object it takes the text under
// one of some keys. Any other data is a program's, and is kept only if wantData is set.
func withSpeaker(messages []*Message, role Role, keys []string, wantData bool) (kept []*Message) {
	var p parser
	for _, m := range messages {
		if m.Role != "" {
			kept = append(kept, m)
			continue
		}
		data := p.decode(m.Text)
		if text := data.word(keys...); text != "" {
			kept = append(kept, p.listOf(Message{Role: role, Text: text})...)
		} else if data == nil || wantData {
			kept = append(kept, m.as(role))
		}
	}
	return kept
}

// hasAnswered reports whether a wrapper's message only quotes what the assistant has said
// in this turn, or strings several such messages together.
func (s *scope) hasAnswered(m *Message) bool {
	if m.Role != Assistant || len(s.answers) == 0 {
		return false
	}
	rest := strings.Trim(m.Text, "\" \n")
	if last := s.answers[len(s.answers)-1]; last.Hash != m.Hash && strings.Contains(last.Text, rest) {
		return true
	}
	pieces := 0
	for _, answer := range s.answers {
		if after, found := strings.CutPrefix(rest, strings.TrimSpace(answer.Text)); found {
			rest = strings.TrimSpace(after)
			pieces++
		}
	}
	return rest == "" && pieces > 1
}
