package count

import "github.com/tracewalk/tracewalk/model/record"

// A logger gives every line the id of the span around it. Log lines that share a span id
// and report different calls each become a call below that span:
//
//	{"trace_id": "t", "span_id": "s", "msg": "asked", "input_tokens": 100}
//	{"trace_id": "t", "span_id": "s", "msg": "asked", "input_tokens": 200}
//
// These are two calls and 300 tokens, not one span that was updated to 200. The span keeps
// the counts of the first line, and is not counted, because it wraps the calls.
//
// Needed by: logging libraries that add the current OpenTelemetry span to each line.

// isLoggedCall reports whether the record is a log line with the counts of a call, whose
// span id may be that of the span around the call. A line that has a start or a key for
// its parent, or that is still running, describes the span itself.
func (r *FlatRecord) isLoggedCall() bool {
	hasParentKey := r.Parent != 0 || r.NullParent
	describesSpan := hasParentKey || r.Start != 0 || r.Flags.Has(record.Running)
	return r.IsLogLine && r.Trace != 0 && r.Usage.Input != 0 && !describesSpan
}

// separateLoggedCall turns the log line r into a call below its span, if that span's lines
// report more than one call. The call of the first line is then stored there too.
func (all *Resolver) separateLoggedCall(r *record.Record) {
	span, _ := all.store.Lookup(r.Trace, r.ID)
	if !span.Flags.Has(record.LoggedCall) {
		return
	}
	first := loggedCallBelow(span)
	_, separated := all.store.Lookup(first.Trace, first.ID)
	if isSameLoggedCall(&span, r) {
		if separated {
			*r = loggedCallBelow(*r)
			r.ID = first.ID // only one of the two lines may have the response id
		}
		return
	}
	if !separated {
		all.store.Add(&first)
	}
	*r = loggedCallBelow(*r)
}

func isSameLoggedCall(a, b *record.Record) bool {
	return a.Usage.Input == b.Usage.Input && !knownToDiffer(a.Call, b.Call)
}

// loggedCallBelow returns a log line as a call, whose parent is the span that the line names.
func loggedCallBelow(line record.Record) record.Record {
	call := line
	call.Parent = line.ID
	call.ID = line.Call.With(uint64(line.ID), uint64(line.Usage.Input)).ID()
	call.Kind = record.KindChat
	call.Flags &^= record.Running
	return call
}
