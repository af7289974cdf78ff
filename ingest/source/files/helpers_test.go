package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/files"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const header = "ts,run_id,agent,model,input_tokens,output_tokens\n"

// rows writes a row for each count of input tokens.
func rows(inputs ...int) (text string) {
	for _, input := range inputs {
		text += fmt.Sprintf("2026-10-05T14:00:00,r1,planner,gpt-4o,%d,1234\n", input)
	}
	return text
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func write(tb testing.TB, path, text string) {
	tb.Helper()
	must(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	must(tb, os.WriteFile(path, []byte(text), 0o600))
}

func add(tb testing.TB, path, text string) {
	tb.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	must(tb, err)
	_, err = file.WriteString(text)
	must(tb, err)
	must(tb, file.Close())
}

// following is a session under test.
type following struct {
	*ingesttest.Following
	tb    testing.TB
	look  chan string // nil if the source looks by itself
	looks int
}

func follow(tb testing.TB, sources ...pipeline.Source) *following {
	tb.Helper()
	f := &following{Following: ingesttest.Follow(tb, sources...), tb: tb}
	f.until("the first reading", func() bool { return f.Last.Loaded })
	return f
}

func followManually(tb testing.TB, noHandles bool, paths ...string) *following {
	tb.Helper()
	look := make(chan string)
	f := follow(tb, files.Manual{Paths: paths, NoHandles: noHandles, Look: look})
	f.look = look
	return f
}

func source(tb testing.TB, path string) pipeline.Source {
	tb.Helper()
	opened, err := ingest.Open(path, ingest.Environment{})
	must(tb, err)
	return opened
}

func (f *following) until(what string, done func() bool) {
	f.tb.Helper()
	f.Await(what, func(pipeline.Update) bool { return done() })
}

// catchUp has a manual source look once, and waits for what it found.
func (f *following) catchUp() {
	f.tb.Helper()
	f.looks++
	status := fmt.Sprint("look ", f.looks)
	f.look <- status
	f.until(status, func() bool { return slices.Contains(f.Last.Status, status) })
}

// expect checks that there is a whole call for each count of input tokens, and no other.
func (f *following) expect(inputs ...int) {
	f.tb.Helper()
	if f.look != nil {
		f.catchUp()
	} else {
		f.until(fmt.Sprint(inputs), func() bool { return len(inputsOf(f.Last)) >= len(inputs) })
	}
	expect(f.tb, f.Last, inputs...)
}

func expect(tb testing.TB, update pipeline.Update, inputs ...int) {
	tb.Helper()
	if got := inputsOf(update); !slices.Equal(got, inputs) || update.Snapshot.Totals().Output != int64(1234*len(inputs)) {
		tb.Fatalf("calls have inputs %v and %d output in all, want %v; problems: %v", got, update.Snapshot.Totals().Output, inputs, update.Problems)
	}
	if update.Skipped > 0 {
		tb.Fatalf("records were skipped: %v", update.Problems)
	}
}

func inputsOf(update pipeline.Update) (inputs []int) {
	if update.Snapshot == nil {
		return nil
	}
	for trace := range update.Snapshot.Traces() {
		for span := range trace.Spans() {
			if span.IsCall() {
				inputs = append(inputs, int(span.Usage().Input))
			}
		}
	}
	slices.Sort(inputs)
	return inputs
}

func (f *following) says(text string) bool {
	return strings.Contains(strings.Join(f.Last.Status, "\n"), text)
}
