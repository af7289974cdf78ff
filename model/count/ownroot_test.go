package count

import (
	"fmt"
	"testing"
)

func TestEachRootIsATrace(t *testing.T) {
	zero := fmt.Sprint(int64(zeroID))
	expectResolved(t, []resolveCase{
		{"roots first", "1 | 2 parent=1 | 3 | 4 parent=3 | 5 parent=2", "app.log: 1 2 5; app.log (2): 3 4"},
		{"roots last", "2 parent=1 | 1 | 5 parent=4 | 6 parent=4 | 4 parent=3 | 7 parent=3 | 3", "app.log: 2 1; app.log (2): 5 6 4 7 3"},
		{"a late link", "1 | 2 | 3 parent=9 | 5 parent=4 | 4 parent=2", "app.log: 1 3; app.log (2): 2 5 4"},
		{"a sibling stays", "1 | 2 | 3 parent=9 | 4 parent=9", "app.log: 1 3 4; app.log (2): 2"},
		{"the parts of a span", "1 | 2 | 3 parent=2 | 3 in=5 | 2 in=5 | 3 parent=2 in=5", "app.log: 1; app.log (2): 2 3 3 2 3"},
		{"a root that names its parent later", "1 | 2 | 3 parent=2 | 2 parent=1", "app.log: 1 2 3 2"},
		{"a log goes with its span", "1 | 2 attachment | 0 attachment | 2", "app.log: 1 0; app.log (2): 2 2"},
		{"and is no root", "2 attachment | 1 | 2 parent=1", "app.log: 2 1 2"},
		{"a cycle", "1 parent=2 | 2 parent=1", "app.log: 1 2"},
		{"a copy of the file", "1 | 2 | @b.log | 1 | 2", "app.log: 1 1; app.log (2): 2 2"},
		{"parent 0 is none", "1 parent=" + zero + "| 2 parent=" + zero, "app.log: 1; app.log (2): 2"},
		{"unless a span has that id", "1 parent=" + zero + "| 2 parent=" + zero + "|" + zero, fmt.Sprint("app.log: 1 2 ", zeroID)},
	})
}
