package ingesttest

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model"
)

// ExpectDoubt fails the case with this name unless the snapshot has just one doubt, with part
// in its text. If part is empty, it must have none.
func ExpectDoubt(tb testing.TB, name string, snapshot *model.Snapshot, part string) {
	tb.Helper()
	doubts := snapshot.Doubts()
	if part == "" && len(doubts) == 0 {
		return
	}
	if part == "" || len(doubts) != 1 || !strings.Contains(doubts[0].Text, part) {
		tb.Errorf("%s: the doubts are %v, want %q", name, doubts, part)
	}
}
