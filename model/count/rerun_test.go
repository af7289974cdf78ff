package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestRunsAreDividedIntoRequests(t *testing.T) {
	const (
		root, ask5, ask7 = "1 run=r name=request |", "2 run=r parent=1 in=5 |", "2 run=r parent=1 in=7"
		first, second    = "1 run=r start=1 end=2 |", "1 run=r start=3 end=4 |"
		third, fourth    = "1 run=r start=5 end=6 |", "1 run=r start=7 end=8 |"
	)
	expectResolved(t, []resolveCase{
		{"a repeated root begins the next request", root + ask5 + root + ask7, "r: 1 2 1; r (2): 1 2"},
		{"without that, another count is an update", root + ask5 + ask7, "r: 1 2 2"},
		{"the root must be the line before", root + ask5 + root + "3 run=r parent=1 |" + ask7, "r: 1 2 1 3 2"},
		{"it must be of the same run", "1 run=q |" + ask5 + "1 run=q |" + ask7, "q: 1 1; r: 2 2"},
		{"it must be repeated in its own file", root + ask5 + "@copy |" + root + ask7, "r: 1 2 1 2"},
		{"it must be a root", ask5 + "3 run=r parent=1 | 3 run=r parent=1 |" + ask7, "r: 2 3 3 2"},
		{"log lines are left to their own rule", "1 run=r end=1 in=5 | 1 run=r end=2 in=7 logged", "r: 1 1"},
		{"a log joins the latest request", first + second + "1 run=r attachment", "r: 1; r (2): 1 1"},
		{"a late copy finds the first request", first + second + first + "2 run=r", "r: 1 1; r (2): 1 2"},
		{"or a later one", first + second + third + second + "2 run=r", "r: 1; r (2): 1 1; r (3): 1 2"},
		{"a copy of the file adds no request", first + second + "@copy |" + first + second + "2 run=r", "r: 1 1; r (2): 1 1 2"},
		{"nor does an excerpt", first + second + "2 run=r start=3 | @excerpt | 2 run=r start=3", "r: 1; r (2): 1 2 2"},
		{"an update is known by its start", first + "2 run=r start=1 in=1 |" + second + "2 run=r start=1 in=5", "r: 1 2 2; r (2): 1"},
		{"another start is another span", first + "2 run=r start=1 |" + second + "2 run=r start=3", "r: 1 2; r (2): 1 2"},
		{"a copy is known by its end and input", first + "2 run=r end=2 in=5 |" + second + "2 run=r end=2 in=5", "r: 1 2 2; r (2): 1"},
		{"another end is another span", first + "2 run=r end=2 in=5 |" + second + "2 run=r end=4 in=5", "r: 1 2; r (2): 1 2"},
		{"so is another input", first + "2 run=r end=2 in=5 |" + second + "2 run=r end=2 in=7", "r: 1 2; r (2): 1 2"},
		{"with no time, nothing shows a copy", first + ask5 + second + "2 run=r parent=1 in=5", "r: 1 2; r (2): 1 2"},
		{
			"a span that several requests have is a copy of the first",
			first + second + ask5 + third + ask5 + fourth + "2 run=r parent=9 in=7 | 2 run=r parent=1 in=5",
			"r: 1; r (2): 1 2 2; r (3): 1 2; r (4): 1 2",
		},
	})
}

func TestARunWithOneRequestCostsNoMemory(t *testing.T) {
	if _, all := resolveFiles(t, "1 run=r start=1 | 2 run=r start=2"); len(all.reruns.request) != 0 {
		t.Errorf("remembered %v", all.reruns.request)
	}
}

func TestRepeatsRoot(t *testing.T) {
	for _, c := range []struct {
		stored, next string
		want         bool
	}{
		{"1 name=a", "1 name=a", true},
		{"1 name=a parent=9", "1 name=a", false},
		{"1 name=a", "1 name=a parent=9", false},
		{"1 name=a", "1 name=b", false},
		{"1 name=a", "1 name=a out=5", false},
		{"1 name=a running", "1 name=a", false},
	} {
		symbols := record.NewSymbols()
		stored := parseRecord(t, symbols, c.stored)
		next := parseRecord(t, symbols, c.next)
		if got := repeatsRoot(&stored, &next); got != c.want {
			t.Errorf("%q then %q: %v", c.stored, c.next, got)
		}
	}
}

func TestIsAnotherSpan(t *testing.T) {
	const never, afterRoot, always = "never", "after a repeated root", "always"
	for _, c := range []struct{ a, b, want string }{
		{"1 start=1 end=2", "1 start=3 end=4", always},
		{"1 start=1 end=2", "1 start=2", always},
		{"1 start=1 end=3", "1 start=2 end=4", never},
		{"1 start=1", "1 start=2", never},
		{"1 start=1 end=1", "1 start=1 end=2", never},
		{"1 start=1 end=2 attachment", "1 start=3 end=4", never},
		{"1 start=1 in=5 call=a", "1 start=1 in=7 call=b", never},

		{"1 in=5 call=a", "1 in=5 call=b", always},
		{"1 start=1 in=5 call=a", "1 in=5 call=b", always},
		{"1 in=5 call=a end=1", "1 in=7 call=a end=2", never},
		{"1 in=5 call=a running", "1 in=5 call=b", never},
		{"1 call=a", "1 in=5 call=b", never},
		{"1 in=5 call=a", "1 in=5", never},

		{"1 in=5 end=1", "1 in=5 end=2", afterRoot},
		{"1 in=5 end=1", "1 in=5 end=1", never},
		{"1 in=5 end=1", "1 in=5", never},
		{"1 in=5 start=1 end=2", "1 in=5 end=3", never},
		{"1 in=5 end=1 timeless", "1 in=5 end=2", never},

		{"1 in=5", "1 in=7", afterRoot},
		{"1 in=5 name=a parent=8", "1 in=7", afterRoot},
		{"1 in=5 end=1", "1 in=7 end=2", always},
		{"1 in=5 name=a", "1 in=7 name=b", always},
		{"1 in=5 parent=8", "1 in=7 parent=9", always},
	} {
		symbols := record.NewSymbols()
		a := parseRecord(t, symbols, c.a)
		b := parseRecord(t, symbols, c.b)
		for repeated, want := range map[bool]bool{false: c.want == always, true: c.want != never} {
			if isAnotherSpan(&a, &b, repeated) != want || isAnotherSpan(&b, &a, repeated) != want {
				t.Errorf("%q and %q must be two spans %s; root repeated: %v", c.a, c.b, c.want, repeated)
			}
		}
	}
}
