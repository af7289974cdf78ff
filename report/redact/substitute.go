package redact

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/wording"
)

// substitute returns what stands for a value that is empty or not safe, so that the
// line is read as before.
func (w *lineWriter) substitute(m field.Meaning, a record.Attribute) (string, Fate) {
	if a.Value == "" {
		if m.IsStored() || w.policy.Keeps(a.Key) {
			return "", Kept
		}
		return "", Dropped
	}
	if label, ok := w.maskedLabel(m, a); ok && label == a.Value {
		return label, Kept
	} else if ok {
		return label, Replaced
	}
	if replacement := w.replacement(m, a); replacement != "" {
		return replacement, Replaced
	}
	return "", Dropped
}

// replacement returns a safe value that has the same effect, or "" if none is needed.
func (w *lineWriter) replacement(m field.Meaning, a record.Attribute) string {
	r := w.record
	switch m {
	case field.Error, field.ErrorType, field.ErrorMessage, field.Success:
		if r.Flags.Has(record.Failed) {
			return "error"
		}
		return w.symbols.Text(r.ErrorType) // the exception of a pause, which takes back a failed status
	case field.Tripped:
		return wording.If(r.Flags.Has(record.Tripped), "true")
	case field.Status:
		word, _, _ := strings.Cut(a.Value, ":")
		return field.Statuses.Name(word)
	case field.Kind, field.LooseKind:
		return wording.If(a.Type != field.JSON, field.Kinds.Name(a.Value))
	case field.Finish:
		return r.Finish.String()
	case field.Address:
		return w.safeAddress(a.Value)
	case field.Start:
		return wording.MachineTime(r.Start)
	case field.End, field.Timestamp:
		return wording.If(!r.Flags.Has(record.DurationOnly), wording.MachineTime(r.End))
	case field.Message, field.Level:
		// Without a message or a level, the line would not be read as a log.
		isLog := r.Flags.Has(record.Attachment|record.LoggedCall) || r.Trace == 0 && r.Usage.Tokens() == 0
		return wording.If(isLog, "[redacted]")
	default:
		return ""
	}
}

// maskedLabel returns what is passed on of a value that names a span or holds spans together.
// It returns false for any other value.
func (w *lineWriter) maskedLabel(m field.Meaning, a record.Attribute) (string, bool) {
	switch {
	case a.Type == field.JSON:
		return "", false
	case m == field.Name:
		return w.mask.Symbol(w.symbols, m, w.record.Name), w.isName(a.Value)
	case m == field.RecordID:
		return w.mask.Value(m, a.Value), w.tookBareID()
	case m == field.ParentID:
		return w.mask.Value(m, a.Value), a.Value == w.symbols.IDText(w.record.Parent) || field.IsWord(a.Value)
	}
	return w.mask.Value(m, a.Value), isLabel(m)
}

// isName reports whether the record took its name from a value. A line may have several that could give one.
func (w *lineWriter) isName(value string) bool {
	name := w.symbols.Text(w.record.Name)
	start, wasShortened := strings.CutSuffix(name, "…")
	return value == name || wasShortened && strings.HasPrefix(value, start)
}

// tookBareID reports whether the record's id is the line's "id", which may otherwise be anything.
func (w *lineWriter) tookBareID() bool {
	hasSpanID := false
	w.line.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		isSpanID := field.Lookup(bytestring.View(key)).Meaning == field.SpanID
		hasSpanID = hasSpanID || isSpanID && v.Type() != fastjson.TypeNull
	})
	return !hasSpanID && w.record.ID != 0 && !w.record.Flags.Has(record.Anonymous)
}

// isLabel reports whether the values with a meaning are passed on through the mask.
func isLabel(m field.Meaning) bool {
	switch m {
	case field.TraceID, field.SpanID, field.RequestID, field.Run, field.ParentRun, field.Session, field.CallID,
		field.Agent, field.Tool, field.Service, field.Model, field.RequestModel, field.Provider:
		return true
	}
	return false
}
