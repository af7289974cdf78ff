package contexts

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// MayHaveLostCache is false for most calls that lost no cache. It looks only at the call.
func MayHaveLostCache(call model.Span) bool {
	usage := call.Usage()
	return call.HasCacheCount() && int64(usage.Input)-int64(usage.CacheRead) >= shortestCached
}

// LossFinder tells which calls lost the cache, with no I/O, so without what only text can tell. It
// replays a session when it is first asked about it. The zero value is ready to use, by one goroutine.
type LossFinder struct {
	snapshot *model.Snapshot
	sessions map[record.Symbol][]model.Trace // in order of time; nil until needed
	replayed map[model.TraceKey]bool
	lost     map[model.Handle]bool
}

// LostCache reports whether a span is a call that lost the cache.
func (f *LossFinder) LostCache(span model.Span) bool {
	if !MayHaveLostCache(span) {
		return false
	}
	trace := span.Trace()
	if f.snapshot != trace.Snapshot() {
		*f = LossFinder{snapshot: trace.Snapshot(), replayed: map[model.TraceKey]bool{}, lost: map[model.Handle]bool{}}
	}
	if !f.replayed[trace.Key()] {
		f.replay(f.sessionOf(trace))
	}
	return f.lost[span.Handle()]
}

func (f *LossFinder) sessionOf(trace model.Trace) []model.Trace {
	id := trace.Scope().Session
	if id == 0 {
		return []model.Trace{trace}
	}
	if f.sessions == nil {
		f.sessions = map[record.Symbol][]model.Trace{}
		for _, each := range f.snapshot.ByTime() {
			session := each.Scope().Session
			f.sessions[session] = append(f.sessions[session], each)
		}
	}
	return f.sessions[id]
}

func (f *LossFinder) replay(traces []model.Trace) {
	for _, trace := range traces {
		f.replayed[trace.Key()] = true
	}
	s := newSession(traces, f.replayed)
	s.link()
	for _, c := range s.contexts() {
		for _, loss := range c.Losses {
			f.lost[loss.Span.Handle()] = true
		}
	}
}
