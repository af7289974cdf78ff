package conversation

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Group divides traces into conversations: those of one session together, and any other
// alone. Each is in order of time, and so are they.
func Group(traces []model.Trace) (groups [][]model.Trace) {
	places := map[record.Symbol]int{}
	for _, trace := range slices.SortedFunc(slices.Values(traces), model.Trace.Compare) {
		session := trace.Scope().Session
		place, known := places[session]
		if !known || session == 0 {
			place = len(groups)
			places[session] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], trace)
	}
	return groups
}

// Sessions is Group for some traces and all the other turns of their sessions.
func Sessions(traces []model.Trace) [][]model.Trace {
	var all []model.Trace
	sessions := map[record.Symbol]bool{}
	for _, trace := range traces {
		if session := trace.Scope().Session; session != 0 {
			sessions[session] = true
		} else {
			all = append(all, trace)
		}
	}
	if len(sessions) > 0 {
		for trace := range traces[0].Snapshot().Traces() {
			if sessions[trace.Scope().Session] {
				all = append(all, trace)
			}
		}
	}
	return Group(all)
}

// WithSessions returns some traces and all the other turns of their sessions.
func WithSessions(traces []model.Trace) []model.Trace { return slices.Concat(Sessions(traces)...) }

// Around returns the traces of the conversation that a trace is part of, in order of time.
func Around(trace model.Trace) []model.Trace { return Sessions([]model.Trace{trace})[0] }

// Read returns the conversation of some traces, which are of one snapshot and in order of
// time. It does I/O. With an error, the conversation has what could be read.
func Read(ctx context.Context, traces []model.Trace) (*Conversation, error) {
	return new(Reader).Read(ctx, traces)
}

// Each yields the conversation of each group. It reads many small ones in one pass over the
// input, and holds only those. An error comes with what could be read.
func Each(ctx context.Context, groups [][]model.Trace) iter.Seq2[*Conversation, error] {
	return func(yield func(*Conversation, error) bool) {
		for batch := range Batches(ctx, groups) {
			var r Reader
			err := r.update(ctx, slices.Concat(batch...))
			for _, group := range batch {
				if !yield(r.build(group), err) {
					return
				}
			}
		}
	}
}

// Batches yields as many groups at a time as are worth one pass over the input, until ctx ends.
func Batches(ctx context.Context, groups [][]model.Trace) iter.Seq[[][]model.Trace] {
	const spansAtOnce = 1 << 14
	return func(yield func([][]model.Trace) bool) {
		for rest := groups; len(rest) > 0 && ctx.Err() == nil; {
			count := 0
			for spans := 0; count < len(rest) && spans < spansAtOnce; count++ {
				for _, trace := range rest[count] {
					spans += trace.Len()
				}
			}
			if !yield(rest[:count]) {
				return
			}
			rest = rest[count:]
		}
	}
}

// EachOfSpans yields, for each span, its own part of its trace's conversation. An error comes
// with what could be read.
func EachOfSpans(ctx context.Context, spans []model.Span) iter.Seq2[*Conversation, error] {
	return func(yield func(*Conversation, error) bool) {
		for _, span := range spans {
			c, err := Read(ctx, []model.Trace{span.Trace()})
			if !yield(c.Only(span), err) {
				return
			}
		}
	}
}

// Reader reads a conversation again as it grows. It fetches and parses only the spans that
// are new or changed. The zero value is ready to use, by one goroutine and for one store.
type Reader struct {
	memo  *memo
	spans map[model.Handle]*spanContent
}

// spanContent is what a span said when it was last read.
type spanContent struct {
	Exchange
	version record.Key // changes when the span gains a record or another kind
}

// Read is the package's Read.
func (r *Reader) Read(ctx context.Context, traces []model.Trace) (*Conversation, error) {
	err := r.update(ctx, traces)
	return r.build(traces), err
}

// update reads the spans that it lacks, and forgets those of other traces.
func (r *Reader) update(ctx context.Context, traces []model.Trace) error {
	if len(traces) == 0 {
		return nil
	}
	snapshot := traces[0].Snapshot()
	details := snapshot.NewDetailReader()
	earlier := r.spans
	r.spans = make(map[model.Handle]*spanContent, len(earlier))
	var unread []model.Span
	for _, trace := range traces {
		for span := range trace.Spans() {
			version := record.Key(0).With(uint64(kindOf(span)))
			details.Origins(span, func(o record.Origin) { version = version.With(uint64(o.Block), uint64(o.Index)) })
			content := earlier[span.Handle()]
			if content == nil || content.version != version {
				content = &spanContent{version: version}
				unread = append(unread, span)
			}
			r.spans[span.Handle()] = content
		}
	}
	if r.memo == nil || len(unread) == len(r.spans) {
		r.memo = newMemo()
	}
	parsers := sync.Pool{New: func() any { return &parser{memo: r.memo} }}
	at := func(i int) model.Span { return unread[i] }
	err := snapshot.ScanDetails(ctx, len(unread), at, func(i int, detail record.Detail) {
		p := parsers.Get().(*parser)
		defer parsers.Put(p)
		r.spans[unread[i].Handle()].Exchange = p.exchange(detail, kindOf(unread[i]))
	})
	if err != nil {
		for _, span := range unread {
			r.spans[span.Handle()].version = 0 // so that the next reading tries again
		}
	}
	return err
}

// ParseSpan is Parse for the details of a span.
func ParseSpan(span model.Span, detail record.Detail) Exchange { return Parse(detail, kindOf(span)) }

// kindOf is a span's kind, also where only its name or its tool tells it.
func kindOf(span model.Span) record.Kind {
	switch {
	case span.IsTool():
		return record.KindTool
	case span.IsRetrieval() && !span.IsCall():
		return record.KindRetrieval
	}
	return span.Kind()
}

func (r *Reader) build(traces []model.Trace) *Conversation {
	b := newBuilder()
	for _, trace := range traces {
		b.walk(trace, func(span model.Span) *Exchange { return &r.spans[span.Handle()].Exchange })
	}
	return b.conversation(traces)
}

// ReadFrom returns the conversation of one trace, for a caller that is passing over the
// spans' details anyway. It calls detail for each span in turn.
func ReadFrom(trace model.Trace, detail func(model.Span) record.Detail) *Conversation {
	p := parser{memo: newMemo()}
	b := newBuilder()
	b.walk(trace, func(span model.Span) *Exchange { return new(p.exchange(detail(span), kindOf(span))) })
	return b.conversation([]model.Trace{trace})
}
