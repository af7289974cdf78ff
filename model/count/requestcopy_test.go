package count

import (
	"testing"

	"github.com/tracewalk/tracewalk/model/record"
)

func TestCopiesOfAFileFindItsTraces(t *testing.T) {
	expectRequests(t, []resolveCase{
		{"a shorter copy", "1 | 2 | 3 | @b.log | 1 | 2", "app.log: 1 2 3 1 2"},
		{"a longer copy", "1 | 2 | @b.log | 1 | 2 | 3", "app.log: 1 2 1 2 3"},
		{"a copy of two requests", "1 in=5 | 1 in=7 | @b.log | 1 in=5 | 1 in=7", "app.log: 1 1; app.log (2): 1 1"},
		{"a file that only begins alike", "1 | 2 | @b.log | 1 | 3", "app.log: 1 2 1; b.log: 1 3"},
		{"lines that a file added stay where they are", "1 | @b | 1 | 2 | @c | 1 | 2 | 3 | @b | 4", "app.log: 1 1 2 1 2 3; b: 4"},
		{"the same name in another folder", "1 | @old/app.log | 2", "app.log: 1; app.log (2): 2"},
		{
			"the end of a request is part of the history",
			"2 parent=1 | 1 trace=t | 3 | @b.log | 2 parent=1 | 1 parent=0 | 3",
			"app.log: 2 1 2 1 3; app.log (2): 3",
		},
		{"a rotated file goes on", "1 | @app.log#2 | 2 parent=1", "app.log: 1 2"},
		{"with late lines in the old one", "1 | @app.log#2 | 2 | @app.log | 3", "app.log: 1 2 3"},
		{"unless it is written again", "1 in=5 | 1 in=7 | @app.log#2 | 1 in=5 | 1 in=7", "app.log: 1 1; app.log (2): 1 1"},
	})
}

func TestFilesWithOwnTraces(t *testing.T) {
	_, all := resolveFiles(t, "1 in=5 | 1 in=7 | @copy | 1 in=5 | @other | 2 | @traced | 3 trace=t")
	if got := all.FilesWithOwnTraces(); got != 2 {
		t.Errorf("%d files, want 2", got)
	}
}

func TestLineContentIsWhatARedactedCopyHas(t *testing.T) {
	symbols := record.NewSymbols()
	lines := map[record.Key]string{}
	for _, line := range []string{
		"1", "2", "1 parent=2", "1 start=2", "1 end=2", "1 in=2", "1 out=2", "1 read=2", "1 write=2", "1 hour=2",
		"1 reasoning=2", "1 name=x", "1 model=x", "1 agent=x", "1 finish=2", "1 failed",
	} {
		content := lineContent(new(parseRecord(t, symbols, line)))
		if other, found := lines[content]; found {
			t.Errorf("%q is taken for %q", line, other)
		}
		lines[content] = line
	}
	if got := lines[lineContent(new(parseRecord(t, symbols, "1 title=private user=u")))]; got != "1" {
		t.Errorf("a line with private text is taken for %q", got)
	}
}
