package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestHistoryFindsPromptsThatMayBeCopies(t *testing.T) {
	prompt := func(start int64, title, session record.Symbol) *record.Record {
		return &record.Record{Start: start, Labels: record.Labels{Title: title}, Scope: record.Scope{Session: session}}
	}
	const ownSession, otherSession = 7, 8 // in which this thread and another have shown calls alone
	for name, c := range map[string]struct {
		earlier, prompt *record.Record
		want            bool
	}{
		"the same start and title":           {prompt(5, 1, 0), prompt(5, 1, 0), true},
		"another start":                      {prompt(5, 1, 0), prompt(6, 1, 0), false},
		"another title":                      {prompt(5, 1, 0), prompt(5, 2, 0), false},
		"no start":                           {prompt(0, 1, 0), prompt(0, 1, 0), false},
		"no title":                           {prompt(5, 0, 0), prompt(5, 0, 0), false},
		"another thread showed its calls":    {prompt(5, 1, 0), prompt(6, 2, otherSession), true},
		"the same, without a start":          {prompt(5, 1, 0), prompt(0, 2, otherSession), true},
		"the same, without a title":          {prompt(5, 1, 0), prompt(6, 0, otherSession), false},
		"this thread showed calls by itself": {prompt(5, 1, 0), prompt(6, 2, ownSession), false},
	} {
		var history History
		other := history.NewThread()
		history.AddPrompt(other, c.earlier)
		history.AddUnprompted(other, otherSession)
		history.AddUnprompted(other, 0)
		thread := history.NewThread()
		history.AddUnprompted(thread, ownSession)
		if got := history.AddPrompt(thread, c.prompt); got != c.want {
			t.Errorf("%s: may be a copy is %t, want %t", name, got, c.want)
		}
	}
}

func TestHistoryKeepsACallInItsFirstTurn(t *testing.T) {
	call := func(id record.Key, input uint32) *record.Record {
		return &record.Record{Call: id, Usage: record.Usage{Input: input}}
	}
	turn := Turn{Trace: 3, Root: 4}
	for name, c := range map[string]struct {
		first, second *record.Record
		want          bool
	}{
		"the same id and input":    {call(1, 100), call(1, 100), true},
		"the first lacks input":    {call(1, 0), call(1, 100), true},
		"the second lacks input":   {call(1, 100), call(1, 0), true},
		"an id that is used again": {call(1, 100), call(1, 101), false},
		"another id":               {call(1, 100), call(2, 100), false},
		"no id":                    {call(0, 100), call(0, 100), false},
	} {
		var history History
		history.NewThread()
		history.AddCall(c.first, turn)
		got, found := history.EarlierTurn(c.second)
		if found != c.want || (got == turn) != c.want {
			t.Errorf("%s: got %v and %t, want it found: %t", name, got, found, c.want)
		}
	}
}

func TestASettledTurnIsClosedToOtherThreads(t *testing.T) {
	var history History
	settler := history.NewThread()
	other := history.NewThread()
	history.Settle(settler, Turn{Trace: 1})
	if !history.SettledByOther(other, Turn{Trace: 1}) {
		t.Error("another thread may add to the settled turn")
	}
	if history.SettledByOther(settler, Turn{Trace: 1}) {
		t.Error("the thread that settled the turn may not add to it")
	}
	if history.SettledByOther(other, Turn{Trace: 2}) {
		t.Error("another turn is settled too")
	}
}
