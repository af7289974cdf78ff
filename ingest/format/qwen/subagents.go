package qwen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// launch is the payload of a draft that follows the tool which starts a sub-agent.
type launch struct {
	tool  record.ID
	agent record.Key    // its type
	id    record.Symbol // that of its tool, which is what its own file calls it
}

// typeKey is the same for a type of sub-agent however the model capitalised it.
func typeKey(agent string) record.Key { return record.KeyOf(strings.ToLower(agent)) }

// launches finds the sub-agents that telemetry speaks of. Older versions call them by random ids there.
type launches struct {
	unheard       []launch // oldest first
	byTelemetryID map[record.Symbol]record.Symbol
}

// idOf returns the id that a sub-agent has in its own file. One with an unknown id is taken for
// the first of its type that has not been heard of.
func (l *launches) idOf(id record.Symbol, agent record.Key) record.Symbol {
	if known := l.byTelemetryID[id]; known != 0 || id == 0 {
		return known
	}
	at := slices.IndexFunc(l.unheard, func(started launch) bool { return started.id == id })
	if at < 0 {
		at = slices.IndexFunc(l.unheard, func(started launch) bool { return started.agent == agent })
	}
	if l.byTelemetryID == nil {
		l.byTelemetryID = map[record.Symbol]record.Symbol{}
	}
	l.byTelemetryID[id] = id
	if at >= 0 {
		l.byTelemetryID[id] = l.unheard[at].id
		l.unheard = slices.Delete(l.unheard, at, at+1)
	}
	return l.byTelemetryID[id]
}

// cancel forgets the launch of a tool that failed.
func (l *launches) cancel(tool record.ID) {
	l.unheard = slices.DeleteFunc(l.unheard, func(started launch) bool { return started.tool == tool })
}

// callKeys gives a key to the calls of sub-agents, for all files of a load. The two reports of
// such a call have only their session and their counts in common. So the nth report of one kind
// with some counts gets the same key as the nth of the other kind.
type callKeys struct {
	reports map[sameReports]int
	byLine  map[record.Key]record.Key // so that a copy of a line gets the same key
}

type sameReports struct {
	kind   report
	counts record.Key
}

func (k *callKeys) keyOf(kind report, session string, call *record.Record) record.Key {
	if k.byLine == nil {
		*k = callKeys{reports: map[sameReports]int{}, byLine: map[record.Key]record.Key{}}
	}
	if k.byLine[call.Call] == 0 {
		same := sameReports{kind: kind, counts: record.KeyOf(session, fmt.Sprint(call.Usage.Input, call.Usage.Output))}
		k.reports[same]++
		k.byLine[call.Call] = record.KeyOf(fmt.Sprint(same.counts, k.reports[same]))
	}
	return k.byLine[call.Call]
}

// Forget implements reader.Forgetter.
func (k *callKeys) Forget(window *count.Window) {
	count.Forget(window, &k.reports)
	count.Forget(window, &k.byLine)
}

// addSubAgentCall adds either report of a sub-agent's call. A message without counts is a further
// part of the call before or, if the file has had none, only something that the sub-agent said.
func (rd *reducer) addSubAgentCall(thread *turns.Thread, kind report, call *record.Record, emit turns.Emit) {
	if kind == telemetry || call.Usage.Tokens() > 0 {
		call.Call = reader.Shared[callKeys](rd.file).keyOf(kind, rd.file.Symbols.Text(thread.Scope.Session), call)
		call.ID = call.Call.ID()
		if kind == message {
			rd.lastOwn = call.ID
		}
		thread.Add(turns.Call, call, emit)
		return
	}
	if rd.lastOwn == 0 {
		thread.Add(turns.Remark, &record.Record{Origin: call.Origin}, emit)
		return
	}
	call.ID = rd.lastOwn
	call.Call = 0
	call.End = 0
	thread.Add(turns.Call, call, emit)
}
