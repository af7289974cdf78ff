package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestACallWithNoUsageSpentTheRest(t *testing.T) {
	expectSettled(t, []treeCase{
		{"the rest", "agent in=30 out=3 | .chat in=10 out=1 | .chat", "wrapper call call:20>2"},
		{"the last of two", "chat in=30 | .chat | .chat | .chat in=10", "wrapper call call:20>0 call"},
		{"not one that failed", "agent in=30 | .chat | .chat failed | .chat in=10", "wrapper call:20>0 call call"},
		{"nor one that is running", "agent in=30 | .chat running | .chat in=10", "wrapper call call"},
		{"nor an embedding", "agent in=30 out=3 | .chat in=10 out=1 | .embedding", "wrapper call call"},
		{"nothing is left", "agent in=10 | .chat in=10 | .chat", "wrapper call call"},
		{"less output", "agent in=30 out=1 | .chat in=10 out=2 | .chat", "wrapper call call"},
		{"once", "agent in=30 | .chat in=30 | ..chat in=10 | ..chat", "wrapper wrapper call call:20>0"},
		{"each its own", "agent in=70 | .chat | .chat in=30 | ..chat in=10 | ..chat", "wrapper call:40>0 wrapper call call:20>0"},
		{"not from a copy", "agent in=30 repeat | .chat in=10 | .chat", "wrapper call call"},
	})
}

func TestAWrapperFillsInItsOnlyCall(t *testing.T) {
	expectSettled(t, []treeCase{
		{"the finish reason", "chat in=5 finish=5 | .chat in=5", "wrapper call:5>0"},
		{"with no counts of its own", "chat finish=5 | .chat in=5", "wrapper call:5>0"},
		{"the output", "chat in=5 out=2 | .chat in=5", "wrapper call:5>2"},
		{"beside an embedding", "chat in=5 out=2 | .chat in=5 | .embedding in=1", "wrapper call:5>2 call"},
		{"not with other counts", "agent in=9 finish=5 | .chat in=5", "wrapper call"},
		{"not one of two", "chat finish=5 | .chat in=5 | .chat in=5", "wrapper call call"},
		{"not one that is counted elsewhere", "chat finish=5 | .chat in=5 repeat", "wrapper repeat"},
	})
}

func TestWhatATransferGives(t *testing.T) {
	symbols := record.NewSymbols()
	wrapper := parseRecord(t, symbols, "1 in=9 read=2 model=m provider=p finish=5 name=outer")
	wrapper.Measures[field.TimeToFirstToken] = 1
	want := parseRecord(t, symbols, "2 in=9 read=2 model=m provider=p finish=5")
	want.Measures = wrapper.Measures
	call := parseRecord(t, symbols, "2 in=9")
	Transfer{}.Apply(&call, &wrapper)
	if call != want {
		t.Errorf("got %+v", call)
	}
	call = parseRecord(t, symbols, "2 model=n")
	Transfer{Rest: &record.Usage{Input: 4}}.Apply(&call, &wrapper)
	if call != parseRecord(t, symbols, "2 model=n in=4") {
		t.Errorf("the rest gave %+v", call)
	}
}
