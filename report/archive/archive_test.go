package archive_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/report/archive"
)

// The logs are a session of Claude Code and one of Codex, each with a sub-agent in a file of its
// own. Codex gives its calls no response ids. All their content has the word "zebra".
const logs = "testdata/logs"

// stored is the archive of those logs, as the first version to have one wrote it. Never write it again.
const stored = "testdata/stored"

func load(t *testing.T, paths ...string) *model.Snapshot {
	t.Helper()
	update := ingesttest.Paths(t, paths...)
	if len(update.Problems) > 0 {
		t.Errorf("problems in %v: %v", paths, update.Problems)
	}
	return update.Snapshot
}

func add(t *testing.T, folder string, snapshot *model.Snapshot) archive.Added {
	t.Helper()
	added, err := archive.Add(t.Context(), folder, snapshot)
	if err != nil {
		t.Error(err)
	}
	return added
}

func filesIn(folder string) []string {
	paths, _ := filepath.Glob(filepath.Join(folder, "*"))
	return paths
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func unpack(t *testing.T, path string) string {
	unpacked, err := gzip.NewReader(strings.NewReader(read(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// figures has all that an archive must keep of each span, in its place in the tree.
func figures(snapshot *model.Snapshot) string {
	var out strings.Builder
	for _, trace := range snapshot.ByTime() {
		for s := range trace.Spans() {
			fmt.Fprintln(&out, s.Depth(), s.ID(), s.Kind(), s.Service(), s.Session(), s.Project(), s.Agent(), s.Model(),
				s.Start(), s.End(), s.Usage(), s.Cost(), s.ContextWindow(), s.ErrorType(), s.Finish(), s.Running())
		}
	}
	fmt.Fprintln(&out, snapshot.Doubts())
	return out.String()
}

func expectFiguresOfLogs(t *testing.T, paths ...string) {
	t.Helper()
	if got, want := figures(load(t, paths...)), figures(load(t, logs)); got != want {
		t.Errorf("%v gave:\n%swant:\n%s", paths, got, want)
	}
}

func TestNothingIsLostOrDoubledWhicheverLogsAreLeft(t *testing.T) {
	fresh := t.TempDir()
	add(t, fresh, load(t, logs))
	all := filesIn(logs)
	for _, folder := range []string{stored, fresh} {
		for subset := range 1 << len(all) {
			paths := []string{folder}
			for i, path := range all {
				if subset&(1<<i) != 0 {
					paths = append(paths, path)
				}
			}
			expectFiguresOfLogs(t, paths...)
			slices.Reverse(paths)
			expectFiguresOfLogs(t, paths...)
		}
	}
}

func TestTheStoredFormatOpensWhole(t *testing.T) {
	totals := load(t, stored).Totals()
	got := fmt.Sprint(totals.Traces, totals.Spans, totals.Calls, totals.Input, totals.Output, totals.CacheRead, totals.Errors)
	if want := "3 18 9 8710 330 6300 1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLogsThatGrowAreCountedOnce(t *testing.T) {
	folder := t.TempDir()
	for _, path := range filesIn(logs) {
		var written string
		for line := range strings.Lines(read(t, path)) {
			written += line
			add(t, folder, ingesttest.Text(t, written).Snapshot)
		}
	}
	add(t, folder, load(t, logs))
	expectFiguresOfLogs(t, folder)
	expectFiguresOfLogs(t, folder, logs)
}

func TestOnlyWhatIsNewIsAdded(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS(stored)); err != nil {
		t.Fatal(err)
	}
	add(t, folder, load(t, logs)) // this version may spell the same spans another way
	before := filesIn(folder)
	if added := add(t, folder, load(t, logs)); added != (archive.Added{}) || !slices.Equal(filesIn(folder), before) {
		t.Errorf("a second run added %+v", added)
	}
	if added := add(t, t.TempDir(), load(t, logs)); added != (archive.Added{Sessions: 2, Turns: 3}) {
		t.Errorf("a first run added %+v", added)
	}
}

func TestADamagedFileIsWrittenAgain(t *testing.T) {
	folder := t.TempDir()
	add(t, folder, load(t, logs))
	if err := os.Truncate(filesIn(folder)[0], 100); err != nil {
		t.Fatal(err)
	}
	if added := add(t, folder, load(t, logs)); added.Sessions != 1 {
		t.Errorf("added %+v", added)
	}
	expectFiguresOfLogs(t, folder)
}

func TestRunsAtOnce(t *testing.T) {
	folder := t.TempDir()
	var runs sync.WaitGroup
	for _, path := range append(filesIn(logs), logs, logs, logs) {
		snapshot := load(t, path)
		runs.Go(func() { add(t, folder, snapshot) })
	}
	runs.Wait()
	expectFiguresOfLogs(t, folder)
}

func TestWhatAKilledRunLeftIsClearedAway(t *testing.T) {
	folder := t.TempDir()
	abandoned := filepath.Join(folder, ".writing-1")
	inUse := filepath.Join(folder, ".writing-2")
	for path, age := range map[string]time.Duration{abandoned: 2 * time.Hour, inUse: 0} {
		if err := os.WriteFile(path, []byte(`{"resourceSpans":[{"reso`), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	add(t, folder, load(t, logs))
	if left := filesIn(folder); slices.Contains(left, abandoned) || !slices.Contains(left, inUse) {
		t.Errorf("left %v", left)
	}
	expectFiguresOfLogs(t, folder)
}

func TestFilesHaveNoContentAndAreDatedAsTheirTurns(t *testing.T) {
	folder := t.TempDir()
	add(t, folder, load(t, logs))
	for _, path := range filesIn(folder) {
		if text := unpack(t, path); strings.Contains(text, "zebra") || strings.Contains(text, "example.com") {
			t.Errorf("%s has content:\n%s", path, text)
		}
		turns := load(t, path).ByTime()
		if info, err := os.Stat(path); err != nil || info.ModTime().UnixNano() != turns[len(turns)-1].End() {
			t.Errorf("%s is not dated as its last turn: %v", path, err)
		}
	}
}
