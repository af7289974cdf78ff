package count

import "github.com/tracewalk/tracewalk/model/record"

// Rule: log lines that share a span id and report different calls each become a call below that span.
//
// A logging library gives every line the id of the OpenTelemetry span around it:
//
//	{"trace_id": "t", "span_id": "s", "msg": "asked", "input_tokens": 100}
//	{"trace_id": "t", "span_id": "s", "msg": "asked", "input_tokens": 200}
//
// These are two calls and 300 tokens, not one span that was updated to 200. While there is only
// one such line, it is merged into the span. It is taken out again when a second one comes, so
// that the order of the lines and the span's own records plays no part.

// isLoggedCall reports whether the record is a log line with the counts of a call, whose
// span id may be that of the span around the call. A line that has a start or a key for
// its parent, or that is still running, describes the span itself.
func (r *FlatRecord) isLoggedCall() bool {
	hasParentKey := r.Parent != 0 || r.NullParent
	describesSpan := hasParentKey || r.Start != 0 || r.Flags.Has(record.Running)
	return r.IsLogLine && r.Trace != 0 && r.Usage.Input != 0 && !describesSpan
}

// LoggedCalls remembers the parts of the spans into which a log line has been merged. The zero
// value is ready to use.
type LoggedCalls struct {
	parts map[spanOfTrace]*loggedParts
}

type spanOfTrace struct {
	trace record.Symbol
	id    record.ID
}

// loggedParts are a span's own records and its log lines, each merged. Either may be nil.
type loggedParts struct{ own, line *record.Record }

// Add is given each further record of a stored span. If r is a call below that span, Add changes
// its ID and Parent. If it is the first to show that, Add returns the span without its earlier
// line, and the call of that line, for the caller to store.
func (x *LoggedCalls) Add(stored, r *record.Record, symbols *record.Symbols) (span, firstCall *record.Record) {
	isLine := r.Flags.Has(record.LoggedCall)
	if stored.Flags.Has(record.HasLoggedCalls) {
		if isLine {
			*r = loggedCallBelow(*r)
		}
		return nil, nil
	}
	key := spanOfTrace{r.Trace, r.ID}
	parts := x.parts[key]
	if parts == nil {
		if !(stored.Flags | r.Flags).Has(record.LoggedCall) {
			return nil, nil
		}
		parts = new(loggedParts)
		parts.add(stored, symbols)
	}
	if isLine && parts.line != nil && !isSameLoggedCall(parts.line, r, symbols) {
		delete(x.parts, key)
		*r = loggedCallBelow(*r)
		return parts.spanAlone(), new(loggedCallBelow(*parts.line))
	}
	parts.add(r, symbols)
	if parts.own != nil {
		if x.parts == nil {
			x.parts = map[spanOfTrace]*loggedParts{}
		}
		x.parts[key] = parts
	}
	return nil, nil
}

func (p *loggedParts) add(r *record.Record, symbols *record.Symbols) {
	part := &p.own
	if r.Flags.Has(record.LoggedCall) {
		part = &p.line
	}
	next := new(*r)
	if *part != nil {
		next = Merge(*part, next, symbols)
	}
	*part = next
}

// spanAlone returns the span without its log line. It is made up until its own record comes.
func (p *loggedParts) spanAlone() *record.Record {
	span := &record.Record{Trace: p.line.Trace, ID: p.line.ID, Labels: record.Labels{Flags: record.Synthetic}}
	if p.own != nil {
		span = p.own
		if span.Flags.Has(record.Attachment) {
			span.Flags = span.Flags&^record.Attachment | record.Synthetic
			span.Start = 0
			span.End = 0
		}
	}
	span.Flags |= record.HasLoggedCalls
	return span
}

func isSameLoggedCall(a, b *record.Record, symbols *record.Symbols) bool {
	return a.Usage.Input == b.Usage.Input && !contradicts(a, b, symbols)
}

// loggedCallBelow returns a log line as a call, whose parent is the span that the line names.
// Different calls with one input get the same id, and so become namesakes.
func loggedCallBelow(line record.Record) record.Record {
	call := line
	call.Parent = line.ID
	call.ID = record.Key(0).With(uint64(line.ID), uint64(line.Usage.Input)).ID()
	call.Kind = record.KindChat
	call.Flags &^= record.Running | record.LoggedCall
	return call
}
