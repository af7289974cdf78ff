package ingesttest

import (
	"context"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
)

// Live loads JSON lines one at a time, as when their file is followed, and fails the
// test unless that gives the tree that loading them at once does.
func Live(tb testing.TB, text string) *model.Snapshot {
	tb.Helper()
	live := load(tb, []pipeline.Source{pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error {
		stream := sink.Open(pipeline.Input{Name: "input1", Syntax: ingest.Text})
		for line := range strings.Lines(text) {
			stream.Push([]byte(line))
		}
		stream.Close()
		return nil
	})})
	if live.ProblemCount > 0 {
		tb.Errorf("problems: %v", live.Problems)
	}
	Expect(tb, live.Snapshot, Outline(Text(tb, text).Snapshot))
	return live.Snapshot
}

// ExpectContent fails the test unless what a span has under a key holds each text.
func ExpectContent(tb testing.TB, span model.Span, key string, texts ...string) {
	tb.Helper()
	detail, err := span.Detail()
	var values []string
	for _, a := range detail.Attributes {
		if a.Key == key {
			values = append(values, a.Value)
		}
	}
	for _, text := range texts {
		if err != nil || !strings.Contains(strings.Join(values, "\n"), text) {
			tb.Errorf("%s of %s lacks %q: %q, %v", key, span.Name(), text, values, err)
		}
	}
}

// Throughput measures loading some 64 MB: the text that unit gives for 0, 1, 2 and so on.
func Throughput(b *testing.B, unit func(i int) string) {
	b.Helper()
	var text strings.Builder
	for i := 0; text.Len() < 64<<20; i++ {
		text.WriteString(unit(i))
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		update := ingest.Load(b.Context(), pipeline.Options{}, pipeline.Pipe("input", strings.NewReader(text.String())))
		if update.Snapshot.Totals().Calls < 100 || update.Skipped > 0 {
			b.Fatalf("read %+v, with problems %v", update.Snapshot.Totals(), update.Problems)
		}
	}
}
