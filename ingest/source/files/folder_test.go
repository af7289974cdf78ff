package files_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest"
	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/source/files"
)

func TestWhatAFolderLeavesOut(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.csv": header + rows(1), "deep/er/b": header + rows(2), ".hidden.csv": header + rows(3),
		".git/c.csv": header + rows(90), "node_modules/x/d.csv": header + rows(91),
		"a.csv.tmp": header + rows(92), "a.csv.tmp.4711": header + rows(93), "tmpk3j_9x0q": header + rows(94),
		"README.md": "# Notes\n", "logo.png": "\x89PNG\x00\x00\x00\x00", "empty": "", "package.json": `{"name": "x"}`,
	} {
		write(t, filepath.Join(dir, name), text)
	}
	update := ingesttest.Paths(t, dir)
	expect(t, update, 1, 2, 3)
	if update.ProblemCount > 0 {
		t.Errorf("problems: %v", update.Problems)
	}
	expect(t, ingesttest.Paths(t, filepath.Join(dir, ".git"), filepath.Join(dir, "a.csv.tmp")), 90, 92)
}

func TestFoldersAreReadInOrderWithProgress(t *testing.T) {
	dir := t.TempDir()
	var want []string
	size := 0
	for i := range 200 {
		id := fmt.Sprintf("%d-%03d", i/50, i)
		line := fmt.Sprintf(`{"trace_id": %q, "span_id": "s", "name": "step"}`+"\n", id)
		write(t, filepath.Join(dir, id[:1], id), line)
		want, size = append(want, id), size+len(line)
	}
	update := ingesttest.Paths(t, dir)
	var got []string
	for trace := range update.Snapshot.Traces() {
		got = append(got, trace.ID())
	}
	if !slices.Equal(got, want) || update.Size != int64(size) || update.Read != update.Size {
		t.Errorf("read %d of %d bytes, want %d, in the order %v", update.Read, update.Size, size, got)
	}
}

func TestALargeUnrelatedFileIsGivenUp(t *testing.T) {
	dir := t.TempDir()
	log := filepath.Join(dir, "server.log")
	write(t, filepath.Join(dir, "a.csv"), header+rows(1))
	write(t, log, strings.Repeat("GET /index.html 200\n", 500_000)+`{"input_tokens": 2, "output_tokens": 1234}`)
	update := ingesttest.Paths(t, dir)
	expect(t, update, 1)
	if len(update.Problems) != 1 || !strings.Contains(update.Problems[0].String(), "server.log: no traces in its first 8 MiB") {
		t.Errorf("problems: %v", update.Problems)
	}
	expect(t, ingesttest.Paths(t, dir, log), 1, 2)
}

func TestAMissingInputEndsALoad(t *testing.T) {
	update := ingest.Load(t.Context(), pipeline.Options{}, source(t, filepath.Join(t.TempDir(), "gone.csv")))
	if update.Err == nil || !strings.Contains(update.Err.Error(), "gone.csv: no such file or folder") {
		t.Errorf("error is %v", update.Err)
	}
}

func TestOwnOutputIsNotReadBack(t *testing.T) {
	dir := t.TempDir()
	own, other := filepath.Join(dir, "a-recording"), filepath.Join(dir, "usage.csv")
	write(t, own, header+rows(1))
	f := follow(t, source(t, dir), files.IgnoreWrites(own))
	add(t, own, rows(90))
	write(t, other, header+rows(2))
	f.expect(1, 2)
	add(t, other, rows(3))
	f.expect(1, 2, 3)
}
