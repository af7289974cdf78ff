package count

import "testing"

func TestSpansJoinARootThatNamesItsTrace(t *testing.T) {
	expectResolved(t, []resolveCase{
		{"the root comes first", "1 trace=t | 2 parent=1", "t: 1 2"},
		{"a span follows its parent", "1 trace=t | 2 parent=1 | 3 trace=u | 4 parent=2", "t: 1 2 4; u: 3"},
		{"also if that is an earlier root", "1 trace=t | 2 parent=1 | 3 trace=u | 4 trace=v | 5 parent=3", "t: 1 2; u: 3 5; v: 4"},
		{"an unknown parent is under the latest root", "1 trace=t | 2 trace=u | 3 parent=9", "t: 1; u: 2 3"},
		{"a root with no trace keeps its children", "1 trace=t | 2 | 3 parent=2 | 4 parent=1", "t: 1 4; app.log: 2 3"},
		{"a span with a parent is no root", "1 trace=t parent=9 | 2 parent=1", "t: 1; app.log: 2"},
		{"nor is one with no id", "1 trace=t anonymous | 2 parent=1", "t: 1; app.log: 2"},
		{"a root that comes last ends the request", "2 parent=1 | 1 trace=t | 3 parent=4", "app.log: 2 1; app.log (2): 3"},
		{"no span waits for a parent that came before", "1 | 2 parent=1 | 1 trace=t", "app.log: 1 2; t: 1"},
		{"or has come since", "2 parent=1 | 1 | 1 trace=t", "app.log: 2 1; t: 1"},
		{"or for no parent", "1 | 0 trace=t", "app.log: 1; t: 0"},
	})
}
