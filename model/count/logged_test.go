package count

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestLogLinesThatMayBeCalls(t *testing.T) {
	for _, c := range []struct {
		line                  string
		isLogLine, nullParent bool
		want                  bool
	}{
		{line: "1 trace=t in=5 end=1", isLogLine: true, want: true},
		{line: "1 trace=t in=5"},
		{line: "1 trace=t in=5", isLogLine: true, nullParent: true},
		{line: "1 trace=t in=5 parent=9", isLogLine: true},
		{line: "1 trace=t in=5 start=1", isLogLine: true},
		{line: "1 trace=t in=5 running", isLogLine: true},
		{line: "1 trace=t out=5", isLogLine: true},
		{line: "1 in=5", isLogLine: true},
	} {
		symbols := record.NewSymbols()
		r := FlatRecord{Record: new(parseRecord(t, symbols, c.line)), HasUsage: true, IsLogLine: c.isLogLine, NullParent: c.nullParent}
		r.Identify(symbols, func() record.Key { return 1 })
		if got := r.Flags.Has(record.LoggedCall); got != c.want {
			t.Errorf("%+v: marked: %v", c, got)
		}
	}
}

func TestLogLinesBecomeCallsBelowTheirSpan(t *testing.T) {
	const log = "1 trace=t logged "
	// Want has the input of each record that is stored, after a letter for each call below the span.
	for _, c := range []struct{ name, script, want string }{
		{"one line is the span", log + "in=5", "5"},
		{"so is its copy", log + "in=5 call=x |" + log + "in=5", "5 5"},
		{"another input is another call", log + "in=5 |" + log + "in=7 |" + log + "in=9", "5 a5 b7 c9"},
		{"so is another response id", log + "in=5 call=x |" + log + "in=5 call=y", "5 a5 b5"},
		{"a copy finds its call", log + "in=5 |" + log + "in=7 |" + log + "in=7 |" + log + "in=5 call=x", "5 a5 b7 b7 a5"},
		{"a span's own record is updated", "1 trace=t in=5 |" + log + "in=7", "5 7"},
		{"and is no call itself", log + "in=5 | 1 trace=t in=7", "5 7"},
		{"a call has ended", log + "in=5 running |" + log + "in=7", "5 a5 b7"},
	} {
		store, _ := resolveFiles(t, c.script)
		letters := map[record.ID]string{1: ""}
		var got []string
		for _, r := range store.added {
			if _, found := letters[r.ID]; !found {
				letters[r.ID] = string(rune('a' + len(letters) - 1))
			}
			got = append(got, fmt.Sprint(letters[r.ID], r.Usage.Input))
			isEndedCall := r.Parent == 1 && r.Kind == record.KindChat && !r.Flags.Has(record.Running)
			if r.ID != 1 && !isEndedCall {
				t.Errorf("%s: %+v is no finished call below the span", c.name, r)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: stored %v, want %s", c.name, got, c.want)
		}
	}
}
