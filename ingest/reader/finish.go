package reader

import (
	"strings"
	"unicode"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// finish is the reason why a model stopped, with the provider's word for it.
type finish struct {
	reason record.Finish
	word   record.Symbol
}

// finishOf reads a finish reason, or a list of them in any notation. Of several, it returns
// the one of most concern. It also returns the provider's word, if that is safe to show.
func finishOf(text string) (reason record.Finish, word string) {
	isSeparator := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-. ", r)
	}
	for item := range strings.FieldsFuncSeq(text, isSeparator) {
		item = strings.TrimSpace(item)
		if scalar.IsBlank(item) {
			continue
		}
		if itemReason := max(record.FinishNamed(field.Finishes.Name(item)), record.FinishOther); itemReason > reason {
			reason = itemReason
			word = item
		}
	}
	if !field.IsWord(word) {
		word = ""
	}
	return reason, word
}

// assignFinish stores a finish reason if its key outranks that of the present one, or if
// it is of more concern.
func (s *Builder) assignFinish(value Value, outranks bool) bool {
	given := s.batch.labels.finishes.Get(clipped(value.Text))
	if given.reason == record.FinishNone || value.Type == field.Bool {
		return false
	}
	if !outranks && given.reason <= s.Finish {
		return false
	}
	s.Finish = given.reason
	s.FinishWord = given.word
	return true
}

// reply is what a draft was given of a model's whole reply. It is searched only in Done,
// and only if the other attributes leave the finish reason open.
type reply struct {
	tree        *fastjson.Value // if it came as a JSON value
	hasText     bool            // it came as text, which is in the batch's replyText
	asksForTool bool
}

// keepReplyText copies a reply that is JSON, if it may be needed.
func (s *Builder) keepReplyText(text string) {
	if (text[0] == '{' || text[0] == '[') && s.finishIsOpen() {
		s.batch.replyText = append(s.batch.replyText[:0], text...)
		s.reply.hasText = true
	}
}

// finishIsOpen reports whether a reply could change the draft's finish reason. Some
// providers say "stop" even when they ask for a tool.
func (s *Builder) finishIsOpen() bool {
	mayBeCall := s.Kind == record.KindNone || s.Kind.IsCall()
	return mayBeCall && (s.Finish == record.FinishNone || s.Finish == record.FinishStop)
}

// deriveFromReply searches a model call's reply for what no attribute said.
func (s *Builder) deriveFromReply() {
	if usage, _ := producer.ReplyUsage(s.reply.tree); usage != nil {
		s.readCacheOfReply(s.batch.Value(usage).Text)
	}
	if s.reply == (reply{}) || !s.finishIsOpen() {
		return
	}
	if isCall := s.Kind.IsCall() || s.HasUsage(); !isCall {
		return
	}
	b := s.batch
	if s.reply.hasText {
		s.readReply(b.Parse(bytestring.View(b.replyText)))
	}
	s.readReply(b.Unquote(s.reply.tree))
	if s.reply.asksForTool && s.Finish == record.FinishStop {
		s.Finish = record.FinishToolCall
	}
}

// finishInReply is a key that ranks below every key which gives a finish reason.
var finishInReply = Key{Field: field.Field{Meaning: field.Finish, Rank: topRank - 1}}

// readReply takes a reply's finish reason, and its counts if the draft has none.
func (s *Builder) readReply(v *fastjson.Value) {
	if producer.ScanReply(v, func(reason string) { s.assign(&finishInReply, Text(reason)) }) {
		s.reply.asksForTool = true
	}
	if s.HasUsage() {
		return
	}
	usage, model := producer.ReplyUsage(v)
	s.Attributes("usage.", usage)
	if s.Model == 0 && s.HasUsage() {
		s.SetJSON(field.Model, model)
	}
}
