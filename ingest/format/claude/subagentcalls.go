package claude

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/record"
)

// A stream shows only some of a sub-agent's calls, with early counts. The sub-agent's own file has
// them all. If that was read first, its calls must not count again as the stream's unlogged usage.

// noteSubAgent remembers that the sub-agent with this trace works in the turn under way.
func (rd *streamReducer) noteSubAgent(trace record.Symbol) {
	if !slices.Contains(rd.subAgents, trace) {
		rd.subAgents = append(rd.subAgents, trace)
	}
}

// takeSubAgentCalls completes the turn's calls with what the store has of its sub-agents. It
// leaves out those that an earlier turn took, and puts their surplus in their place.
func (rd *streamReducer) takeSubAgentCalls() {
	for _, trace := range rd.subAgents {
		for _, stored := range rd.threads.file.StoredCalls(trace) {
			stored.Run = trace
			rd.calls = append(rd.calls, stored)
		}
	}
	taken := map[record.Key]*record.Record{}
	rd.calls = slices.DeleteFunc(rd.calls, func(call *record.Record) bool {
		if _, wasTaken := rd.taken[call.Call]; wasTaken || call.Run == mainThread {
			return wasTaken
		}
		first := taken[call.Call]
		if first == nil {
			taken[call.Call] = call
		} else if call.Usage.Tokens() > first.Usage.Tokens() {
			first.Usage = call.Usage
		}
		return first != nil
	})
	for id := range taken {
		rd.taken[id] = struct{}{}
	}
	rd.calls = append(rd.calls, rd.surplus...)
	rd.surplus = nil
}

// keepSurplus keeps what the sub-agents' calls to a model have beyond the rise in its total. That
// is the work of a later turn, which resumes the sub-agent.
func (rd *streamReducer) keepSurplus(model record.Symbol, rise record.Usage) {
	left := rd.usageBeyond(rise, func(call *record.Record) bool { return call.Model == model && call.Run == mainThread })
	for _, call := range rd.calls {
		if call.Model != model || call.Run == mainThread {
			continue
		}
		if surplus := call.Usage.Less(left); surplus.Tokens() > 0 {
			rd.surplus = append(rd.surplus, &record.Record{Labels: call.Labels, Scope: call.Scope, Usage: surplus})
		}
		left = left.Less(call.Usage)
	}
}
