package redact

import (
	"strings"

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
	if m == field.Name && a.Value == w.symbols.Text(w.record.Name) {
		return a.Value, Kept
	}
	if a.Type != field.JSON && w.isID(m, a.Value) {
		if pseudonym := w.safeID(a.Value); pseudonym != a.Value {
			return pseudonym, Replaced
		}
		return a.Value, Kept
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
	case field.Name:
		name := w.symbols.Text(r.Name)
		wasShortened := strings.HasSuffix(name, "…")
		return wording.If(wasShortened && !w.written[m], name)
	case field.Error, field.ErrorType, field.ErrorMessage:
		return wording.If(r.Flags.Has(record.Failed), "error")
	case field.Status:
		return field.Statuses.Name(a.Value)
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

// isID reports whether a value is one that holds spans together. A bare "id" or "parent"
// may be anything, so it counts only if the record took it.
func (w *lineWriter) isID(m field.Meaning, value string) bool {
	switch m {
	case field.TraceID, field.SpanID, field.RequestID, field.Run, field.ParentRun, field.Session, field.CallID:
		return true
	case field.RecordID:
		return value == w.symbols.IDText(w.record.ID)
	case field.ParentID:
		return value == w.symbols.IDText(w.record.Parent)
	default:
		return false
	}
}
