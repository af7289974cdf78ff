package query_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/query/querytest"
)

var filterCases = map[string]string{
	"":                         "root docs plan tool crit top home",
	"finish:length":            "crit",
	"finish:max_tokens":        "crit",
	"finish_reason:tool_calls": "plan",
	"agent:critic,planner":     "plan crit home",
	"AGENT:Critic":             "crit",
	"agent=Critic":             "",
	"agent:crit":               "",
	"agent:*lan*r":             "plan home",
	"agent:*":                  "plan crit home",
	`agent=""`:                 "root docs tool top",
	"agent!=planner is:call":   "crit",
	"model:gpt-4o":             "plan",
	"model:gpt":                "plan crit",
	"model:mini":               "crit",
	"name:retrieve":            "docs",
	"name:lookup":              "tool",
	"run:run-1 is:root":        "root",
	"trace:4bf92f is:root":     "root",
	"project:shop":             "top home",
	"error:timeout":            "tool",
	"user:alpha-1 is:call":     "plan crit",
	"-kind:tool run:run-1":     "root docs plan crit",
	"kind:llm":                 "plan crit home",

	"cost>0.01":                        "crit",
	"cost >= $0.0105":                  "crit",
	"cost<0.01":                        "plan home",
	"duration>2s":                      "root crit top",
	"duration>=2s and duration<0m2.5s": "crit home",
	"duration:410ms":                   "docs",
	"tokens>1.5k":                      "crit",
	"input>1,199 output<200":           "plan",
	"tokens_per_s=50":                  "home",

	"is:error":        "tool",
	"is:problem":      "tool crit",
	"is:local,cached": "plan home",

	"at:14:03":                        "top home",
	"at:14:02":                        "top",
	"at:14:00:03":                     "root crit",
	"at:2026-10-05":                   "root docs plan tool crit",
	"at:2026-10-06T16:03+02:00":       "top home",
	"at>14:02":                        "home",
	"at<=14:02 at>=14:02":             "top",
	"at:yesterday":                    "top home",
	"since:1d":                        "top home",
	"until:2026-10-05":                "root docs plan tool crit",
	"until:2026-10-05T14:00:01.4Z":    "root docs plan",
	"since:0001-01-01 until:99991231": "root docs plan tool crit top home",
	"day:2026-10-06":                  "top home",

	"top_k>3":               "docs",
	"top_k:5.0":             "docs",
	"k>3":                   "",
	"-top_k>3 run:run-1":    "root plan tool crit",
	"latency_ms>0.4s":       "docs",
	"attr.kind:billing":     "docs",
	"tenant:acme is:call":   "plan crit",
	"tenant:acme* is:call":  "plan crit home",
	"-tenant:acme":          "top home",
	"error_message:orders":  "tool",
	`output:"your refund"`:  "crit",
	"http://orders/is:open": "",

	"lookup":                   "tool",
	"REFUND":                   "crit",
	"sorry refund":             "crit",
	"sorry -refund":            "",
	`"I'm sorry, your refund"`: "crit",
	"“I’m  sorry,\nyour”":      "crit",
	`'for "Café" 😀'`:           "crit",
	`c:\notes`:                 "",
	`"c:\notes"`:               "crit",
	"notes":                    "crit",
	`"refund your"`:            "",
	"4bf92f35 is:error":        "tool",
	`"no reply" is:error`:      "tool",
}

func TestFilter(t *testing.T) {
	snapshot := querytest.Support()
	for text, want := range filterCases {
		if got := querytest.IDs(querytest.Where(t, snapshot, text)); got != want {
			t.Errorf("%s selects %q, want %q", text, got, want)
		}
	}
}

func TestFilterMistakesArePointedAt(t *testing.T) {
	for _, c := range []struct{ text, at, says string }{
		{"agent:a finish:lenght", "lenght", "did you mean length?"}, //nolint:misspell // the slip under test
		{"is:eror", "eror", "did you mean error?"},
		{"is:tool", "is:tool", "did you mean kind:tool?"},
		{"kind:banana", "banana", "use span, chat,"},
		{"duration>2", "2", "2s or 2ms"},
		{"cost>cheap", "cheap", "an amount in dollars"},
		{"cost>0,5", "0,5", "an amount in dollars"},
		{"tokens>5s", "5s", "a number"},
		{"duratoin>2s", "2s", "the key duration"},
		{"agent>a", ">", "is text"},
		{"agent:a,", "", "a value is missing"},
		{`x "open`, `"open`, "never closed"},
		{"is:error OR is:cut", "OR", "commas"},
		{"not is:error", "not", "put - before"},
		{"at:25:61", "25:61", "not a time"},
		{"> 3", ">", "needs a key"},
	} {
		_, err := query.ParseFilter(c.text, now)
		querytest.WantMistake(t, err, c.text, c.at, c.says)
	}
	_, err := query.ParseFilter("né is:eror", now)
	if want := "\n  né is:eror\n        ^^^^"; !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %q, want it to end in %q", err, want)
	}
}

func TestDoubtsComeFromTheData(t *testing.T) {
	snapshot := querytest.Support()
	querytest.WantMistake(t, querytest.Where(t, snapshot, "agnet:critic").Warning(), "agnet:critic", "agnet", "did you mean agent?")
	querytest.WantMistake(t, querytest.Where(t, snapshot, "agent:crit").Warning(), "agent:crit", "crit", "agent:*crit*")
	for _, sound := range []string{"tenant:nobody", "agent:critic", "cost>9 colour:red"} {
		if doubt := querytest.Where(t, snapshot, sound).Warning(); doubt != nil {
			t.Errorf("%s: %v", sound, doubt)
		}
	}
}

func TestMatchesInHiddenContentAreTold(t *testing.T) {
	snapshot := querytest.Support()
	for text, want := range map[string]int{"refund": 1, "alpha": 1, "orders": 0, "refund critic": 1, "-refund": 0, "output:refund": 1} {
		if got := querytest.Where(t, snapshot, text).HiddenLen(); got != want {
			t.Errorf("%s has %d hidden matches, want %d", text, got, want)
		}
	}
}

func TestAPhraseIsFoundAnywhereInALongValue(t *testing.T) {
	var spans []span
	for indent := range 600 {
		text := strings.Repeat("x", indent) + `Caf\u00e9 \n\n  au lait` + strings.Repeat("y", 300)
		spans = append(spans, span{ID: strconv.Itoa(indent), Attributes: []string{"answer", text}})
	}
	if got := querytest.Where(t, modeltest.Snapshot(spans...), `"café au lait"`).Len(); got != len(spans) {
		t.Errorf("found in %d of %d spans", got, len(spans))
	}
}

func TestClockTimesAreLocal(t *testing.T) {
	kathmandu := now.In(time.FixedZone("NPT", 5*3600+45*60))
	midnight := modeltest.Snapshot(span{ID: "late", Start: 4*time.Hour + 14*time.Minute, End: 4*time.Hour + 16*time.Minute})
	for text, want := range map[string]string{"at:23:59": "late", "at:00:00": "late", "at:00:02": "", "at:18:14": "", "day:2026-10-05": "late"} {
		if got := querytest.IDs(must(query.All(midnight).Where(t.Context(), must(query.ParseFilter(text, kathmandu)), nil))); got != want {
			t.Errorf("%s selects %q, want %q", text, got, want)
		}
	}
}

// The traces are long enough to be split between goroutines, and short enough to share words.
func TestSelectionAgreesWithAPlainWalk(t *testing.T) {
	for seed, size := range []int{3, 200, 100_000} {
		snapshot := modeltest.Snapshot(querytest.RandomSpans(uint64(seed), 40_000, size)...)
		selection, total := querytest.Where(t, snapshot, "tool:grep is:error"), 0
		for trace := range snapshot.Traces() {
			var want []int
			shown := make([]bool, trace.Len())
			for s := range trace.Spans() {
				if s.Tool() == "grep" && s.Failed() {
					want = append(want, s.Position())
					for ok := true; ok; s, ok = s.Parent() {
						shown[s.Position()] = true
					}
				}
			}
			checkMatches(t, selection.In(trace), want, shown)
			total += len(want)
		}
		if selection.Len() != total || total == 0 {
			t.Fatalf("Len is %d, want %d", selection.Len(), total)
		}
	}
}

func checkMatches(t *testing.T, matches query.Matches, want []int, shown []bool) {
	t.Helper()
	var forward, backward []int
	for at, ok := matches.Next(-1); ok; at, ok = matches.Next(at) {
		if matches.Before(at) != len(forward) {
			t.Fatalf("%d matches come before %d, not %d", len(forward), at, matches.Before(at))
		}
		forward = append(forward, at)
	}
	for at, ok := matches.Previous(len(shown)); ok; at, ok = matches.Previous(at) {
		backward = append(backward, at)
	}
	slices.Reverse(backward)
	if !slices.Equal(forward, want) || !slices.Equal(backward, want) {
		t.Fatalf("forward %v, backward %v, want %v", forward, backward, want)
	}
	for at, kept := range shown {
		if matches.Shows(at) != kept {
			t.Fatalf("Shows(%d) is %v", at, !kept)
		}
	}
}

func TestReusingAnEarlierSelectionChangesNothing(t *testing.T) {
	for _, text := range []string{"agent:critic cost>0.005", "tier:gold", "free"} {
		filter, store := must(query.ParseFilter(text, now)), modeltest.NewStore(model.Options{})
		var earlier *query.Selection
		for batch := range slices.Chunk(querytest.RandomSpans(7, 900, 90), 70) {
			snapshot := store.Add(batch...)
			earlier = must(query.All(snapshot).Where(t.Context(), filter, earlier))
			if got, want := querytest.IDs(earlier), querytest.IDs(querytest.Where(t, snapshot, text)); got != want || want == "" {
				t.Fatalf("%s: got %s\nwant %s", text, got, want)
			}
		}
	}
}

func TestWhereNarrowsSomeTraces(t *testing.T) {
	snapshot := querytest.Support()
	calls := must(query.Only(snapshot, snapshot.Trace(0)).Where(t.Context(), must(query.ParseFilter("is:call", now)), nil))
	planned := must(calls.Where(t.Context(), must(query.ParseFilter("agent:planner", now)), nil))
	if got := querytest.IDs(planned); got != "plan" || planned.In(snapshot.Trace(1)).Any() {
		t.Errorf("got %q, want only plan", got)
	}
}

func TestWhereStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := query.All(querytest.Support()).Where(ctx, must(query.ParseFilter("refund", now)), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzParseFilter(f *testing.F) {
	for text := range filterCases {
		f.Add(text)
	}
	snapshot := querytest.Support()
	f.Fuzz(func(t *testing.T, text string) {
		filter, err := query.ParseFilter(text, now)
		if err != nil {
			querytest.CheckPointsInside(t, err, text)
			return
		}
		selection := must(query.All(snapshot).Where(t.Context(), filter, nil))
		if doubt := selection.Warning(); doubt != nil {
			querytest.CheckPointsInside(t, doubt, text)
		}
		if again := querytest.IDs(querytest.Where(t, snapshot, filter.String())); again != querytest.IDs(selection) {
			t.Errorf("%q selects %q, but written out as %q it selects %q", text, querytest.IDs(selection), filter, again)
		}
	})
}

func BenchmarkFilter(b *testing.B) {
	querytest.BenchEach(b, []string{"finish:length", "agent:critic,planner cost>0.01 duration>2s", "-kind:tool", "at:14:03", "top_k>3", "tier:gold", "refund"},
		func(b *testing.B, snapshot *model.Snapshot, text string) { querytest.Where(b, snapshot, text) })
}
