package reader

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A key that looks like a count or a cost, but that the field table lacks, is not read. It
// raises a doubt if it holds a number and its record lacks that fact, or if it seems to count a
// further call, as judge_input_tokens does beside input_tokens.

// unreadKey is such a key of the draft being built.
type unreadKey struct {
	*Key
	tokens uint32 // 0 for a cost
}

// unreadFacts has, for each meaning that a key can resemble, the known key to suggest and the
// figures that are in doubt.
var unreadFacts = map[field.Meaning]struct {
	knownKey string
	figures  record.Figures
}{
	field.InputTokens:  {"input_tokens", record.OnInput | record.OnTotal | record.OnCost},
	field.OutputTokens: {"output_tokens", record.OnOutput | record.OnTotal | record.OnCost},
	field.TotalTokens:  {"total_tokens", record.OnUsage},
	field.CacheRead:    {"cache_read_tokens", record.OnUsage &^ record.OnOutput},
	field.CacheWrite:   {"cache_write_tokens", record.OnUsage &^ record.OnOutput},
	field.Reasoning:    {"reasoning_tokens", record.OnTokenParts},
	field.Cost:         {"cost", record.OnCost},
}

// unreadDoubt returns the doubt about a key that resembles a meaning.
func unreadDoubt(key string, resembled field.Meaning) record.Doubt {
	fact := unreadFacts[resembled]
	return record.Doubt{
		Kind:    record.Unread,
		Figures: fact.figures,
		Text:    fmt.Sprintf("%q is not read; try %s", key, fieldFlag(key, fact.knownKey)),
	}
}

// fieldFlag returns the flag that maps a key, as it is typed in a shell.
func fieldFlag(key, knownKey string) string {
	if strings.ContainsAny(key, " ()[]#$") {
		return "--field '" + key + "=" + knownKey + "'"
	}
	return "--field " + key + "=" + knownKey
}

// noteUnread remembers a key that resembles a count or a cost, if its value could be one.
func (s *Builder) noteUnread(key *Key, value Value) {
	var isAmount bool
	unread := unreadKey{Key: key}
	if key.resembles == field.Cost {
		dollars, ok := scalar.Number(value.Text)
		isAmount = ok && dollars > 0
	} else {
		tokens, err := scalar.Count(value.Text)
		isAmount = err == nil && tokens > 0
		unread.tokens = tokens
	}
	if isAmount && !s.inEvent {
		s.batch.unreadKeys = append(s.batch.unreadKeys, unread)
	}
}

// doubtUnread calls raise for each unread key of the draft whose fact it lacks, or that counts a further call.
func (s *Builder) doubtUnread(raise func(record.Doubt)) {
	for _, key := range s.batch.unreadKeys {
		if s.lacks(key.resembles) {
			raise(unreadDoubt(key.Text, key.resembles))
		} else if key.owner.Name != "" && s.countsFurtherCall(key) {
			raise(furtherCallDoubt(key))
		}
	}
}

// countsFurtherCall reports whether a key of a user's own record seems to be about a second call. Either
// its name says so, or it is one of a pair of input and output, neither of which is the draft's own.
func (s *Builder) countsFurtherCall(key unreadKey) bool {
	if !s.isFlat || !s.HasUsage() || s.isOwnCount(key.tokens) {
		return false
	}
	isSide := func(k unreadKey) bool { return k.resembles == field.InputTokens || k.resembles == field.OutputTokens }
	isOtherSide := func(other unreadKey) bool {
		return isSide(other) && other.resembles != key.resembles && other.owner == key.owner && !s.isOwnCount(other.tokens)
	}
	return key.owner.IsOtherCall || isSide(key) && slices.ContainsFunc(s.batch.unreadKeys, isOtherSide)
}

func (s *Builder) isOwnCount(tokens uint32) bool {
	u := s.Usage
	return tokens != 0 && slices.Contains([]uint32{u.Input, u.NewInput(), u.Output, u.Output - u.Reasoning, u.Input + u.Output}, tokens)
}

func furtherCallDoubt(key unreadKey) record.Doubt {
	return record.Doubt{
		Kind:    record.Unread,
		Figures: unreadFacts[key.resembles].figures | record.OnCount,
		Text:    fmt.Sprintf("%q is not read, and seems to be of a further call; log that call apart, or try %s", key.Text, fieldFlag(key.Text, "none")),
	}
}

// lacks reports whether the draft may be a model call, and has no value for a count or the cost.
func (s *Builder) lacks(m field.Meaning) bool {
	namesModel := s.Model != 0 || s.RequestModel != 0
	seemsCall := s.Kind.IsCall() || s.HasUsage() || s.Kind == record.KindNone && namesModel
	mayBeCall := seemsCall || s.Kind == record.KindNone || s.Kind == record.KindAgent
	hasInput := s.Has(field.InputTokens) || s.Has(field.OutputTokens) && s.Has(field.TotalTokens)
	hasOutput := s.Has(field.OutputTokens) || s.Has(field.InputTokens) && s.Has(field.TotalTokens) || s.Kind == record.KindEmbedding
	switch m {
	case field.InputTokens:
		return mayBeCall && !hasInput
	case field.OutputTokens:
		return mayBeCall && !hasOutput
	case field.TotalTokens:
		return seemsCall && (!hasInput || !hasOutput)
	case field.Cost:
		return seemsCall && s.Cost == 0
	}
	return seemsCall && !s.Has(m)
}

// HasUnreadCountsUnder reports whether the draft was given an object under this key, with a
// member that looks like its input or output but is not read.
func (s *Builder) HasUnreadCountsUnder(object *Key) bool {
	for _, key := range s.batch.unreadKeys {
		member, isInside := strings.CutPrefix(key.Text, object.Text)
		isSide := key.resembles == field.InputTokens || key.resembles == field.OutputTokens
		if isSide && isInside && strings.HasPrefix(member, ".") {
			return true
		}
	}
	return false
}

// DoubtUnreadCalls reports that the calls under a key of the record are left out.
func (b *Batch) DoubtUnreadCalls(key *Key) {
	doubt := record.Doubt{Kind: record.Unread, Figures: record.OnEverything, Text: "a key of a record holds calls that are not read"}
	if field.IsQuotable(key.Text) {
		doubt.Text = fmt.Sprintf("%q holds calls that are not read; try %s", key.Text, fieldFlag(key.Text, "nested_calls"))
	}
	b.Faults = append(b.Faults, Fault{Offset: b.Offset, Cause: doubt.Text, Doubt: doubt})
}

// DropUnread is Drop for a record that seems to be no span. If it names a model, and a key that
// looks like its count is all that keeps it from being a call, that is reported.
func (s *Builder) DropUnread() {
	if s.Model != 0 || s.RequestModel != 0 {
		s.doubtUnread(func(doubt record.Doubt) {
			doubt.Figures = record.OnEverything
			b := s.batch
			b.Faults = append(b.Faults, Fault{Offset: b.Offset, Cause: doubt.Text, Doubt: doubt})
		})
	}
	s.Drop()
}

// UnknownLine is the doubt about a line of a coding agent's log that has token counts, but is of
// no type that its format reads.
var UnknownLine = record.Doubt{
	Kind:    record.Unread,
	Figures: record.OnUsage | record.OnCount,
	Text:    "{line|lines} of an unknown type with token counts could not be read, so totals may be too low",
}
