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
	const log = "1 logged "
	// Want has the input of the span, with "*" if it is made up, and then that of each call below it.
	for _, c := range []struct{ name, script, want string }{
		{"one line is the span", log + "in=5", "5"},
		{"so is its copy", log + "in=5 call=x |" + log + "in=5", "5"},
		{"another input is another call", log + "in=5 |" + log + "in=7 |" + log + "in=9", "0* 5 7 9"},
		{"so is another response id", log + "in=5 call=x |" + log + "in=5 call=y", "0* 5 5"},
		{"one line fills in the span", "1 in=5 |" + log + "in=7 |" + log + "in=7", "7"},
		{"the span first", "1 in=9 |" + log + "in=5 |" + log + "in=7", "9 5 7"},
		{"the span between", log + "in=5 | 1 in=3 |" + log + "in=7", "3 5 7"},
		{"the span last", log + "in=5 |" + log + "in=7 | 1 in=3 |" + log + "in=9", "3 5 7 9"},
		{"a bare log is no span", "1 attachment end=1 |" + log + "in=5 |" + log + "in=7", "0* 5 7"},
		{"a span's own records merge", "1 in=5 | 1 in=7", "7"},
	} {
		symbols := record.NewSymbols()
		var logged LoggedCalls
		lines := strings.Split(c.script, "|")
		span := new(parseRecord(t, symbols, lines[0]))
		var calls []*record.Record
		for _, line := range lines[1:] {
			r := new(parseRecord(t, symbols, line))
			if alone, first := logged.Add(span, r, symbols); alone != nil {
				span = alone
				calls = append(calls, first)
			}
			if r.ID == span.ID {
				span = Merge(span, r, symbols)
			} else {
				calls = append(calls, r)
			}
		}
		got := fmt.Sprint(span.Usage.Input)
		if span.Flags.Has(record.Synthetic) {
			got += "*"
		}
		for _, call := range calls {
			got += fmt.Sprint(" ", call.Usage.Input)
			if call.Parent != 1 || call.Kind != record.KindChat || call.Flags != 0 {
				t.Errorf("%s: %+v is no plain call below the span", c.name, call)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
