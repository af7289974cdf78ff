// Package ingesttest loads text and files through the whole of ingest, for tests.
package ingesttest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/record"
)

// Text loads each text as a file of its own, with list prices and details.
func Text(tb testing.TB, texts ...string) pipeline.Update {
	tb.Helper()
	return Searching(tb, nil, texts...)
}

// Searching is Text for a load that makes a search.
func Searching(tb testing.TB, search *record.Search, texts ...string) pipeline.Update {
	tb.Helper()
	var sources []pipeline.Source
	for i, text := range texts {
		sources = append(sources, pipeline.Pipe(fmt.Sprintf("input%d", i+1), strings.NewReader(text)))
	}
	return load(tb, search, sources)
}

// Paths loads files and folders, with list prices and details.
func Paths(tb testing.TB, paths ...string) pipeline.Update {
	tb.Helper()
	var sources []pipeline.Source
	for _, path := range paths {
		source, err := ingest.Open(path, ingest.Environment{})
		if err != nil {
			tb.Fatal(err)
		}
		sources = append(sources, source)
	}
	return load(tb, nil, sources)
}

func load(tb testing.TB, search *record.Search, sources []pipeline.Source) pipeline.Update {
	tb.Helper()
	update := ingest.Load(tb.Context(), pipeline.Options{Pricer: price.New(), Details: true, Search: search}, sources...)
	if update.Err != nil {
		tb.Fatal(update.Err)
	}
	return update
}

// Outline draws a snapshot a span a line, indented by depth, with what a reader must
// get right:
//
//	lookup_order [tool] 1s failed:timeout
//	chat gpt-4o [chat] 820ms 1200>150 length
func Outline(snapshot *model.Snapshot) string {
	var out strings.Builder
	for _, trace := range snapshot.ByTime() {
		for span := range trace.Spans() {
			fmt.Fprintf(&out, "%s%s [%s]", strings.Repeat("  ", span.Depth()), span.Name(), span.Kind())
			add := func(shown bool, format string, args ...any) {
				if shown {
					fmt.Fprintf(&out, " "+format, args...)
				}
			}
			add(span.Title() != "", "%q", span.Title())
			add(span.Duration() > 0, "%v", span.Duration())
			add(span.IsCall(), "%d>%d", span.Usage().Input, span.Usage().Output)
			add(span.Finish() != record.FinishNone, "%v", span.Finish())
			add(span.Failed(), "%s", strings.TrimSuffix("failed:"+span.ErrorType(), ":"))
			add(span.Running(), "running")
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// Expect fails the test unless a snapshot has this Outline. A first empty line is ignored.
func Expect(tb testing.TB, snapshot *model.Snapshot, outline string) {
	tb.Helper()
	want := strings.TrimPrefix(outline, "\n")
	if got := Outline(snapshot); got != want {
		tb.Errorf("got:\n%swant:\n%s", got, want)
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
