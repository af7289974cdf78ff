package count

import "testing"

func TestAnnouncements(t *testing.T) {
	const reply = "| span anonymous model=m in=5 out=2"
	expectSettled(t, []treeCase{
		{"a request and its reply", "span anonymous model=m in=5" + reply, "repeat call"},
		{"twice", "span anonymous model=m in=5" + reply + "| span anonymous model=m in=5" + reply, "repeat call repeat call"},
		{"another input", "span anonymous model=m in=6" + reply, "call call"},
		{"another model", "span anonymous model=n in=5" + reply, "call call"},
		{"it has an output", "span anonymous model=m in=5 out=1" + reply, "call call"},
		{"it failed", "span anonymous model=m in=5 failed" + reply, "call call"},
		{"it finished", "span anonymous model=m in=5 finish=2" + reply, "call call"},
		{"it has an id", "span model=m in=5" + reply, "call call"},
		{"it is a wrapper", "span anonymous model=m in=5 | .chat model=m in=5" + reply, "wrapper call call"},
		{"no reply", "span anonymous model=m in=5 | span anonymous model=m in=5", "call call"},
		{"the reply comes first", reply[1:] + "| span anonymous model=m in=5", "call call"},
	})
}
