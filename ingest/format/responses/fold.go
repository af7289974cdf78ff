package responses

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// folder gathers the parts of a file's responses.
type folder struct {
	symbols *record.Symbols
	seen    *history
	streams map[record.Symbol]*call // those with an id, which may be interleaved
	current *call                   // the latest, to which parts without an id belong
	repeats map[record.Key]int      // of responses without an id
	rumours []record.Record         // failures from before the first response
}

// call is a response that further parts may add to.
type call struct {
	id     record.Symbol // the provider's
	trace  record.Symbol
	span   record.ID
	key    record.Key
	start  int64
	model  record.Symbol
	usage  record.Usage
	finish record.Finish
	over   bool
	copied bool // its text has been read before
}

// history is what all files of a reading have shown.
type history struct {
	firsts map[record.Symbol]fingerprint // the first response under each id
	traces map[record.Symbol]struct{}
}

// fingerprint tells apart responses that share an id, as those of local servers may.
type fingerprint struct {
	start int64
	input uint32
}

const (
	maxStreams = 4096
	maxRumours = 10_000
	// randomID is the length from which an id is unlikely to be used twice.
	randomID = 22
)

func newFolder(file reader.File) reader.Folder {
	seen := reader.Shared[history](file)
	if seen.firsts == nil {
		*seen = history{map[record.Symbol]fingerprint{}, map[record.Symbol]struct{}{}}
	}
	return &folder{symbols: file.Symbols, seen: seen, streams: map[record.Symbol]*call{}, repeats: map[record.Key]int{}}
}

// Fold implements reader.Folder.
func (f *folder) Fold(d *reader.Draft, emit func(*record.Record)) {
	r := &d.Record
	p, _ := d.Note.(part)
	if revision, ok := d.Note.(Revision); ok {
		if p = chunk; f.current != nil && !f.current.over {
			r.Usage = revision.Apply(f.current.usage, r.Usage)
		}
	}
	if p == rumour && f.current == nil {
		f.rumours = append(f.rumours[:min(len(f.rumours), maxRumours)], *r)
		return
	}
	f.Concede(emit)

	c := f.continued(p, r)
	switch {
	case c != nil:
	case r.Trace == 0 && r.Model == 0 && r.Usage.Tokens() == 0 && r.Finish == record.FinishNone && !r.Flags.Has(record.Failed):
		return // the rest of a stream whose start is missing
	default:
		c = f.begin(r, emit)
	}
	f.add(c, p, r, emit)
}

// Concede implements reader.Doubter.
func (f *folder) Concede(emit func(*record.Record)) {
	for i := range f.rumours {
		f.add(f.begin(&f.rumours[i], emit), failure, &f.rumours[i], emit)
	}
	f.rumours = nil
}

// continued returns the call that a part adds to, if any.
func (f *folder) continued(p part, r *record.Record) *call {
	c := f.current
	if r.Trace != 0 {
		c = f.streams[r.Trace]
	}
	switch {
	case c == nil, p == whole, p == opening:
		return nil
	case r.Trace != 0:
		// Usage may follow the finish reason, but new text is a new response.
		if c.over && (p == text || r.Usage.Input != c.usage.Input && c.usage.Input != 0 && r.Usage.Input != 0) {
			return nil
		}
	case c.over, r.Model != 0 && (c.id != 0 || r.Model != c.model):
		return nil
	}
	return c
}

// begin names a new call so that any copy of it gets the same name.
func (f *folder) begin(r *record.Record, emit func(*record.Record)) *call {
	// A stream that is cut off by the next one is over. Those with times may be interleaved.
	if c := f.current; c != nil && !c.over && (c.id == 0 || c.start == 0) {
		c.over = true
		emit(&record.Record{Trace: c.trace, ID: c.span, Labels: record.Labels{Flags: record.Ended | record.Echo}})
	}
	c := &call{id: r.Trace, trace: r.Trace, start: r.Start, model: r.Model}
	if c.id == 0 {
		content := f.contentOf(r)
		if f.repeats[content]++; f.repeats[content] > 1 {
			content, r.Call = record.KeyOf(fmt.Sprint(content, f.repeats[content])), 0
		}
		c.trace = f.symbols.Intern(f.symbols.IDText(content.ID()))
	} else {
		f.name(c, fingerprint{r.Start, r.Usage.Input})
	}
	c.span = f.symbols.ID(f.symbols.Text(c.trace))
	_, c.copied = f.seen.traces[c.trace]
	f.seen.traces[c.trace] = struct{}{}
	return c
}

// contentOf is what a response without an id is known by.
func (f *folder) contentOf(r *record.Record) record.Key {
	facts := make([]byte, 0, 64)
	for _, fact := range [...]int64{int64(r.ID), r.Start, r.End, int64(r.Usage.Input), int64(r.Usage.Output), int64(r.Usage.CacheRead), int64(r.Measures[field.GenerateTime].Seconds() * 1e9)} {
		facts = binary.LittleEndian.AppendUint64(facts, uint64(fact))
	}
	return record.KeyOf(f.symbols.Text(r.Model), reader.View(facts))
}

func (f *folder) name(c *call, own fingerprint) {
	id := f.symbols.Text(c.id)
	first, known := f.seen.firsts[c.id]
	if !known {
		first, f.seen.firsts[c.id] = own, own
	}
	// A stream may revise its input, so a long id is trusted over that.
	if first.start == own.start && (first.input == own.input || first.input == 0 || own.input == 0 || len(id) >= randomID) {
		c.key = record.KeyOf(id)
	} else {
		c.trace = f.symbols.Intern(fmt.Sprintf("%s-%08x", id, uint32(record.KeyOf(fmt.Sprint(own)))))
	}
	if len(f.streams) >= maxStreams {
		for other, stream := range f.streams {
			if stream.over || len(f.streams) > maxStreams/2 {
				delete(f.streams, other)
			}
		}
	}
	f.streams[c.id] = c
}

func (f *folder) add(c *call, p part, r *record.Record, emit func(*record.Record)) {
	f.current, c.copied = c, c.copied || c.over && p == closing && !r.Flags.Has(record.Failed)
	if r.Usage.Tokens() > 0 {
		c.usage = r.Usage
	}
	// A request for a tool may come before the chunk that says "stop".
	ends := r.Finish != record.FinishNone && r.FinishWord != 0
	if c.finish = max(c.finish, r.Finish); r.Finish != record.FinishNone && r.Finish != c.finish {
		r.Finish, r.FinishWord = c.finish, 0
	}
	if c.over = c.over || ends || p == whole || p >= closing; !c.over {
		r.Flags |= record.Running
		r.Finish = record.FinishNone
	} else if r.Flags |= record.Ended; r.End == 0 && !r.Flags.Has(record.DurationOnly) {
		r.End = cmp.Or(r.Start, c.start)
	}
	r.Trace, r.ID, r.Call, r.Kind = c.trace, c.span, cmp.Or(c.key, r.Call), cmp.Or(r.Kind, record.KindChat)
	r.Flags |= record.Echo
	if c.copied && p != whole {
		r.Origin = record.Origin{}
	}
	emit(r)
}
