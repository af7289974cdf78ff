package conversation

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
)

// A prompt with no history cannot show by its own messages that its question is new. The
// question is new if the same agent had already answered it in full. Otherwise the call is
// another agent's, runs alongside, or tries again. Nor is it new if the run shows that it is
// drawing several answers to one request.

// answered says who gave the final answer to a user's message, and when.
type answered struct {
	agent  string
	model  string
	system string // the text of the first system prompt
	end    int64
}

// noteAnswer marks the last question of a call's prompt as answered, if the reply is final.
func noteAnswer(s *step, prompt []*Message, nodes []*node, reply []*Message) {
	hasRole := func(role Role) bool {
		return slices.ContainsFunc(reply, func(m *Message) bool { return m.Role == role })
	}
	finish := s.span.Finish()
	isWhole := !s.span.Failed() && finish != record.FinishLength && finish != record.FinishFiltered
	if !isWhole || !hasRole(Assistant) || hasRole(ToolCall) {
		return
	}
	for i, m := range slices.Backward(prompt) {
		if m.Role == User && !m.IsMedia {
			nodes[i].answered = &answered{agent: s.agent, model: s.span.Model(), system: systemText(prompt), end: s.end}
			return
		}
	}
}

// askedBefore returns the entry of a question that a call's prompt asks anew, and where in the
// prompt that question begins. The entry is nil for any other prompt.
func (b *builder) askedBefore(s *step, prompt []*Message) (earlier *node, start int) {
	start = ownWords(prompt)
	hasHistory := slices.ContainsFunc(prompt, func(m *Message) bool { return m.Role.IsModel() || m.Role == ToolResult })
	if hasHistory || start == len(prompt) {
		return nil, 0
	}
	same := b.byHash[prompt[start].Hash]
	if len(same) == 0 {
		return nil, 0
	}
	earlier = same[len(same)-1]
	by := earlier.answered
	wasAnsweredFirst := by != nil && by.end <= s.start
	if !wasAnsweredFirst || earlier.turn != s.scope.turn || by.agent != s.agent {
		return nil, 0
	}
	if system := systemText(prompt); system != by.system && !differsSlightly(by.system, system) {
		return nil, 0
	}
	if by.model != s.span.Model() || s.wasAskedOnce(prompt[start], by.end) {
		return nil, 0
	}
	return earlier, start
}

// wasAskedOnce reports whether the nearest wrapper that was given a question was given it once,
// and was already at work when the earlier answer came. Both calls then serve one request.
func (s *step) wasAskedOnce(question *Message, answeredAt int64) bool {
	for outer := s.parent; outer != nil; outer = outer.parent {
		times := 0
		for _, m := range outer.Input {
			isQuoted := len(question.Text) > longestByChance && strings.Contains(m.Text, question.Text)
			if isQuoted || m.textHash == question.textHash {
				times++
			}
		}
		if times > 0 {
			return times == 1 && outer.start < answeredAt
		}
	}
	return false
}

// matchPrompt is match for a call's prompt, whose question may be asked for a second time.
func (b *builder) matchPrompt(s *step, prompt []*Message) ([]*node, overlap) {
	earlier, start := b.askedBefore(s, prompt)
	if earlier == nil {
		return b.match(s.place, prompt)
	}
	// Later prompts go on from the new question, however alike the two histories are.
	s.scope.threads = slices.DeleteFunc(s.scope.threads, func(t *thread) bool { return slices.Contains(t.nodes, earlier) })
	nodes, _ := b.match(s.place, prompt[:start])
	for _, m := range prompt[start:] {
		nodes = append(nodes, b.add(s.place, m))
	}
	return nodes, overlap{}
}

func systemText(prompt []*Message) string {
	if i := slices.IndexFunc(prompt, func(m *Message) bool { return m.Role == System }); i >= 0 {
		return prompt[i].Text
	}
	return ""
}
