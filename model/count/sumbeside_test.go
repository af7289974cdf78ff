package count

import "testing"

func TestSumsBesideTheirCalls(t *testing.T) {
	const five, seven = "span model=m in=5 out=1 |", "span model=m in=7 out=2 |"
	expectSettled(t, []treeCase{
		{"after them", five + seven + "span in=12 out=3", "call call wrapper"},
		{"before them", "span in=12 out=3 |" + five + seven + "span", "wrapper call call step"},
		{"under one parent", "span | .chat in=5 | .span in=5", "step call wrapper"},
		{"of calls further down", "tool | .chat in=5 model=m | .chat in=7 model=n | span in=12", "step call call wrapper"},
		{"only a total", five + seven + "span in=15", "call call wrapper"},
		{"of each stretch", five + "span in=5 out=1 |" + seven + five + "span in=12 out=3", "call wrapper call call wrapper"},
		{"a total of a stretch", five + seven + "span in=9", "call call wrapper"},
		{"a stretch without its cache", five + "chat in=7 read=4 out=2 | span in=3 out=2", "call call wrapper"},
		{"cumulative", five + "span in=5 out=1 |" + seven + "span in=12 out=3", "call wrapper call wrapper"},
		{"without the embeddings", five + "embedding in=2 |" + seven + "span in=12 out=3", "call call call wrapper"},
		{"with them", five + "embedding in=2 | span in=7 out=1", "call call wrapper"},
		{"it fills in its only call", five + "span in=5 out=1 finish=5", "call:5>1 wrapper"},
		{"also that of a stretch", five + seven + "span in=7 out=2 finish=5", "call call:7>2 wrapper"},
		{"a wrapper above does not see it", "chat in=5 | .chat in=5 | .span in=5", "wrapper call wrapper"},
		{"in a copy", five + "span in=5 out=1 repeat", "call wrapper"},
		{"lines like it are calls", five + "span anonymous in=5 | span anonymous in=2 | span anonymous in=3", "call wrapper? call call"},
		{"only as many as are sums", five + "span anonymous in=5 | span anonymous in=2", "call wrapper call"},
		{"they have another name", five + "span anonymous in=5 name=done | span anonymous in=2 | span anonymous in=3", "call wrapper call call"},
		{"it has an id", five + "span in=5 | span in=2 | span in=3", "call wrapper call call"},
		{"a model makes a call", five + seven + "span in=12 out=3 model=m", "call call call"},
		{"other counts make one", five + seven + "span in=6 out=2", "call call call"},
		{"where no call has a model", "span in=5 | span in=5", "call call"},
		{"unless it has another kind", "span in=5 | agent in=5", "call wrapper"},
		{"a span with no counts is none", "chat in=5 | span | .chat", "call step call"},
		{"nor is the parent of a call", "chat in=5 | agent | .chat in=5", "call step call"},
		{"calls at one time are in order", "agent in=12 start=10000000000 end=20000000000 | chat in=5 start=10000000000 | chat in=7 start=10000000000 | chat in=3 start=90000000000", "wrapper call call call"},
		{"nor the call below a repeat", "agent in=9 out=1 repeat | .embedding in=5 | chat in=5", "repeat call call"},
		{"nor a call with calls below", "chat in=5 out=1 | agent in=5 out=1 | .embedding in=2", "call call call"},
	})
}

func TestSumsByTime(t *testing.T) {
	const calls = "chat in=5 start=11 end=12 | chat in=7 start=13 end=14 |"
	expectSettled(t, []treeCase{
		{"each agent has its own", "agent in=12 start=11 end=15 |" + calls + "agent in=9 start=15 end=19 | chat in=9 start=15 end=17", "wrapper call call wrapper call"},
		{"only its last call", "agent in=7 start=10 end=15 |" + calls + "span", "wrapper call call step"},
		{"not calls of another time", calls + "agent in=12 start=20 end=25", "call call call"},
		{"unless it took no time", calls + "agent in=12 start=20 end=20", "call call wrapper"},
		{"or has no kind", calls + "span in=12 start=20 end=25", "call call wrapper"},
		{"or they have no times", "chat in=5 | agent in=5 start=20 end=25", "call wrapper"},
		{"a line with the run's duration", "chat in=1 end=5 | span in=12 start=10 end=14 | chat in=5 end=12 | chat in=7 end=14", "call wrapper call call"},
		{
			"agents at work together",
			"agent agent=a in=5 start=10 end=15 | agent agent=b in=7 start=10 end=15 | chat agent=a in=5 end=12 | chat agent=b in=7 end=12",
			"wrapper wrapper call call",
		},
	})
}

func TestASumThatHasMoreThanItsCalls(t *testing.T) {
	expectSettled(t, []treeCase{
		{"a call with no usage has the rest", "agent in=12 start=10 end=15 | chat in=5 end=11 | chat end=12", "wrapper call call:7>0"},
		{"an agent with other counts", "agent in=3 start=10 end=15 | chat in=5 end=11", "call? call"},
		{"in a copy", "agent in=3 start=10 end=15 repeat | chat in=5 end=11", "repeat call"},
		{"the end of a log", "chat in=5 | chat | span in=12 anonymous", "call call call?"},
		{"with less", "chat in=5 | span in=3 anonymous", "call call"},
		{"with an id", "chat in=5 | span in=12", "call call"},
		{"in the middle of a log", "chat in=5 | span in=12 anonymous | chat", "call call call"},
		{"before another such line", "chat in=5 | span in=12 anonymous | span in=3", "call call call"},
	})
}
