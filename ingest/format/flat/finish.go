package flat

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// finish ends a draft as a span or a log line, or drops it if it has nothing to do with
// traces. Text returns the hash of its whole line. Listed says that it is part of a tree.
func finish(b *reader.Batch, s *reader.Builder, text func() record.Key, listed bool) {
	s.RunOnly = namesOnlyRun(s) && s.ID != 0
	s.Trace = traceOf(s)
	isLogLine := s.Has(field.Level) || s.Has(field.Message)
	reportsCall := s.HasUsage() || s.Has(field.Finish)

	hasPlace := s.Trace != 0 || s.ID != 0 || listed
	standsAlone := s.HasUsage() || isLogLine && reportsCall || isFailedStep(s)
	if !s.HasUsage() && isUncountedCall(s, hasPlace, listed) {
		s.LooseKind = cmp.Or(s.LooseKind, record.KindChat)
		reportsCall = true
		standsAlone = true
	}
	if !hasPlace && !standsAlone {
		s.DropUnread()
		return
	}

	describesSpan := reportsCall || hasLength(s) || s.Name != 0
	if isLogLine && !describesSpan {
		s.AsLog("log", cmp.Or(s.Timestamp, s.Start, s.End))
	} else {
		flat := count.FlatRecord{
			Record:     &s.Record,
			Timestamp:  s.Timestamp,
			Duration:   s.Duration,
			RequestID:  s.RequestID,
			HasUsage:   s.HasUsage(),
			IsLogLine:  isLogLine,
			NullParent: s.NullParent,
		}
		flat.Identify(b.Symbols(), text)
	}

	// No later line can end a span that has no id of its own.
	mayEndLater := !reportsCall && !s.Flags.Has(record.Anonymous|record.Failed)
	if s.OpenEnd || mayEndLater && s.Has(field.Start) {
		s.AwaitEnd()
	}
	s.Done()
}
