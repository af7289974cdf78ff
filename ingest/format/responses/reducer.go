package responses

import (
	"cmp"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// reducer gathers the parts of a file's responses into calls.
type reducer struct {
	symbols *record.Symbols
	shared  *sharedState
	idLess  count.IDLessResponses
	streams map[record.Symbol]*call // by the provider's id, since they may be interleaved
	current *call                   // the latest, to which parts without an id belong
	// bareErrors came before the file's first response, so they may not be about a model at all.
	bareErrors []record.Record
}

// sharedState is what all files of a load have shown.
type sharedState struct {
	ids    count.ResponseIDs
	traces map[record.Symbol]struct{}
}

// call is a response that further parts may add to.
type call struct {
	id     record.Symbol // the provider's, or 0
	trace  record.Symbol
	span   record.ID
	key    record.Key // by which spans of other formats know the call
	start  int64
	model  record.Symbol
	usage  record.Usage
	finish record.Finish
	ended  bool
	// textSeen is set when the reply has been read before, so that its pieces are not joined on twice.
	textSeen bool
}

// These bound the memory that one file can take.
const (
	maxStreams    = 4096
	maxBareErrors = 10_000
)

func newReducer(file reader.File) reader.Reducer {
	shared := reader.Shared[sharedState](file)
	if shared.traces == nil {
		shared.traces = map[record.Symbol]struct{}{}
	}
	return &reducer{symbols: file.Symbols, shared: shared, streams: map[record.Symbol]*call{}}
}

// Reduce implements reader.Reducer.
func (rd *reducer) Reduce(d *reader.Draft, emit func(*record.Record)) {
	if d.SideCall != 0 {
		rd.addSideCall(d, emit)
		return
	}
	r := &d.Record
	var p part
	switch note := d.Payload.(type) {
	case part:
		p = note
	case Revision:
		p = chunk
		if rd.current != nil && !rd.current.ended {
			r.Usage = note.Apply(rd.current.usage, r.Usage)
		}
	}
	if p == bareError && rd.current == nil {
		kept := min(len(rd.bareErrors), maxBareErrors)
		rd.bareErrors = append(rd.bareErrors[:kept], *r)
		return
	}
	rd.Release(emit)

	c := rd.continuedBy(p, r)
	if c == nil {
		if !canBeginCall(r) {
			return
		}
		c = rd.begin(r, emit)
	}
	rd.add(c, p, r, emit)
}

// addSideCall emits a call that the latest one made, in the trace of that one.
func (rd *reducer) addSideCall(d *reader.Draft, emit func(*record.Record)) {
	c := rd.current
	if c == nil {
		return
	}
	r := &d.Record
	r.Trace = c.trace
	r.ID = count.AdviceID(c.span, d.SideCall)
	if c.key != 0 {
		r.Call = c.key.With(uint64(d.SideCall))
	}
	r.Flags |= record.SecondReport | record.Ended
	emit(r)
}

// Release emits the bare errors as failed calls. It implements reader.Withholder.
func (rd *reducer) Release(emit func(*record.Record)) {
	for i := range rd.bareErrors {
		r := &rd.bareErrors[i]
		rd.add(rd.begin(r, emit), failure, r, emit)
	}
	rd.bareErrors = nil
}

// continuedBy returns the call that a part adds to, or nil if the part begins one.
func (rd *reducer) continuedBy(p part, r *record.Record) *call {
	if p == whole || p == opening {
		return nil
	}
	if id := r.Trace; id != 0 {
		if c := rd.streams[id]; c != nil && c.acceptsPartWithID(p, r) {
			return c
		}
		return nil
	}
	if c := rd.current; c != nil && c.acceptsPartWithoutID(r) {
		return c
	}
	return nil
}

// acceptsPartWithID reports whether a part with the call's id belongs to it. Once the
// call has ended, its usage may still follow. New text, or another count of input, shows
// that the server has used the id again.
func (c *call) acceptsPartWithID(p part, r *record.Record) bool {
	if !c.ended {
		return true
	}
	return p != textOnly && count.InputsAgree(c.usage.Input, r.Usage.Input)
}

// acceptsPartWithoutID reports whether a part without an id belongs to the call, which
// must be under way. Anthropic's events and errors name no model, and always do. Ollama's
// parts name one, so they belong only to a call of that model that has no id either.
func (c *call) acceptsPartWithoutID(r *record.Record) bool {
	if c.ended {
		return false
	}
	return r.Model == 0 || (c.id == 0 && r.Model == c.model)
}

// canBeginCall is false for the text of a stream whose start is missing from the file.
func canBeginCall(r *record.Record) bool {
	named := r.Trace != 0 || r.Model != 0
	hasOutcome := r.Usage.Tokens() != 0 || r.Finish != record.FinishNone || r.Flags.Has(record.Failed)
	return named || hasOutcome
}

// begin starts a call, under the name that package count gives to it and to its copies.
func (rd *reducer) begin(r *record.Record, emit func(*record.Record)) *call {
	rd.endCutOffStream(emit)
	c := &call{id: r.Trace, start: r.Start, model: r.Model}
	if c.id == 0 {
		trace, repeated := rd.idLess.Name(rd.symbols, r)
		c.trace = trace
		if r.ID != 0 { // a hash of its text, which its name now holds
			r.Flags |= record.HashedTrace | record.HashedID
		}
		if repeated {
			r.Call = 0 // the equal response before it has this key
		}
	} else {
		trace, ownsID := rd.shared.ids.Name(rd.symbols, r)
		c.trace = trace
		if ownsID {
			c.key = record.KeyOf(rd.symbols.Text(c.id))
		}
		rd.addStream(c)
	}
	c.span = rd.symbols.ID(rd.symbols.Text(c.trace))
	_, c.textSeen = rd.shared.traces[c.trace]
	rd.shared.traces[c.trace] = struct{}{}
	return c
}

// endCutOffStream ends the latest call because another begins. A stream whose every part
// has an id and a start is left open, since such streams may be interleaved.
func (rd *reducer) endCutOffStream(emit func(*record.Record)) {
	c := rd.current
	if c == nil || c.ended {
		return
	}
	if c.id != 0 && c.start != 0 {
		return
	}
	c.ended = true
	emit(&record.Record{Trace: c.trace, ID: c.span, Labels: record.Labels{Flags: record.Ended | record.SecondReport}})
}

// addStream lets later parts find a call by its id. A full table is first cut to half.
func (rd *reducer) addStream(c *call) {
	if len(rd.streams) >= maxStreams {
		for id, stream := range rd.streams {
			if stream.ended || len(rd.streams) > maxStreams/2 {
				delete(rd.streams, id)
			}
		}
	}
	rd.streams[c.id] = c
}

// add emits a part as a record of its call.
func (rd *reducer) add(c *call, p part, r *record.Record, emit func(*record.Record)) {
	rd.current = c
	if c.ended && p == closing && !r.Flags.Has(record.Failed) {
		c.textSeen = true // the stream's last event has come again
	}
	if r.Usage.Tokens() > 0 {
		c.usage = r.Usage
	}
	// A reason without the provider's word was inferred from a request for a tool, and ends nothing.
	givesReason := r.Finish != record.FinishNone && r.FinishWord != 0
	if givesReason || p.endsCall() {
		c.ended = true
	}
	c.mergeFinish(r)
	c.setProgress(r)
	r.Trace = c.trace
	r.ID = c.span
	r.Call = cmp.Or(c.key, r.Call)
	r.Kind = cmp.Or(r.Kind, record.KindChat)
	r.Flags |= record.SecondReport
	if c.textSeen && p != whole {
		r.Origin = record.Origin{}
	}
	emit(r)
}

// mergeFinish gives a part with a finish reason the call's reason of most concern. A
// request for a tool may come before the chunk that says "stop".
func (c *call) mergeFinish(r *record.Record) {
	c.finish = max(c.finish, r.Finish)
	if r.Finish != record.FinishNone && r.Finish != c.finish {
		r.Finish = c.finish
		r.FinishWord = 0
	}
}

// setProgress marks a part as running or ended, as its call is.
func (c *call) setProgress(r *record.Record) {
	if !c.ended {
		r.Flags |= record.Running
		r.Finish = record.FinishNone
		return
	}
	r.Flags |= record.Ended
	if r.End == 0 && !r.Flags.Has(record.DurationOnly) {
		r.End = cmp.Or(r.Start, c.start)
	}
}
