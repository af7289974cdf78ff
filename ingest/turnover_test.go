package ingest_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

// slowPipe is a pipe whose writer prints a few bytes at a time.
type slowPipe struct {
	io.Reader
	size int
}

func (t slowPipe) Read(p []byte) (int, error) { return t.Reader.Read(p[:min(len(p), t.size)]) }

func pipeOf(data []byte, size int) pipeline.Source {
	return pipeline.Pipe("stdin", slowPipe{bytes.NewReader(data), size})
}

// followed is what a reading with a small store has shown.
type followed struct {
	last      *model.Snapshot
	turnovers int
	lines     map[string]string // what the last line of each id says
}

// followWithin follows a source to its end as tail does. It calls onTurnover, if that is set.
func followWithin(t *testing.T, limits pipeline.Limits, source pipeline.Source, onTurnover func()) *followed {
	f := &followed{lines: map[string]string{}}
	monitor := live.NewMonitor(live.Options{History: live.All})
	take := func(report live.Report, _ error) {
		for _, change := range report.Changes {
			trace, id := change.IDs()
			span := change.Span
			f.lines[trace+"/"+id] = fmt.Sprint(span.Name(), span.Model(), span.Agent(), span.Usage())
			if change.News == live.Withdrawn {
				delete(f.lines, trace+"/"+id)
			}
		}
		if onTurnover != nil {
			clear(f.lines)
		}
	}
	options := pipeline.Options{Pricer: price.New(), Follow: true, Details: true, Limits: limits}
	for update := range ingest.Start(t.Context(), options, source).Updates() {
		if update.Err != nil {
			t.Fatal(update.Err)
		}
		if update.Turnover != nil {
			f.turnovers++
			take(monitor.Cross(t.Context(), update.Turnover))
		}
		take(monitor.Observe(t.Context(), update.Snapshot))
		f.last = update.Snapshot
		if update.Turnover != nil && onTurnover != nil {
			onTurnover()
		}
	}
	return f
}

// expectAsIfWhole checks that a small store gives the totals and the lines that a large one does.
func expectAsIfWhole(t *testing.T, data []byte, spans, readSize int) {
	t.Helper()
	whole := followWithin(t, pipeline.Limits{}, pipeOf(data, len(data)), nil)
	small := followWithin(t, pipeline.Limits{Spans: spans}, pipeOf(data, readSize), nil)
	if small.turnovers < 3 {
		t.Fatalf("only %d turnovers", small.turnovers)
	}
	got, want := small.last.Totals(), whole.last.Totals()
	if math.Abs(got.Cost-want.Cost) < 1e-6 {
		got.Cost = want.Cost
	}
	if got != want {
		t.Errorf("the totals are %+v, want %+v", got, want)
	}
	if got, want := fmt.Sprint(small.last.Doubts()), fmt.Sprint(whole.last.Doubts()); got != want {
		t.Errorf("the doubts are %s, want %s", got, want)
	}
	if len(small.lines) != len(whole.lines) {
		t.Errorf("%d lines, want %d", len(small.lines), len(whole.lines))
	}
	for id, want := range whole.lines {
		if got := small.lines[id]; got != want {
			t.Fatalf("the line of %s is %q, want %q", id, got, want)
		}
	}
}

// generate returns a workload as one stream.
func generate(t *testing.T, name string, spans int) (data []byte) {
	input, err := workload.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(t.TempDir(), name)
	if _, err := input.Write(root, spans, 1); err != nil {
		t.Fatal(err)
	}
	err = filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var file []byte
			file, err = os.ReadFile(path)
			data = append(data, file...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestASmallStoreCountsEveryFormatAsALargeOneDoes(t *testing.T) {
	for name := range strings.FieldsSeq(`flat flat-uuids flat-names flat-steps pairs csv one-trace wide deep python-console
		claude claude-stream codex opencode-run openai-chat anthropic-stream ollama`) {
		t.Run(name, func(t *testing.T) { expectAsIfWhole(t, generate(t, name, 900), 250, 4000) })
	}
}

func repeat(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func TestWhatIsDroppedStillBearsOnLaterRecords(t *testing.T) {
	call := func(i int) string {
		return fmt.Sprintf(`{"trace_id":"t","span_id":"c%d","parent_id":"root","model":"gpt-4o","input_tokens":10,"output_tokens":1}`, i)
	}
	step := func(i int) string {
		return fmt.Sprintf(`{"run_id":"r","model":"gpt-4o","step":%d,"input_tokens":%d}`, i, 10+i%200)
	}
	const total = `{"run_id":"r","name":"done","input_tokens":21900}` + "\n"
	others := repeat(150, func(i int) string { return fmt.Sprintf(`{"trace_id":"o%d","span_id":"s","input_tokens":1}`, i) })
	const sum = `{"trace_id":"t","span_id":"root","name":"agent","input_tokens":2000,"output_tokens":200}` + "\n"
	const begun = `{"trace_id":"t","span_id":"root","name":"agent","agent":"planner","start":1791200001,"status":"running"}` + "\n"
	const ended = `{"trace_id":"t","span_id":"root","end":1791200009,"input_tokens":2000,"output_tokens":200}` + "\n"
	for name, text := range map[string]string{
		"a wrapper that comes last":    repeat(200, call) + sum,
		"one whose calls are all gone": repeat(200, call) + others + sum,
		"one that began first":         begun + repeat(200, call) + others + ended,
		"a sum beside its calls":       repeat(200, step) + total + repeat(200, func(i int) string { return step(200 + i) }),
		"a sum after each stretch": repeat(15, func(stretch int) string {
			calls := repeat(20, func(i int) string { return step(200*stretch + i) })
			return calls + fmt.Sprintf(`{"run_id":"r","name":"done","step":%d,"input_tokens":390}`, stretch)
		}),
		"identical rows":                    "model,input_tokens\n" + strings.Repeat("gpt-4o,5\n", 300),
		"a copy of a recent span":           repeat(300, func(i int) string { return call(i) + "\n" + call(max(i-5, 0)) }),
		"a span that is updated throughout": repeat(300, func(i int) string { return call(i+1) + "\n" + call(0) }),
		"calls with no usage":               repeat(300, func(i int) string { return fmt.Sprintf(`{"trace_id":"t%d","span_id":"s","kind":"llm"}`, i) }),
		"requests of one run": repeat(300, func(i int) string {
			return fmt.Sprintf(`{"run_id":"r","span_id":1,"start":%d,"end":%d,"input_tokens":5}`, 1791200000+2*i, 1791200001+2*i)
		}),
		"spans with no trace": repeat(300, func(i int) string { return fmt.Sprintf(`{"span_id":"s%d","input_tokens":5}`, i) }),
		"calls in two traces": repeat(300, func(i int) string {
			const span = `{"trace_id":"t%d","span_id":"s","response_id":"chatcmpl-%[1]d","model":"gpt-4o","input_tokens":5}`
			return fmt.Sprintf(span+"\n"+strings.Replace(span, `"t%d"`, `"u%[1]d"`, 1), i)
		}),
	} {
		t.Run(name, func(t *testing.T) { expectAsIfWhole(t, []byte(text), 60, 100) })
	}
}

// madeLines gives lines that are made as they are read.
func madeLines(count int, line func(i int) string) pipeline.Source {
	return pipeline.SourceFunc(func(ctx context.Context, sink *pipeline.Sink) error {
		const linesAtOnce = 100
		stream := sink.Open(pipeline.Input{Name: "endless", Syntax: ingest.Text})
		for i := 0; i < count && ctx.Err() == nil; i += linesAtOnce {
			stream.Push([]byte(repeat(linesAtOnce, func(j int) string { return line(i + j) })))
		}
		stream.Close()
		return nil
	})
}

func TestMemoryStaysFlatWhateverIsNew(t *testing.T) {
	for name, format := range map[string]string{
		"ids and names": `{"trace_id":"t#","span_id":"s#","parent_id":"p#","run_id":"r#","name":"n#","model":"m#","input_tokens":5,"ttft_ms":#}`,
		"one chain":     `{"trace_id":"t","span_id":"s#","parent_id":"s#0","status":"running","start":1,"input_tokens":5}`,
		"one span":      `{"trace_id":"t","span_id":"s","name":"n#","input_tokens":5,"ttft_ms":#}`,
		"no trace":      `{"span_id":"s#","parent_id":"p#","input_tokens":5}`,
		"requests":      `{"run_id":"r","span_id":1,"start":1#1,"end":1#2,"input_tokens":5}`,
		"responses":     `{"id":"chatcmpl-#","object":"chat.completion","model":"gpt-4o","choices":[],"usage":{"prompt_tokens":5}}`,
		"claude":        `{"type":"assistant","uuid":"u#","sessionId":"s","message":{"id":"msg_#","role":"assistant","model":"m","usage":{"input_tokens":5}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			const lines = 40_000
			var heaps []uint64
			line := func(i int) string { return strings.ReplaceAll(format, "#", fmt.Sprint(10_000_000+i)) }
			followWithin(t, pipeline.Limits{Memory: 2 << 20, Content: 1 << 16}, madeLines(lines, line), func() {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				heaps = append(heaps, stats.HeapAlloc)
			})
			if len(heaps) < 12 {
				t.Fatalf("only %d turnovers", len(heaps))
			}
			// The least of each stretch is taken, since the reading runs on while the heap is measured.
			third := len(heaps) / 3
			middle, end := slices.Min(heaps[third:2*third]), slices.Min(heaps[2*third:])
			if grown := int64(end) - int64(middle); grown > 40*lines/3 {
				t.Errorf("the heap grew by %d bytes: %v", grown, heaps)
			}
		})
	}
}

func TestALoadEndsAtItsLimit(t *testing.T) {
	line := func(i int) string { return fmt.Sprintf(`{"trace_id":"t%d","span_id":"s","input_tokens":1}`, i) }
	for limits, want := range map[pipeline.Limits]string{
		{Spans: 500}:      "more than 500 spans",
		{Memory: 1 << 20}: "fit in the 1 MiB of memory",
	} {
		update := ingest.Load(t.Context(), pipeline.Options{Limits: limits}, madeLines(math.MaxInt, line))
		if !strings.Contains(fmt.Sprint(update.Err), want) {
			t.Errorf("%+v: %v, want %q", limits, update.Err, want)
		}
	}
}

func TestContentOfAPipeIsReadFromTheSpillFile(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	random := rand.New(rand.NewPCG(1, 2))
	prompts := make([]string, 200)
	text := repeat(len(prompts), func(i int) string {
		prompts[i] = repeat(500, func(int) string { return fmt.Sprintf("%x", random.Uint64()) })
		return fmt.Sprintf(`{"trace_id":"t%d","span_id":"s","input_tokens":1,"prompt":%q}`, i, prompts[i])
	})
	readable := func(snapshot *model.Snapshot) (count int) {
		for trace := range snapshot.Traces() {
			var i int
			_, _ = fmt.Sscanf(trace.ID(), "t%d", &i)
			if detail, _ := trace.Root().Detail(); strings.Contains(fmt.Sprint(detail), prompts[i]) {
				count++
			}
		}
		return count
	}
	load := func(limits pipeline.Limits) *model.Snapshot {
		return ingest.Load(t.Context(), pipeline.Options{Details: true, Limits: limits}, pipeOf([]byte(text), len(text))).Snapshot
	}
	if got := readable(load(pipeline.Limits{Memory: 2 << 20})); got != len(prompts) {
		t.Errorf("%d prompts can be read", got)
	}
	if got := readable(load(pipeline.Limits{Memory: 2 << 20, Content: 1 << 20})); got == 0 || got == len(prompts) {
		t.Errorf("%d prompts can be read from a file that is too small", got)
	}
	tail := followWithin(t, pipeline.Limits{Memory: 2 << 20, Content: 1 << 20, KeepsContent: true}, pipeOf([]byte(text), 10_000), nil)
	if got := readable(tail.last); got != tail.last.Len() || tail.turnovers == 0 {
		t.Errorf("%d of %d prompts can be read after %d turnovers", got, tail.last.Len(), tail.turnovers)
	}
}
