package contexts

import (
	"cmp"
	"slices"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

// Text is only ever weighed against other text, bar where it plainly cannot account for a count.
const (
	usualCharsPerToken = 4
	// mediaChars is what an image or a file weighs, since its placeholder says nothing of its size.
	mediaChars = 4000
	// framingTokens is the most that a provider is taken to add around a message.
	framingTokens = 20
)

// messageKey names one version of a message. A system prompt stays the same through slight changes.
type messageKey struct {
	entry int // from 1; definitionsEntry stands for the tools' definitions
	hash  record.Key
}

const definitionsEntry = -1

// sourceKey names the source of a message: its entry or, for all the parts of a reply, their call.
type sourceKey struct {
	entry, call int
}

// sentPart is a message of a prompt, or all its tools' definitions.
type sentPart struct {
	key  messageKey
	text []*conversation.Message
}

// isGiven is false for what the model wrote.
func (p sentPart) isGiven() bool { return !p.text[0].Role.IsModel() }

func partsOf(call *conversation.Call) []sentPart {
	parts := make([]sentPart, 0, len(call.Prompt)+1)
	if len(call.Tools) > 0 {
		key := messageKey{entry: definitionsEntry}
		for _, tool := range call.Tools {
			key.hash += tool.Hash // in any order
		}
		parts = append(parts, sentPart{key, call.Tools})
	}
	for _, part := range call.Prompt {
		key := messageKey{entry: part.Entry + 1}
		if part.Role != conversation.System {
			key.hash = part.Hash
		}
		parts = append(parts, sentPart{key, []*conversation.Message{part.Message}})
	}
	return parts
}

func charsOf(messages ...*conversation.Message) (chars int) {
	for _, m := range messages {
		if m.IsMedia {
			chars += mediaChars
		} else {
			chars += max(m.Chars(), 1)
		}
	}
	return chars
}

// mostTokens is the most that some parts can take, however densely their text is coded.
func mostTokens(parts []sentPart) (tokens int64) {
	for _, part := range parts {
		for _, m := range part.text {
			tokens += int64(max(len(m.Text), charsOf(m))/2 + framingTokens)
		}
	}
	return tokens
}

// openByPrompt shares a first call among its parts. If they are far too short for it, something
// was sent that is not recorded, such as tools' definitions.
func (r *replayer) openByPrompt() {
	parts := partsOf(r.step.said)
	arrivals := make([]arrival, len(parts))
	chars := 0
	for i, part := range parts {
		arrivals[i] = r.arrivalOf(part)
		chars += arrivals[i].chars
	}
	if r.room() > mostTokens(parts) {
		markEstimated(arrivals)
		r.addOther(Opening, r.room()-int64(chars/usualCharsPerToken))
		r.held[0].source.Estimated = true
	}
	r.share(r.room(), arrivals)
}

// advanceByPrompts moves on to the current call by comparing its prompt with what is held. It
// does nothing, and returns false, if either prompt is missing or only a part of what was sent.
func (r *replayer) advanceByPrompts() (change, bool) {
	hasFallen := r.room() < 0
	if r.before.said == nil || r.step.said == nil || r.step.previous != r.before && !hasFallen {
		return change{}, false
	}
	parts := partsOf(r.step.said)
	isSent := make(map[messageKey]bool, len(parts))
	for _, part := range parts {
		isSent[part.key] = true
	}
	isHeld := make(map[messageKey]bool, len(r.held))
	for _, h := range r.held {
		isHeld[h.message] = true
	}
	added := slices.DeleteFunc(parts, func(part sentPart) bool { return isHeld[part.key] })
	isGone := func(h *holding) bool { return h.message != messageKey{} && !isSent[h.message] }
	gone := r.sum(isGone)
	onlySeemsGone := gone > 0 && !hasFallen && r.room()+gone > mostTokens(added)+int64(r.before.usage.Output)
	lacksResults := gone == 0 && len(r.before.results) > 0 && r.room() > r.before.reply() && !slices.ContainsFunc(added, sentPart.isGiven)
	if onlySeemsGone || lacksResults {
		return change{}, false
	}

	changed := change{byPrompts: true, cut: r.cutByPrompts(isGone)}
	isGuessed := r.sum(func(h *holding) bool { return isGone(h) && h.source.Estimated }) > 0
	r.remove(func(h *holding) bool {
		isUnplacedHistory := h.message == messageKey{} && !h.isOpening
		return isGone(h) || changed.cut == Compaction && isUnplacedHistory
	})
	r.dropReasoning()
	if r.room() < 0 {
		r.shrink(-r.room(), func(*holding) bool { return true })
	}
	changed.kept = r.total
	reply, rest := r.arrivalsByPrompt(added, changed.cut)
	if isGuessed {
		markEstimated(rest)
	}
	r.fill(reply, rest)
	return changed, true
}

func (r *replayer) cutByPrompts(isGone func(*holding) bool) Cut {
	leavesHistory := func(h *holding) bool {
		isPreamble := h.source.Kind == System || h.source.Kind == Tools
		return isGone(h) && !isPreamble && h.source.Name != Reasoning
	}
	switch {
	case r.sum(leavesHistory) == 0:
		return NoCut
	case r.step.previous != r.before || r.isDeepFall():
		return Compaction
	}
	return Trim
}

// arrivalsByPrompt divides the new parts of a prompt into the earlier call's reply and the rest.
func (r *replayer) arrivalsByPrompt(added []sentPart, cut Cut) (reply, rest []arrival) {
	for i, part := range added {
		a := r.arrivalOf(part)
		isReply := a.source.Kind == Assistant && r.isReplyOfEarlierCall(part)
		switch {
		case isReply && a.source.Name == Reasoning && r.before.reasoning() > 0:
			r.add(holding{source: a.source, message: a.message}) // addReasoning has its tokens
		case isReply:
			reply = append(reply, a)
		default:
			isTurnsPrompt := i == len(added)-1 && !r.before.sameTurn(r.step)
			if cut == Compaction && len(rest) == 0 && a.source.Kind == User && !isTurnsPrompt {
				a.source.Kind = Summary
			}
			rest = append(rest, a)
		}
	}
	return reply, rest
}

// isReplyOfEarlierCall is true too for a model's message whose call does not record its reply.
func (r *replayer) isReplyOfEarlierCall(part sentPart) bool {
	call := r.said.Entries[part.key.entry-1].Call
	return call == conversation.None || &r.said.Calls[call] == r.before.said
}

func (r *replayer) arrivalOf(part sentPart) arrival {
	key := sourceKey{entry: part.key.entry}
	var e *conversation.Entry
	if part.key.entry != definitionsEntry {
		e = &r.said.Entries[part.key.entry-1]
	}
	if e != nil && e.Role.IsModel() && e.Role != conversation.Reasoning && e.Call != conversation.None {
		key = sourceKey{call: e.Call}
	}
	if r.known == nil {
		r.known = map[sourceKey]*Source{}
	}
	if r.known[key] == nil {
		r.known[key] = r.sourceOf(e)
	}
	return arrival{source: r.known[key], chars: charsOf(part.text...), message: part.key}
}

// sourceOf makes the source of an entry, or for nil that of the tools' definitions.
func (r *replayer) sourceOf(e *conversation.Entry) *Source {
	if e == nil {
		return r.newSource(Tools, "", r.step.span)
	}
	s := r.newSource(kindOf(e), "", e.Span)
	s.entryKey = e.Key
	switch {
	case e.Role == conversation.Reasoning:
		s.Name = Reasoning
	case s.Kind == ToolResult || s.Kind == Document:
		if e.HasRun {
			s.Span = e.Run
		}
		s.Name = e.Tool
		if !s.Span.IsCall() && (e.HasRun || s.Kind == Document) {
			s.Name = cmp.Or(s.Span.Tool(), s.Span.Name())
		}
		if e.Answers != conversation.None {
			s.content = uint64(r.said.Entries[e.Answers].Hash.With(uint64(e.Hash)))
		}
	}
	return s
}
