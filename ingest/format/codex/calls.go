package codex

import (
	"strconv"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// call is a turn's latest model call: the items since the call before, and their count.
type call struct {
	id             record.ID
	open           bool // further items belong to it
	counted        bool
	answered       bool // a tool has returned since its last item
	end            int64
	finish         record.Finish
	usage          record.Usage
	tier, searches record.Amount
}

func (c *call) awaitsCount() bool { return c.open && !c.counted }

func (s *session) beginCall(at int64, emit turns.Emit) {
	s.closeCall(emit)
	if s.thread.Turn() == 0 {
		root := &record.Record{Start: at}
		s.beginTurn(root, emit)
		s.thread.Add(turns.Prompt, root, emit)
	}
	s.turn.calls++
	id := record.KeyOf(s.symbols.Text(s.thread.Turn()), strconv.Itoa(s.turn.calls)).ID()
	s.turn.call = call{id: id, open: true, end: at, tier: s.tier}
}

// closeCall ends the latest call, even if its count has not come.
func (s *session) closeCall(emit turns.Emit) {
	if s.turn.call.awaitsCount() {
		s.emitCall(new(record.Record), true, emit)
	}
	s.turn.call.open = false
}

// emitCall emits r as a part of the latest call.
func (s *session) emitCall(r *record.Record, ended bool, emit turns.Emit) {
	c := &s.turn.call
	r.ID = c.id
	r.Kind = record.KindChat
	r.Model = s.model
	r.Provider = s.provider
	r.Measures[field.ServiceTier] = c.tier
	r.Measures[field.WebSearches] = c.searches
	r.Measures[field.ContextWindow] = s.window
	if ended {
		r.Flags = record.Ended
		r.Finish = c.finish
		r.End = c.end
		r.Usage = c.usage
	} else {
		r.Flags = record.Running
		r.Finish = record.FinishNone
	}
	s.thread.Add(turns.Call, r, emit)
}

// addItem adds what the model wrote to the open call, or begins one.
func (s *session) addItem(item *record.Record, at int64, emit turns.Emit) {
	c := &s.turn.call
	if !c.open {
		s.beginCall(at, emit)
	}
	c.end = at
	c.answered = false
	c.searches += item.Measures[field.WebSearches]
	c.finish = max(c.finish, item.Finish)
	s.emitCall(item, c.counted || s.noCounts, emit)
}

// cutShort gives the turn's last reply its finish. If that reply left no item, it is a call of its own.
func (s *session) cutShort(r *record.Record, at int64, emit turns.Emit) {
	if s.turn.call.id == 0 || s.turn.call.answered {
		s.beginCall(at, emit)
	}
	s.turn.call.finish = r.Finish
	s.emitCall(r, true, emit)
}

// addTokenCount gives a new count to the call that awaits it. If none does, the count has
// come before its items, as some versions write it, and begins a call that stays open for them.
func (s *session) addTokenCount(r *record.Record, n *lineFacts, emit turns.Emit) {
	awaited := s.turn.call.awaitsCount()
	isNew := s.counter.advance(n.total, r.Usage, awaited)
	if !isNew || s.hasUsageRecords {
		s.attachLimits(r, n, emit)
		return
	}
	if !awaited {
		s.beginCall(n.at, emit)
	}
	s.turn.call.open = !awaited
	s.setCount(r, emit)
}

// addUsageRecord gives a record to the call that awaits a count, or else to a call of its
// own. The exception is the session's first record: until it came, token_count events were
// taken, so if the latest call has the same usage, the record is that call's.
func (s *session) addUsageRecord(r *record.Record, at int64, emit turns.Emit) {
	c := &s.turn.call
	alreadyCounted := !s.hasUsageRecords && c.id != 0 && c.usage == r.Usage
	s.hasUsageRecords = true
	if !c.awaitsCount() && !alreadyCounted {
		s.beginCall(at, emit)
	}
	c.open = false
	s.setCount(r, emit)
}

func (s *session) setCount(r *record.Record, emit turns.Emit) {
	s.turn.call.counted = true
	s.turn.call.usage = r.Usage
	s.emitCall(r, true, emit)
}
