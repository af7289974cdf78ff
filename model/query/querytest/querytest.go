// Package querytest has the spans and checks that the tests of filters, groupings and
// rules share.
package querytest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

type span = modeltest.Span

const (
	ms  = time.Millisecond
	sec = time.Second
)

// Now is two days after the spans of a test.
var Now = modeltest.Epoch.Add(48 * time.Hour)

// Must returns the value, or panics with the error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Where selects the spans of a snapshot that meet a filter.
func Where(t testing.TB, snapshot *model.Snapshot, text string) *query.Selection {
	t.Helper()
	filter, err := query.ParseFilter(text, Now)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return Must(query.All(snapshot).Where(t.Context(), filter, nil))
}

// IDs lists the ids of the selected spans, with spaces between them.
func IDs(selection *query.Selection) string {
	var found []string
	for matches := range selection.Matches() {
		for span := range matches.Spans() {
			found = append(found, span.ID())
		}
	}
	return strings.Join(found, " ")
}

// Support is two requests: one at 14:00 that goes wrong, and one at 14:03 the next day.
func Support() *model.Snapshot {
	const trace, next = "4bf92f3577b34da6a3ce929d0e0e4736", 24*time.Hour + 3*time.Minute
	return modeltest.Snapshot(
		span{Trace: trace, ID: "root", Name: "handle_request", Run: "run-1", User: "alpha-1", End: 5 * sec,
			Attributes: []string{"app.tenant", "acme", "user.id", "alpha-1"}},
		span{Trace: trace, ID: "docs", Parent: "root", Name: "retrieve_docs", Kind: record.KindRetrieval, Start: 10 * ms, End: 420 * ms,
			Attributes: []string{"gen_ai.request.top_k", "5", "latency_ms", "410", "kind", "billing"}},
		span{Trace: trace, ID: "plan", Parent: "root", Agent: "planner", Model: "gpt-4o-2024-08-06", In: 1200, Out: 150, Cached: 600,
			Finish: record.FinishToolCall, Start: 500 * ms, End: 1320 * ms},
		span{Trace: trace, ID: "tool", Parent: "root", Tool: "lookup_order", Kind: record.KindTool, Error: "TimeoutError",
			Start: 1400 * ms, End: 2400 * ms, Attributes: []string{"error.message", "no reply from orders"}},
		span{Trace: trace, ID: "crit", Parent: "root", Agent: "critic", Model: "gpt-4o-mini", In: 1500, Out: 400,
			Finish: record.FinishLength, Start: 2500 * ms, End: 4900 * ms, Attributes: []string{
				"gen_ai.output.messages", `[{"content":"I\u2019m sorry,\nyour **Refund** for \"caf\u00e9\" \ud83d\ude00 is in C:\\notes"}]`,
			}},
		span{Trace: "second", ID: "top", Name: "handle_request", Run: "run-10", User: "altair-2", Project: "/src/shop",
			Start: next - sec, End: next + 2*sec, Attributes: []string{"app.tenant", "acme-eu"}},
		span{Trace: "second", ID: "home", Parent: "top", Agent: "planner", Model: "local", In: 100, Out: 50,
			Measures: record.Measures{field.PromptTime: record.SecondsAmount(0.5), field.GenerateTime: record.SecondsAmount(1)}, Finish: record.FinishStop, Start: next, End: next + 2*sec},
	)
}

// RandomSpans makes traces of up to size spans, some with missing parents or no times.
func RandomSpans(seed uint64, count, size int) []modeltest.Span {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	spans := make([]span, 0, count)
	for trace := 0; len(spans) < count; trace++ {
		first := len(spans)
		name := fmt.Sprint("trace-", trace)
		for i := range min(1+random.IntN(size), count-first) {
			s := span{Trace: name, ID: fmt.Sprintf("%016x", first+i+1), Name: pick("", "plan", "search", "answer")}
			if i > 0 {
				s.Parent = fmt.Sprintf("%016x", first+1+random.IntN(i))
			}
			if random.IntN(50) == 0 {
				s.Parent = "missing"
			}
			if random.IntN(20) > 0 {
				s.Start = time.Duration(trace)*time.Minute + time.Duration(1+random.IntN(60_000))*ms
				s.End = s.Start + time.Duration(random.IntN(9000))*ms
			}
			s.Agent = pick("", "", "planner", "critic")
			switch random.IntN(4) {
			case 0:
				s.Kind = record.KindTool
				s.Tool = pick("grep", "read")
				s.Error = pick("", "", "", "", "timeout")
				s.Attributes = []string{"tier", pick("gold", "free"), "top_k", pick("1", "5")}
			default:
				s.Model = pick("big", "small", "local", "unpriced")
				s.In = 100 + random.Uint32N(5000)
				s.Out = random.Uint32N(600)
				s.Cached = random.Uint32N(100)
				s.Finish = record.Finish(random.IntN(len(record.FinishNames())))
			}
			spans = append(spans, s)
		}
	}
	return spans
}

// WantMistake checks that err points at the part of text that equals at, and that its
// message contains says.
func WantMistake(t *testing.T, err error, text, at, says string) {
	t.Helper()
	mistake, ok := errors.AsType[*query.SyntaxError](err)
	if !ok || mistake == nil {
		t.Errorf("%s: got %v, want a mistake", text, err)
	} else if text[mistake.From:mistake.To] != at || !strings.Contains(mistake.Message(), says) {
		t.Errorf("%s: got %v\nwant %q at %q", text, err, says, at)
	}
}

// CheckPointsInside checks that err is a syntax error that points into text.
func CheckPointsInside(t *testing.T, err error, text string) {
	t.Helper()
	mistake, ok := errors.AsType[*query.SyntaxError](err)
	inside := ok && mistake.Input == text && mistake.From <= mistake.To && mistake.To <= len(text)
	if !inside || !strings.HasSuffix(err.Error(), "^") {
		t.Errorf("%q: %#v points nowhere", text, err)
	}
}

// million has about 40,000 traces. Its attributes are in memory, so searching them
// leaves out the time to read the input again.
var million = sync.OnceValue(func() *model.Snapshot { return modeltest.Snapshot(RandomSpans(1, 1_000_000, 50)...) })

// BenchEach runs a benchmark for each text, on a million spans.
func BenchEach(b *testing.B, texts []string, run func(*testing.B, *model.Snapshot, string)) {
	for _, text := range texts {
		b.Run(text, func(b *testing.B) {
			snapshot := million()
			b.ReportAllocs()
			for b.Loop() {
				run(b, snapshot, text)
			}
		})
	}
}
