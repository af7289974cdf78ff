package ingest_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
)

const oneCall = `{"trace_id":"t","span_id":"good","input_tokens":7}` + "\n"

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	for unit, cause := range map[string]string{
		`{"span_id":"a","input_tokens":-1}` + "\n": "records in a row cannot be read",
		strings.Repeat(`{"a":1}`+"\n", 1000):       "10 million lines without a record",
		strings.Repeat("plain text ", 1000) + "\n": "1 GiB without a record",
	} {
		source := io.MultiReader(strings.NewReader(oneCall), &endless{text: unit})
		update := ingest.Load(t.Context(), pipeline.Options{}, pipeline.Pipe("stdin", source))
		if update.Snapshot.Totals().Input != 7 || !strings.Contains(fmt.Sprint(update.Problems), cause) {
			t.Errorf("%.20q: %+v, and no %q", unit, update.Snapshot.Totals(), cause)
		}
	}
}

func TestARecordAfterManyOtherLinesIsRead(t *testing.T) {
	// Each record begins the count again.
	stretch := strings.Repeat("\n", 6_000_000) + "{}\n"
	text := stretch + oneCall + stretch + strings.Replace(oneCall, "good", "next", 1)
	if update := ingesttest.Text(t, text); update.Snapshot.Totals().Input != 14 || update.ProblemCount > 0 {
		t.Errorf("from a pipe: %+v, %v", update.Snapshot.Totals(), update.Problems)
	}
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte(strings.Repeat("...\n", 12_000_000)+oneCall), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if update := ingest.Load(t.Context(), pipeline.Options{}, pipeline.Pipe("stdin", file)); update.Snapshot.Totals().Input != 7 {
		t.Errorf("from a redirected file: %+v, %v", update.Snapshot.Totals(), update.Problems)
	}
}

func TestLimitsOfOneRecord(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }
	for _, c := range []struct {
		members, cause string
		input          int64
	}{
		{`"x":` + nested(256), "nested more than 256 levels", 7},
		{`"x":[` + strings.Repeat("1,", 4_200_000) + "1]", "more than 4 million values", 7},
		{`"output.value":"` + nested(257) + `"`, "nested more than 256 levels", 8},
		{`"cost":-3`, "negative or absurd", 8},
		{`"duration_ms":-3`, "not a length of time", 8},
	} {
		update := ingesttest.Text(t, oneCall+`{"span_id":"a","input_tokens":1,`+c.members+"}\n")
		ingesttest.ExpectProblem(t, update, 2, c.cause)
		if update.Snapshot.Totals().Input != c.input {
			t.Errorf("%s: %+v", c.cause, update.Snapshot.Totals())
		}
	}
	if update := ingesttest.Text(t, `{"span_id":"a","x":`+nested(255)+"}"); update.ProblemCount > 0 || update.Snapshot.Len() != 1 {
		t.Errorf("at the limit: %v", update.Problems)
	}
	ingesttest.ExpectProblem(t, ingesttest.Text(t, "run_id,input_tokens\nr,1\n"+strings.Repeat("r,1,", 2_100_000)), 3, "longer than 8 MiB")
}

func TestCountsThatAddUpAreChecked(t *testing.T) {
	compaction := `{"type":"compaction","input_tokens":999999999}`
	message := `{"type":"message","id":"msg_1","stop_reason":"end_turn","role":"assistant","model":"m","content":[],"usage":{"input_tokens":1,%s}}`
	for record, cause := range map[string]string{
		fmt.Sprintf(message, `"iterations":[`+strings.Repeat(compaction+",", 4)+compaction+"]"):                      "more than a billion",
		fmt.Sprintf(message, `"iterations":[{"type":"compaction","output_tokens":-5}]`):                              "negative",
		fmt.Sprintf(message, `"cache_read_input_tokens":900000000,"cache_creation_input_tokens":900000000`):          "more than a billion",
		`{"candidates":[],"modelVersion":"m","usageMetadata":{"promptTokenCount":1,"toolUsePromptTokenCount":1e12}}`: "more than a billion",
	} {
		update := ingesttest.Text(t, oneCall+record)
		ingesttest.ExpectProblem(t, update, 2, cause)
		if update.Snapshot.Totals().Tokens() != 7 {
			t.Errorf("%s: %+v", record, update.Snapshot.Totals())
		}
	}
}

func TestManyRecordsOnOneLongLine(t *testing.T) {
	const record = `{"span_id": "s%d", "input_tokens": 2, "note": "%s"}`
	tooDeep := `{"x":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "},\n"
	for _, text := range []string{largeList(record, ""), largeList(record, ",\n"), tooDeep + largeList(record, ",\n")} {
		if totals := ingesttest.Text(t, text).Snapshot.Totals(); totals.Spans != largeSpans {
			t.Errorf("%.20q: %+v", text, totals)
		}
	}
}

func TestTerminalDecorationIsTakenOff(t *testing.T) {
	for _, name := range []string{"../sample-traces/planner-critic/agent.log", "testdata/seeds/flat-pairs", "testdata/seeds/flat-logs"} {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		want := describe(t, nil, sample{"log", data})
		for _, format := range []string{
			"agent-1  | %s\n", "\x1b[36magent-1  | \x1b[0m%s\r\n", "agent-1  | 2026-09-15T14:03:22.123456789Z %s\n", "\x1b[32m%s\x1b[0m\n",
		} {
			text := []byte("Attaching to agent-1\n")
			for line := range strings.Lines(string(data)) {
				text = fmt.Appendf(text, format, strings.TrimSuffix(line, "\n"))
			}
			expectSame(t, fmt.Sprintf("%s as %q", name, format), describe(t, seeded(1), sample{"log", text}), want)
		}
	}
	ingesttest.ExpectProblem(t, ingesttest.Text(t, "a | "+oneCall+"a | {\"span_id\": oops}\n"), 2, "broken JSON")
}

func TestFilesGivenByMistake(t *testing.T) {
	zipped := func(name string) string {
		var out bytes.Buffer
		archive := zip.NewWriter(&out)
		file, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		fmt.Fprint(file, "\nrun_id,input_tokens\nr,1\n")
		_ = archive.Close()
		return out.String()
	}
	gzipped := func(text string, times int) string {
		for range times {
			var out bytes.Buffer
			packer := gzip.NewWriter(&out)
			fmt.Fprint(packer, text)
			_ = packer.Close()
			text = out.String()
		}
		return text
	}
	var tarred bytes.Buffer
	_ = tar.NewWriter(&tarred).WriteHeader(&tar.Header{Name: "usage.csv"})
	for text, advice := range map[string]string{
		zipped("xl/workbook.xml"): "save it as CSV", zipped("usage.csv"): "unpack it",
		gzipped(tarred.String()+"\nrun_id,input_tokens\nr,1\n", 1): "unpack it", gzipped(oneCall, 4): "more than 3 times",
		"\xef\xbb\xbf": "it is empty", "\xff\xfe": "it is empty",
	} {
		if got := fmt.Sprint(ingesttest.Text(t, text).NoTraces); !strings.Contains(got, advice) {
			t.Errorf("%.12q: %s, want %q", text, got, advice)
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestAPanicInAPipeEndsTheReading(t *testing.T) {
	source := pipeline.Pipe("stdin", readerFunc(func([]byte) (int, error) { panic("oh") }))
	if update := follow(t, pipeline.Options{}, source); !strings.Contains(fmt.Sprint(update.Err), "internal error: oh") {
		t.Errorf("got %v", update.Err)
	}
}

func TestAnInterruptedInputIsNotCalledEmpty(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	source := pipeline.Pipe("stdin", readerFunc(func([]byte) (int, error) { cancel(); return 0, ctx.Err() }))
	if update := ingest.Load(ctx, pipeline.Options{}, source); update.NoTraces != nil {
		t.Errorf("got %v", update.NoTraces)
	}
}

var tokenCount = regexp.MustCompile(`(?i)(tokens?|count|input|output|read|write|total|reasoning|thoughts|cached|tool)\\?"(: ?|, ?"value": ?\{"intValue": ?"?)(\d+)`)

func TestNoFormatSumsABadCount(t *testing.T) {
	for _, s := range slices.DeleteFunc(allSamples(t), func(s sample) bool { return isProtobuf(s) || len(s.data) > 8<<10 }) {
		// These totals are only compared, and may be as large as a session.
		text := regexp.MustCompile(`("tokens":\{)"total":\d+,`).ReplaceAllString(string(s.data), "$1")
		want := ingesttest.Text(t, text)
		for _, match := range tokenCount.FindAllStringSubmatchIndex(text, -1) {
			for _, bad := range []string{"-5", "5000000000"} {
				got := ingesttest.Text(t, text[:match[6]]+bad+text[match[7]:])
				a, b := got.Snapshot.Totals(), want.Snapshot.Totals()
				if a.Tokens() > 1e8 || got.ProblemCount == want.ProblemCount && (a.Input != b.Input || a.Output != b.Output || a.CacheRead != b.CacheRead) {
					t.Errorf("%s: %s%s gives %+v, and the problems %v", s.name, text[max(match[0]-20, 0):match[6]], bad, a, got.Problems)
				}
			}
		}
	}
}

func TestUTF16IsFollowedFromAnyByte(t *testing.T) {
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{\r\n \"span_id\": \"a\",\r\n \"input_tokens\": 7\r\n}\r\n")
	source := pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error {
		stream := sink.Open(pipeline.Input{Name: "log"})
		for end := 2; end <= len(text); end++ {
			if _, err := stream.ReadFile(strings.NewReader(text[:end])); err != nil {
				return err
			}
		}
		return nil
	})
	if update := follow(t, pipeline.Options{}, source); update.Snapshot.Totals().Input != 7 || update.ProblemCount > 0 {
		t.Errorf("%+v, %v", update.Snapshot.Totals(), update.Problems)
	}
}
