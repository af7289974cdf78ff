package responses

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestWhichPartsContinueACall(t *testing.T) {
	const id, model, other = 1, 2, 3
	partOf := func(id, model record.Symbol, input uint32) record.Record {
		return record.Record{Trace: id, Labels: record.Labels{Model: model}, Usage: record.Usage{Input: input}}
	}
	running := call{id: id, model: model, usage: record.Usage{Input: 20}}
	ended := running
	ended.ended = true
	runningWithoutID := call{model: model}
	for name, c := range map[string]struct {
		call   call
		part   part
		record record.Record
		want   bool
	}{
		"text with its id":                 {running, textOnly, partOf(id, model, 0), true},
		"a revised input":                  {running, chunk, partOf(id, model, 21), true},
		"another id":                       {running, textOnly, partOf(other, model, 0), false},
		"a whole response with its id":     {running, whole, partOf(id, model, 20), false},
		"a new stream with its id":         {running, opening, partOf(id, model, 20), false},
		"usage after the end":              {ended, chunk, partOf(id, model, 20), true},
		"another input after the end":      {ended, chunk, partOf(id, model, 21), false},
		"text after the end":               {ended, textOnly, partOf(id, model, 0), false},
		"no id and no model":               {running, textOnly, partOf(0, 0, 0), true},
		"no id, after the end":             {ended, chunk, partOf(0, 0, 0), false},
		"only a model, and the call an id": {running, textOnly, partOf(0, model, 0), false},
		"only its model":                   {runningWithoutID, textOnly, partOf(0, model, 0), true},
		"only another model":               {runningWithoutID, textOnly, partOf(0, other, 0), false},
	} {
		rd := reducer{current: &c.call, streams: map[record.Symbol]*call{c.call.id: &c.call}}
		if got := rd.continuedBy(c.part, &c.record) != nil; got != c.want {
			t.Errorf("%s: continues it is %t, want %t", name, got, c.want)
		}
	}
}

func TestWhichPartsCanBeginACall(t *testing.T) {
	if canBeginCall(&record.Record{}) {
		t.Error("text alone begins a call")
	}
	for name, r := range map[string]record.Record{
		"an id":           {Trace: 1},
		"a model":         {Labels: record.Labels{Model: 1}},
		"tokens":          {Usage: record.Usage{Output: 1}},
		"a finish reason": {Labels: record.Labels{Finish: record.FinishStop}},
		"a failure":       {Labels: record.Labels{Flags: record.Failed}},
	} {
		if !canBeginCall(&r) {
			t.Errorf("%s does not begin a call", name)
		}
	}
}

func TestWhichStreamsTheNextOneCutsOff(t *testing.T) {
	for name, c := range map[string]struct {
		call call
		want bool
	}{
		"an id and a start": {call{id: 1, start: 5}, false},
		"no id":             {call{start: 5}, true},
		"no start":          {call{id: 1}, true},
		"ended already":     {call{ended: true}, false},
	} {
		got := false
		rd := reducer{current: &c.call}
		rd.endCutOffStream(func(r *record.Record) { got = r.Flags.Has(record.Ended) })
		if got != c.want {
			t.Errorf("%s: cut off is %t, want %t", name, got, c.want)
		}
	}
}
