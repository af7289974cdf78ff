package pipeline_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

// lines is the smallest syntax that has state. A line is a span's id, "#" and the
// trace of the lines after it, or "!" for a broken record.
type lines struct{ trace string }

var linesFormat = &reader.Format{Name: "lines"}

func (*lines) Cut(data []byte, _ int, flow reader.Flow) int {
	if flow == reader.Ended {
		return len(data)
	}
	return bytes.LastIndexByte(data, '\n') + 1
}

func (l *lines) Decode(b *reader.Batch, block []byte) reader.Syntax {
	b.Format = linesFormat
	for line := range bytes.Lines(block) {
		switch text := strings.TrimSpace(string(line)); text[0] {
		case '#':
			l = &lines{text[1:]}
		case '!':
			b.Skip("broken")
		default:
			s := b.Span()
			s.Trace, s.ID = b.TraceID(l.trace), b.SpanID(text)
			s.Detail("line", reader.Text(text))
			s.Done()
		}
		b.Offset += len(line)
	}
	return l
}

var options = pipeline.Options{
	Details:  true,
	Sniffers: []reader.Sniffer{func([]byte, reader.Flow) reader.Syntax { return &lines{"first"} }},
}

// numbered returns many blocks of lines, with some of them replaced.
func numbered(replaced map[int]string) (all []string) {
	for line := 1; line <= 12_000; line++ {
		text, ok := replaced[line]
		if !ok {
			text = fmt.Sprintf("line %095d", line)
		}
		all = append(all, text)
	}
	return all
}

func loadLines(t *testing.T, all []string) pipeline.Update {
	return pipeline.Load(t.Context(), options, pipeline.Pipe("in", strings.NewReader(strings.Join(all, "\n"))))
}

func idsOf(trace model.Trace) (ids []string) {
	for span := range trace.Spans() {
		ids = append(ids, span.ID())
	}
	return ids
}

func TestAHeaderHoldsForBlocksThatWereDecodedAhead(t *testing.T) {
	all := numbered(map[int]string{3000: "#second", 9000: "#third"})
	snapshot := loadLines(t, all).Snapshot
	if snapshot.Len() != 3 {
		t.Fatalf("%d traces, want 3", snapshot.Len())
	}
	for i, want := range [][]string{all[:2999], all[3000:8999], all[9000:]} {
		if got := idsOf(snapshot.Trace(i)); !slices.Equal(got, want) {
			t.Errorf("trace %s has %d spans, want its own %d in file order", snapshot.Trace(i).ID(), len(got), len(want))
		}
	}
}

func TestProblemsKeepTheirLinesAcrossBlocks(t *testing.T) {
	update := loadLines(t, numbered(map[int]string{1: "!", 5001: "!", 12_000: "!"}))
	const want = "[in:1: broken in:5001: broken in:12000: broken]"
	if got := fmt.Sprint(update.Problems); got != want || update.Skipped != 3 || update.Snapshot.Totals().Spans != 11_997 {
		t.Errorf("problems %s, %d skipped, %d spans", got, update.Skipped, update.Snapshot.Totals().Spans)
	}
}

func TestDetailsAreNotReadFromAFileThatHasChanged(t *testing.T) {
	all, path := numbered(nil), filepath.Join(t.TempDir(), "in")
	text := strings.Join(all, "\n")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(text)
	update := pipeline.Load(t.Context(), options, pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error {
		stream := sink.Open(pipeline.Input{Name: path, Path: path, Size: int64(len(text))})
		defer stream.Close()
		_, err := stream.ReadFile(strings.NewReader(text))
		return err
	}))
	write(strings.Replace(text, all[0], strings.ToUpper(all[0]), 1))

	trace := update.Snapshot.Trace(0)
	if _, err := trace.Span(1).Detail(); !errors.Is(err, record.ErrSourceChanged) {
		t.Errorf("a span beside the change gave %v", err)
	}
	detail, err := trace.Span(len(all) - 1).Detail()
	if got, _ := modeltest.Attribute(detail, "line"); err != nil || got != all[len(all)-1] {
		t.Errorf("a span far from the change gave %q, %v", got, err)
	}
}

func TestFollowingTellsHistoryFromNews(t *testing.T) {
	following := options
	following.Follow = true
	session := pipeline.Start(t.Context(), following, pipeline.SourceFunc(func(_ context.Context, sink *pipeline.Sink) error {
		stream := sink.Open(pipeline.Input{Name: "in"})
		defer stream.Close()
		_, early := stream.ReadFile(strings.NewReader("old\nha"))
		sink.CaughtUp()
		sink.AwaitLoaded()
		_, late := stream.ReadFile(strings.NewReader("lf\nnew\n"))
		return errors.Join(early, late)
	}))
	var histories [][]string
	var last pipeline.Update
	for last = range session.Updates() {
		if last.History != nil {
			histories = append(histories, idsOf(last.History.Trace(0)))
		}
	}
	if got := fmt.Sprint(histories, idsOf(last.Snapshot.Trace(0))); got != "[[old]] [old half new]" || !last.Done {
		t.Errorf("histories and spans are %s; done: %v", got, last.Done)
	}
}

func TestAFailedSourceEndsTheReadingAndLosesNothing(t *testing.T) {
	failing := pipeline.SourceFunc(func(context.Context, *pipeline.Sink) error { return io.ErrNoProgress })
	update := pipeline.Load(t.Context(), options,
		pipeline.Pipe("before", strings.NewReader("kept\n")), failing, pipeline.Pipe("after", strings.NewReader("unread\n")))
	if got := fmt.Sprint(idsOf(update.Snapshot.Trace(0))); got != "[kept]" || !errors.Is(update.Err, io.ErrNoProgress) {
		t.Errorf("read %s, with the error %v", got, update.Err)
	}
}
