package count

import "testing"

func TestOuterCalls(t *testing.T) {
	expectSettled(t, []treeCase{
		{"tokens over none", "chat in=5 | .chat", "call repeat"},
		{"the inner finish reason stands", "chat in=5 finish=2 | .chat finish=5", "outer inner"},
		{"earlier attempts count", "chat in=5 | .chat failed | .chat", "call call repeat"},
		{"whichever failed", "chat in=5 | .chat | .chat failed", "call call repeat"},
		{"the outer learns the model", "chat in=5 | .chat model=m", "call:5>0 repeat"},
		{"a call over a tool's call", "chat in=5 | .tool | ..chat", "call step call"},
		{"a tool's call comes last", "chat in=5 | .chat | .tool | ..chat", "call repeat step call"},
		{"an agent over a tool's call", "agent in=5 | .tool | ..chat", "call step repeat"},
		{"the inner is counted elsewhere", "chat in=5 | .chat repeat", "call repeat"},
		{"the outer is", "chat in=5 repeat | .chat", "repeat call"},
		{"the two are one call to a wrapper", "span finish=5 | .chat in=5 | ..chat", "wrapper call:5>0 repeat"},
	})
}
