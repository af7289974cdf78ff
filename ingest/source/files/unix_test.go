//go:build unix

package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

// unnamed has no trace id, so that reading it under two names would make two traces.
const unnamed = `{"span_id": "s", "input_tokens": 1, "output_tokens": 1234}` + "\n"

func TestAFileWithManyNamesIsReadOnce(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "logs", "spans.jsonl")
	write(t, path, unnamed)
	must(t, os.Link(path, filepath.Join(dir, "hard")))
	must(t, os.Symlink(path, filepath.Join(dir, "soft")))
	must(t, os.Symlink("logs", filepath.Join(dir, "also")))
	expect(t, ingesttest.Paths(t, path, dir, path, filepath.Join(dir, "also")), 1)

	f := followManually(t, false, dir, path)
	add(t, path, strings.NewReplacer(`"s"`, `"t"`, " 1,", " 2,").Replace(unnamed))
	f.expect(1, 2)
}

func TestLoopsAndOddFilesHarmNothing(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "sub", "a.csv"), header+rows(1))
	must(t, os.Symlink("..", filepath.Join(dir, "sub", "up")))
	must(t, os.Symlink("self", filepath.Join(dir, "self")))
	must(t, os.Symlink("nowhere", filepath.Join(dir, "dangling")))
	must(t, syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600))
	problems := 2
	if os.Getuid() != 0 {
		must(t, os.WriteFile(filepath.Join(dir, "secret"), []byte(header+rows(90)), 0))
		problems++
	}
	f := followManually(t, false, dir)
	f.expect(1)
	f.expect(1)
	if f.Last.ProblemCount != problems {
		t.Errorf("want %d problems, once each: %v", problems, f.Last.Problems)
	}
}

func TestALinkIsFollowedWhereverItLeads(t *testing.T) {
	for _, name := range []string{"", "usage.csv"} {
		dir := t.TempDir()
		latest := filepath.Join(dir, "latest")
		write(t, filepath.Join(dir, "run1", "usage.csv"), header+rows(1))
		must(t, os.Symlink(filepath.Join("run1", name), latest))
		f := follow(t, source(t, latest))
		add(t, filepath.Join(dir, "run1", "usage.csv"), rows(2))
		f.expect(1, 2)

		write(t, filepath.Join(dir, "run2", "usage.csv"), header+rows(3))
		must(t, os.Remove(latest))
		must(t, os.Symlink(filepath.Join("run2", name), latest))
		f.expect(1, 2, 3)
		add(t, filepath.Join(dir, "run2", "usage.csv"), rows(4))
		f.expect(1, 2, 3, 4)
	}
}

func TestANamedPipeIsReadUntilItEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	f := follow(t, source(t, path))
	pipe, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	_, err = pipe.WriteString(header + rows(1))
	must(t, err)
	f.expect(1)
	must(t, pipe.Close())
	f.until("the end", func() bool { return f.Last.Done })
}
