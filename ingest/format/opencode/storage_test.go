package opencode

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestWhichStoredMessagesAreAForksCopies(t *testing.T) {
	const first, second = 1, 2
	call := record.Record{Start: 5, End: 9, Usage: record.Usage{Input: 100}}
	for name, c := range map[string]struct {
		earlier, later record.Record
		laterID        record.Symbol
		want           bool
	}{
		"the same under a new id": {call, call, second, true},
		"its own file read again": {call, call, first, false},
		"another start":           {call, record.Record{Start: 6, End: 9, Usage: call.Usage}, second, false},
		"another end":             {call, record.Record{Start: 5, End: 8, Usage: call.Usage}, second, false},
		"other usage":             {call, record.Record{Start: 5, End: 9}, second, false},
		"no start":                {record.Record{End: 9}, record.Record{End: 9}, second, false},
	} {
		rd := storageReducer{firsts: map[messageFacts]record.Symbol{}}
		rd.isCopy(first, &c.earlier)
		if got := rd.isCopy(c.laterID, &c.later); got != c.want {
			t.Errorf("%s: a copy is %t, want %t", name, got, c.want)
		}
	}
}
