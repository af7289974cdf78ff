package count

import (
	"strings"
	"testing"
)

// withoutRoots gives a missing parent to each span of a script that has none and names no trace,
// so that each request is one trace.
func withoutRoots(script string) string {
	lines := strings.Split(script, "|")
	for i, line := range lines {
		if !strings.Contains(line, "@") && !strings.Contains(line, "parent=") && !strings.Contains(line, "trace=") {
			lines[i] += " parent=99"
		}
	}
	return strings.Join(lines, "|")
}

func expectRequests(t *testing.T, cases []resolveCase) {
	t.Helper()
	for i := range cases {
		cases[i].script = withoutRoots(cases[i].script)
	}
	expectResolved(t, cases)
}

func TestFilesAreDividedIntoRequests(t *testing.T) {
	const one, two = "app.log: 1 1", "app.log: 1; app.log (2): 1"
	expectRequests(t, []resolveCase{
		{"another start", "1 start=1 | 1 start=2", two},
		{"another end", "1 end=1 | 1 end=2", two},
		{"another input", "1 in=5 | 1 in=7", two},
		{"another input, and only the first has a start", "1 start=1 in=5 | 1 in=7", two},
		{"a start that comes second", "1 in=5 | 1 start=1 in=5", one},
		{"the same start outweighs the rest", "1 start=1 end=2 in=5 | 1 start=1 end=3 in=7", one},
		{"parts of a span", "1 end=1 | 1 in=5", one},
		{"a log contradicts nothing", "1 end=1 | 1 end=2 attachment", one},
		{"a start is remembered past its end", "1 start=1 | 1 end=2 | 1 start=3", "app.log: 1 1; app.log (2): 1"},
		{"but not past a further line", "1 start=1 end=2 | 1 end=2 in=5 | 1 start=1 end=3", "app.log: 1 1; app.log (2): 1"},
		{"repeats begin the next request", "1 | 2 in=5 | 1 | 2 in=7", "app.log: 1 2 1; app.log (2): 1 2"},
		{"unless a new line follows them", "1 | 2 in=5 | 1 | 3 | 2 in=7", "app.log: 1 2 1 3; app.log (2): 2"},
	})
}

func TestACallThatBeginsTwoRequestsCountsTwice(t *testing.T) {
	store, _ := resolveFiles(t, withoutRoots("1 in=3 call=c | 2 in=5 | 1 in=3 call=c | 2 in=7"))
	if again, found := store.Lookup(store.symbols.Intern("app.log (2)"), 1); !found || again.Call != 0 {
		t.Errorf("the second request has %+v", again)
	}
}

func TestFewRepeatsAreKept(t *testing.T) {
	store, _ := resolveFiles(t, withoutRoots("2 in=5 |"+strings.Repeat("1 |", 2*maxRepeatedLines)+"2 in=7"))
	_, second, _ := strings.Cut(store.String(), "; ")
	if got := strings.Count(second, " 1"); got != maxRepeatedLines+1 {
		t.Errorf("the second request begins with %d repeats", got)
	}
}

func TestARepeatedRequestWithNoTimesIsInDoubt(t *testing.T) {
	for script, want := range map[string]bool{
		"1 | 2 parent=1 in=5 | 1 | 2 parent=1 in=5":                         true,
		"1 run=r | 2 run=r parent=1 in=5 | 1 run=r | 2 run=r parent=1 in=5": true,
		"1 | 2 parent=1 in=5 end=1 | 1 | 2 parent=1 in=5 end=1":             false,
		"1 | 2 parent=1 | 1 | 2 parent=1":                                   false,
		"1 | 2 parent=1 in=5 | 2 parent=1 in=5":                             false,
		"1 run=r | 2 run=r parent=1 in=5 | 2 run=r parent=1 in=5":           false,
	} {
		store, _ := resolveFiles(t, script)
		if got := store.added[len(store.added)-1].Doubts != 0; got != want {
			t.Errorf("%s: want %v", script, want)
		}
	}
}
