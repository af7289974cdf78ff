package ingest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
)

// madeUpRun writes records of known calls, in the ways that make a total depend on their order.
type madeUpRun struct {
	random       *rand.Rand
	lines        []string
	calls, input int64
	clock        int
}

func (r *madeUpRun) write(format string, values ...any) {
	line := "{" + fmt.Sprintf(format, values...) + "}"
	r.lines = append(r.lines, slices.Repeat([]string{line}, 1+r.random.IntN(5)/4)...)
}

// call counts a new call, and returns its input, which no other has.
func (r *madeUpRun) call() int64 {
	r.calls++
	input := 1000*r.calls + r.random.Int64N(1000)
	r.input += input
	return input
}

func (r *madeUpRun) nextStart() int {
	r.clock += 60
	return 1790000000 + r.clock
}

// addStep adds records with ids that begin with id. Ids may be used again, at a later time.
func (r *madeUpRun) addStep(trace, id string) {
	span := func(name string) string { return fmt.Sprintf(`"trace_id": %q, "span_id": "%s%s"`, trace, id, name) }
	below := func(name string) string { return fmt.Sprintf(`%s, "parent_id": %q`, span(name), id) }
	start := r.nextStart()
	times := fmt.Sprintf(`"start": %d, "end": %d`, start, start+9)
	const chat = `"kind": "chat", "model": "gpt-4o", "output_tokens": 7, "input_tokens"`
	switch r.random.IntN(7) {
	case 0: // a call that is written when it begins, and again
		r.write(`%s, "start": %d, "status": "running"`, span(""), start)
		r.write(`%s, %s, %s: %d, "finish_reason": "length"`, span(""), times, chat, r.call())
	case 1: // an agent with the sum of a call and of one that has no usage
		known := r.call()
		r.write(`%s, %s, "kind": "agent", "output_tokens": 14, "input_tokens": %d`, span(""), times, known+r.call())
		r.write(`%s, %s, %s: %d`, below("a"), times, chat, known)
		r.write(`%s, %s, "kind": "chat", "model": "gpt-4o"`, below("b"), times)
	case 2: // a span, and log lines with its id
		name := fmt.Sprint("logged", start)
		first, second := r.call(), r.call()
		r.write(`%s, %s, "name": "ask", "input_tokens": %d`, span(name), times, []int64{0, second, first + second}[r.random.IntN(3)])
		r.write(`%s, "msg": "asked", "status": "error", "model": "gpt-4o", "input_tokens": %d`, span(name), first)
		r.write(`%s, "msg": "asked", "model": "gpt-4o", "input_tokens": %d`, span(name), second)
	case 3: // one response, seen twice in this trace and once in another
		response := fmt.Sprintf(`%s, "response_id": "r%d", "output_tokens": 7, "input_tokens": %d`, times, r.random.IntN(3), r.call())
		r.write(`%s, %s, "model": "gpt-4o"`, span("x"), response)
		r.write(`%s, %s, "model": "gpt-4o-mini"`, span("y"), response)
		r.write(`"trace_id": "gateway", "span_id": "g%d", %s, "model": "o3"`, start, response)
	case 4: // copies that differ in their cost
		input := r.call()
		r.write(`%s, %s, %s: %d, "cost": 1`, span(""), times, chat, input)
		r.write(`%s, %s, %s: %d, "cost": 2`, span(""), times, chat, input)
	case 5: // an agent beside its call
		input := r.call()
		r.write(`%s, %s, "kind": "agent", "output_tokens": 7, "input_tokens": %d`, span("s"), times, input)
		r.write(`%s, %s, %s: %d`, span("c"), times, chat, input)
	case 6: // an embedding inside a call
		r.write(`%s, %s, %s: %d`, span(""), times, chat, r.call())
		r.write(`%s, %s, "kind": "embedding", "input_tokens": %d`, below("e"), times, r.call())
	}
}

// totalsOf rounds the cost, whose last digits depend on the order of a sum.
func totalsOf(snapshot *model.Snapshot) model.Totals {
	totals := snapshot.Totals()
	totals.Cost = math.Round(totals.Cost * 1e9)
	return totals
}

func TestTheOrderOfRecordsChangesNoTotal(t *testing.T) {
	for seed := range uint64(60) {
		run := madeUpRun{random: rand.New(rand.NewPCG(seed, 1))}
		for range 1 + run.random.IntN(12) {
			run.addStep(fmt.Sprint("t", run.random.IntN(2)), fmt.Sprint("s", run.random.IntN(3)))
		}
		want := totalsOf(ingesttest.Text(t, strings.Join(run.lines, "\n")).Snapshot)
		if int64(want.Calls) != run.calls || want.Input != run.input {
			t.Fatalf("seed %d: %+v, want %d calls and %d in, from\n%s", seed, want, run.calls, run.input, strings.Join(run.lines, "\n"))
		}
		for range 4 {
			run.random.Shuffle(len(run.lines), func(i, j int) { run.lines[i], run.lines[j] = run.lines[j], run.lines[i] })
			var files []string
			for lines := range slices.Chunk(run.lines, 1+run.random.IntN(len(run.lines))) {
				files = append(files, strings.Join(lines, "\n"))
			}
			if got := totalsOf(ingesttest.Text(t, files...).Snapshot); got != want {
				t.Fatalf("seed %d: %+v, want %+v, from\n%s", seed, got, want, strings.Join(files, "\n\n"))
			}
		}
	}
}

func TestTheOrderOfFilesChangesNoTotal(t *testing.T) {
	// Each file has some of a few records, so that files often agree in part.
	shapes := []struct{ header, line string }{
		{"agent,model,input_tokens\n", "agent%[1]d,gpt-4o,%[1]d00\n"},
		{"", `{"run_id": "r", "model": "gpt-4o", "input_tokens": %d}` + "\n"},
		{"", `{"span_id": "s%[1]d", "model": "gpt-4o", "ts": 179000000%[1]d.5, "input_tokens": %[1]d}` + "\n"},
	}
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 2))
		shape := shapes[random.IntN(len(shapes))]
		files := make([]string, 2+random.IntN(3))
		for i := range files {
			files[i] = shape.header
			for range 1 + random.IntN(5) {
				files[i] += fmt.Sprintf(shape.line, 1+random.IntN(7))
			}
		}
		want := totalsOf(ingesttest.Text(t, files...).Snapshot)
		for range 4 {
			random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
			if got := totalsOf(ingesttest.Text(t, files...).Snapshot); got != want {
				t.Fatalf("seed %d: %+v, want %+v, from\n%s", seed, got, want, strings.Join(files, "\n"))
			}
		}
	}
}

func TestEachRootIsATraceWhileAFileIsFollowed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	var lines []string
	for i := range 3 {
		lines = append(lines,
			fmt.Sprintf(`{"span_id": "r%d", "name": "request"}`, i),
			fmt.Sprintf(`{"span_id": "a%[1]d", "parent_id": "r%[1]d", "name": "agent", "input_tokens": 5}`, i),
			fmt.Sprintf(`{"span_id": "c%[1]d", "parent_id": "a%[1]d", "name": "ask", "input_tokens": 5, "response_id": "%[1]d"}`, i))
	}
	for range 10 {
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		want := strings.Repeat("request [span]\n  agent [span]\n    ask [chat] 5>0\n", 3)
		ingesttest.Expect(t, ingesttest.Live(t, strings.Join(lines, "\n")), want)
	}
}
