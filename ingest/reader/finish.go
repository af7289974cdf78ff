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
func (s *Builder) assignFinish(key *Key, value Value) bool {
	given := s.batch.labels.finishes.Get(clipped(value.Text))
	if given.reason == record.FinishNone || value.Type == field.Bool {
		return false
	}
	if outranks := s.rankOf(key) > s.ranks[field.Finish]; !outranks && given.reason <= s.Finish {
		return false
	}
	s.Finish = given.reason
	s.FinishWord = given.word
	return true
}

// reply is what a draft was given of a model's whole reply. It is searched only in Done,
// and only if the other attributes leave the finish reason, the counts or the bill open.
type reply struct {
	tree        *fastjson.Value // if it came as a JSON value
	hasText     bool            // it came as text, which is in the batch's replyText
	hasBilling  bool            // that text seems to hold a billing fact
	asksForTool bool
}

// keepReplyText copies a reply that is an object or a list, if it may be needed.
func (s *Builder) keepReplyText(text string) {
	isStructured := text[0] == '{' || text[0] == '[' || producer.IsReprWithUsage(text)
	hasBilling := isStructured && producer.MayHoldBilling(text)
	if hasBilling || isStructured && s.replyMayTell() {
		s.reply.hasBilling = hasBilling
		s.batch.replyText = append(s.batch.replyText[:0], text...)
		s.reply.hasText = true
	}
}

// replyMayTell reports whether a reply could add to the draft.
func (s *Builder) replyMayTell() bool {
	mayBeCall := s.Kind == record.KindNone || s.Kind.IsCall()
	return mayBeCall && (s.finishIsOpen() || !s.Has(field.CacheRead))
}

// finishIsOpen reports whether a reply could change the draft's finish reason. Some
// providers say "stop" even when they ask for a tool.
func (s *Builder) finishIsOpen() bool {
	return s.Finish == record.FinishNone || s.Finish == record.FinishStop
}

// deriveFromReply searches a model call's reply for what no attribute said.
func (s *Builder) deriveFromReply() {
	mayHoldBilling := s.reply.hasBilling || s.reply.tree != nil
	if s.reply == (reply{}) || !s.replyMayTell() && !mayHoldBilling {
		return
	}
	if isCall := s.Kind.IsCall() || s.HasUsage(); !isCall {
		return
	}
	b := s.batch
	if text := bytestring.View(b.replyText); s.reply.hasText && (s.finishIsOpen() || strings.Contains(text, "usage")) {
		s.readReply(b.ParseObject(text))
	}
	s.readReply(b.UnquoteReply(s.reply.tree))
	if s.reply.asksForTool && s.Finish == record.FinishStop {
		s.Finish = record.FinishToolCall
	}
}

// finishInReply is a key that ranks below every key which gives a finish reason.
var finishInReply = Key{Field: field.Field{Meaning: field.Finish, Rank: topRank - 1}}

// readReply takes a reply's finish reason and billing facts, and what the draft lacks of its counts.
func (s *Builder) readReply(v *fastjson.Value) {
	if s.finishIsOpen() && producer.ScanReply(v, func(reason string) { s.Assign(&finishInReply, Text(reason)) }) {
		s.reply.asksForTool = true
	}
	usage, model := producer.ReplyUsage(v)
	s.Fact("service_tier", v.Get("service_tier"))
	s.Billing(usage)
	switch {
	case usage == nil:
	case !s.HasUsage():
		s.Attributes("usage.", usage)
		if s.Model == 0 && s.HasUsage() {
			s.SetJSON(field.Model, model)
		}
	case !s.Has(field.CacheRead) && !s.Has(field.CacheWrite):
		s.takeCacheFrom(usage)
	}
}

// takeCacheFrom takes the counts of a reply's usage object, if they are those of the draft
// with the cache made known. Many libraries copy only the input and the output from it.
func (s *Builder) takeCacheFrom(usage *fastjson.Value) {
	reported, _ := s.batch.DecodeApart(func(apart *Batch) {
		counts := apart.Span()
		counts.Attributes("usage.", usage)
		counts.Done()
	})
	s.Flags |= reported.Flags & record.NoCacheRead
	whole := reported.Usage
	cache := whole.CacheRead + whole.CacheWrite
	sameInput := s.Usage.Input == whole.Input || s.Usage.Input == whole.Input-cache
	if cache > 0 && sameInput && s.Usage.Output == whole.Output {
		s.SetUsage(whole)
	}
}
