package redact_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

// copiesOf returns the copy of flat lines in each shape, and a copy of each of those.
func copiesOf(t *testing.T, update pipeline.Update) map[string]string {
	t.Helper()
	lines, otlp := written(t, asLines(update)), written(t, asOTLP(update))
	copies := map[string]string{
		"lines": lines, "lines twice": written(t, asLines(ingesttest.Text(t, lines))),
		"OTLP": otlp, "OTLP twice": written(t, asOTLP(ingesttest.Text(t, otlp))),
	}
	for shape, text := range copies {
		if strings.Contains(text, "PRIVATE") {
			t.Errorf("%s leaks:\n%s", shape, text)
		}
	}
	return copies
}

// steps returns a flat line for each of some steps that follow one another.
func steps(members ...string) string {
	var lines strings.Builder
	for i, own := range members {
		fmt.Fprintf(&lines, `{"trace_id":"t","span_id":"s%d","parent_id":"root","start":%d,"end":%d,%s}`+"\n", i, 1790000000+2*i, 1790000001+2*i, own)
	}
	return lines.String()
}

// loopsIn returns the number of calls in each loop.
func loopsIn(t *testing.T, files ...string) (repeats []int32) {
	t.Helper()
	all, err := analysis.AnalyseAll(t.Context(), ingesttest.Text(t, files...).Snapshot.ByTime())
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range all {
		for _, finding := range a.Findings() {
			if finding.Kind == analysis.Loop {
				repeats = append(repeats, finding.Repeats)
			}
		}
	}
	return repeats
}

// fromAnotherRun changes the hashes and pseudonyms of a copy, as another key would.
func fromAnotherRun(copied string) string {
	copied = regexp.MustCompile(`hash [0-9a-f]([0-9a-f]{8})`).ReplaceAllString(copied, "hash $1")
	return regexp.MustCompile(`hidden-([a-z]{6})([a-z]{6})`).ReplaceAllString(copied, "hidden-$2$1")
}

func TestACopyHasTheLoopsOfItsOriginal(t *testing.T) {
	call := func(input, result string) string {
		return fmt.Sprintf(`"tool":"look","arguments":%s,"result":%q`, input, result)
	}
	titled := func(title string) string {
		return call(`"PRIVATE"`, "none") + `,"tracewalk.title":"PRIVATE ` + title + `"`
	}
	same, other := call(`{"q":"PRIVATE"}`, "PRIVATE"), call(`{"q":"PRIVATE 2"}`, "PRIVATE")
	search := `"action":"search for PRIVATE","query":"PRIVATE"`
	for name, c := range map[string]struct {
		steps []string
		want  []int32
	}{
		"the same input":           {[]string{same, same, same}, []int32{3}},
		"something new in between": {[]string{same, same, other, same}, nil},
		"polling":                  {[]string{call("1", "a"), call("1", "b"), call("1", "c")}, nil},
		"no arguments":             {slices.Repeat([]string{call("{}", "PRIVATE")}, 3), []int32{3}},
		"no input recorded":        {slices.Repeat([]string{`"tool":"look"`}, 3), nil},
		"other titles":             {[]string{titled("a"), titled("b"), titled("c")}, nil},
		"a rare title in between":  {[]string{titled("b"), titled("a"), titled("a"), titled("b"), titled("a")}, nil},
		"a retrieval by its title": {[]string{search, search, search, search}, []int32{4}},
	} {
		t.Run(name, func(t *testing.T) {
			original := steps(c.steps...)
			expect := func(what string, files ...string) {
				if got := loopsIn(t, files...); !slices.Equal(got, c.want) {
					t.Errorf("%s has the loops %v, want %v:\n%s", what, got, c.want, files)
				}
			}
			expect("the original", original)
			for shape, copied := range copiesOf(t, ingesttest.Text(t, original)) {
				expect(shape, copied)
				expect(shape+" beside the original", copied, original)
				expect(shape+" beside another copy", copied, fromAnotherRun(copied))
			}
		})
	}
}

func TestARecordingHasTheLoopsOfWhatWasReceived(t *testing.T) {
	snapshot := ingesttest.Paths(t, "../../sample-traces/react-loop.jsonl").Snapshot
	encoder := redact.NewEncoder(snapshot.Symbols(), privacy.Policy{})
	trace := snapshot.Trace(0)
	for span := range trace.Spans() {
		r, _ := trace.Restate().Record(span.Position())
		detail, err := span.Detail()
		if err != nil {
			t.Fatal(err)
		}
		encoder.Add(&r, detail)
	}
	if got := loopsIn(t, string(encoder.Lines())); !slices.Equal(got, []int32{5}) {
		t.Errorf("its loops are %v", got)
	}
}

func lastSpan(t *testing.T, text string) model.Span {
	trace := ingesttest.Text(t, text).Snapshot.Trace(0)
	return trace.Span(trace.Len() - 1)
}

func TestACopyKeepsSizesButNoPlainDigest(t *testing.T) {
	toolIO := func(text string) conversation.ToolIO {
		detail, err := lastSpan(t, text).Detail()
		if err != nil {
			t.Fatal(err)
		}
		return conversation.ToolIOOf(detail)
	}
	original := steps(`"tool":"look","arguments":"PRIVATE","result":"PRIVATE résumé"`)
	plain := toolIO(original)
	for shape, copied := range copiesOf(t, ingesttest.Text(t, original)) {
		got := toolIO(copied)
		isKeyed := got.Input.Digest != plain.Input.Digest && got.Result.Digest != plain.Result.Digest
		if got.Input.Chars != 7 || got.Result.Chars != 14 || !isKeyed {
			t.Errorf("%s has %+v, and the original %+v", shape, got, plain)
		}
	}
}

func TestHashesAndPseudonymsDoNotIdentifyALine(t *testing.T) {
	update := ingesttest.Text(t, `{"run_id":"r","step":2,"action":"run PRIVATE","input_tokens":200}
		{"run_id":"r","step":3,"action":"run PRIVATE again","input_tokens":200}
		{"run_id":"r","tool":"look","arguments":"PRIVATE"}
		{"run_id":"r","ts":"2026-10-05T09:00:01.5Z","event":"asked PRIVATE","input_tokens":7}`)
	for shape, copied := range copiesOf(t, update) {
		if got := ingesttest.Text(t, copied, fromAnotherRun(copied)).Snapshot.Totals(); got != update.Snapshot.Totals() {
			t.Errorf("two copies as %s have %+v, want %+v", shape, got, update.Snapshot.Totals())
		}
	}
}

func TestACopyWithATitleAddsNoCallToItsOriginal(t *testing.T) {
	original := `{"run_id":"r","ts":"2026-10-05T09:00:01Z","event":"asked PRIVATE","input_tokens":7}`
	for shape, copied := range copiesOf(t, ingesttest.Text(t, original)) {
		if got := ingesttest.Text(t, original, copied).Snapshot.Totals(); got.Calls != 1 {
			t.Errorf("with %s there are %d calls", shape, got.Calls)
		}
	}
}

func TestACacheCountOfZeroIsToldFromNone(t *testing.T) {
	for members, want := range map[string]bool{
		`"output":"PRIVATE"`: false,
		`"cached_tokens":0`:  true,
		`"finish_reason":"length","output.value":"{\"usage\": {\"cache_read_input_tokens\": 0}}"`: true,
		`"cached_tokens":3`: true,
		`"output":{"usage":{"prompt_tokens_details":{"cached_tokens":0}}}`:                         true,
		`"output.value":"{\"text\":\"PRIVATE \\\"cached_tokens\\\": 0\",\"usage\":{\"total\":5}}"`: false,
	} {
		original := steps(`"kind":"llm","input_tokens":5,` + members)
		texts := copiesOf(t, ingesttest.Text(t, original))
		texts["the original"] = original
		for shape, text := range texts {
			if got := lastSpan(t, text).HasCacheCount(); got != want {
				t.Errorf("%s: got %v for %s", shape, got, text)
			}
		}
	}
}

func TestCountsInsideAReplySurvive(t *testing.T) {
	update := ingesttest.Text(t, steps(`"kind":"llm","output.value":"{\"text\":\"PRIVATE\",\"usage\":{\"input_tokens\":9}}"`))
	if update.Snapshot.Totals().Input != 9 {
		t.Fatal(update.Snapshot.Totals())
	}
	for _, copied := range copiesOf(t, update) {
		expectTotals(t, copied, update.Snapshot.Totals())
	}
}

func TestACopyHasTheDoubtsOfItsOriginal(t *testing.T) {
	doubts := func(update pipeline.Update) (lines []string) {
		for _, d := range update.Snapshot.Doubts() {
			lines = append(lines, fmt.Sprint(d.Count, d.Doubt))
		}
		return lines
	}
	update := ingesttest.Text(t, steps(`"total_tokens":5,"model":"m"`, `"input_tokens":-1`, `"input_tokens":-2`, `"kind":"llm"`))
	want := doubts(update)
	if len(want) != 3 {
		t.Fatalf("the original has the doubts %q", want)
	}
	for shape, copied := range copiesOf(t, update) {
		if reopened := ingesttest.Text(t, copied); !slices.Equal(doubts(reopened), want) || reopened.Skipped > 0 {
			t.Errorf("%s has the doubts %q, want %q:\n%s", shape, doubts(reopened), want, copied)
		}
	}
}

func TestACostOfZeroSurvivesWhereCountsAreRestated(t *testing.T) {
	update := ingesttest.Text(t, steps(`"model":"gpt-4o","cache_hit":true,"spend":0,"response_data":"PRIVATE","in_tokens":4000`))
	for shape, copied := range copiesOf(t, update) {
		if source := lastSpan(t, copied).PriceSource(); source != model.PriceResponseCache {
			t.Errorf("in %s its price is %v:\n%s", shape, source, copied)
		}
	}
}
