package ingest_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/price"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// trickle gives a few bytes at a time. Each whole record so far then makes a block.
type trickle struct {
	data   []byte
	random *rand.Rand
}

func (r *trickle) Read(p []byte) (int, error) {
	if len(r.data) == 0 {
		return 0, io.EOF
	}
	n := len(r.data)
	if r.random != nil {
		n = 1 + r.random.IntN(min(n, 1<<r.random.IntN(12)))
	}
	n = copy(p, r.data[:n])
	r.data = r.data[n:]
	return n, nil
}

// follow returns the last update of a source that ends by itself.
func follow(t *testing.T, options pipeline.Options, source pipeline.Source) (last pipeline.Update) {
	options.Follow = true
	for update := range ingest.Start(t.Context(), options, source).Updates() {
		last = update
	}
	return last
}

// describe follows files, cut at random unless that is nil, and lists all that is known of each span.
func describe(t *testing.T, random *rand.Rand, files ...sample) []string {
	t.Helper()
	source := pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error {
		for _, file := range files {
			stream := sink.Open(pipeline.Input{Name: file.name})
			if _, err := stream.ReadPipe(&trickle{file.data, random}); err != nil {
				return err
			}
			stream.Close()
		}
		return nil
	})
	update := follow(t, pipeline.Options{Pricer: price.New()}, source)
	if update.Err != nil {
		t.Fatal(update.Err)
	}
	lines := []string{fmt.Sprintln("skipped", update.Skipped)}
	for trace := range update.Snapshot.Traces() {
		for s := range trace.Spans() {
			lines = append(lines, fmt.Sprintln(trace.ID(), s.ID(), s.ParentID(), s.Depth(), s.Name(), s.Kind(), s.Agent(), s.Start(), s.End(),
				s.IsCall(), s.Usage(), s.Cost(), s.Finish(), s.Failed(), s.Running()))
		}
	}
	slices.Sort(lines)
	return lines
}

func expectSame(t *testing.T, what string, got, want []string) {
	t.Helper()
	only := func(a, b []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) }), "")
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: gained\n%slost\n%s", what, only(got, want), only(want, got))
	}
}

func TestBlockBoundariesChangeNothing(t *testing.T) {
	for _, file := range allSamples(t) {
		want := describe(t, nil, file)
		if len(want) < 2 {
			t.Errorf("%s has no spans", file.name)
		}
		for seed := range uint64(8) {
			expectSame(t, fmt.Sprint(file.name, ", seed ", seed), describe(t, seeded(seed), file), want)
		}
	}
}

func TestFileOrderChangesNothing(t *testing.T) {
	// The seeds come from separate tests, and use the same ids for different things.
	files := slices.DeleteFunc(allSamples(t), func(s sample) bool {
		return isProtobuf(s) || !strings.Contains(s.name, ".") && !slices.Contains([]string{"claude-session", "codex-fork", "jaeger"}, s.name)
	})
	want := describe(t, nil, files...)
	files = append(files, files...)
	for seed := range uint64(8) {
		random := seeded(seed)
		random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
		expectSame(t, fmt.Sprint("seed ", seed), describe(t, random, files...), want)
	}
}
