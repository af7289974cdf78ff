package count

import (
	"fmt"
	"strings"
	"testing"
)

func TestWrappers(t *testing.T) {
	expectSettled(t, []treeCase{
		{"tokens over tokens", "chat in=5 | .chat in=5", "wrapper call"},
		{"with spans between", "chat in=5 | .span | ..chat | ...chat in=5", "wrapper step wrapper call"},
		{"a sum", "chat in=12 | .chat in=5 | .chat in=7", "wrapper call call"},
		{"the last call's counts", "chat in=7 model=a | .chat in=5 model=b | .chat in=7 model=b", "wrapper call call"},
		{"no tokens over another model", "chat model=a | .chat in=5 model=b", "wrapper call"},
		{"no tokens over none", "chat | .chat", "wrapper call"},
		{"a finish reason over tokens", "span finish=2 | .chat in=5 finish=3", "wrapper call"},
		{"a finish reason over no call", "span finish=2 | .span", "step step"},
		{"nothing to repeat", "span | .chat in=5", "step call"},
		{"over a call that is counted elsewhere", "agent in=5 | .chat in=5 repeat", "wrapper repeat"},
		{"a cumulative sum", "agent in=15 model=m | .chat in=5 model=m", "wrapper call"},
		{"not the calls of the next subtree", "chat in=5 | span | .chat in=5", "call step call"},
	})
}

func TestCallsInsideTools(t *testing.T) {
	expectSettled(t, []treeCase{
		{"under a call", "chat in=5 | .tool | ..chat in=5", "call step call"},
		{"deeper in the tool", "chat in=5 | .tool | ..span | ...chat in=5", "call step step call"},
		{"with no tokens", "chat | .tool | ..chat", "call step call"},
		{"under a model of no kind", "span in=5 model=m | .tool | ..chat in=5", "call step call"},
		{"under other counts of no kind", "span in=9 | .tool | ..chat in=5", "call step call"},
		{"under their sum", "span in=5 | .tool | ..chat in=5", "wrapper step call"},
		{"a tool with tokens", "chat in=5 | .tool in=5", "call call"},
		{"under an agent", "agent in=9 | .tool | ..chat in=5", "wrapper step call"},
		{"under a finish reason", "span finish=2 | .tool | ..chat in=5 finish=2", "wrapper step call"},
	})
}

func TestASpanRepeatsOnlyWhatCouldBeItsOwnCalls(t *testing.T) {
	expectSettled(t, []treeCase{
		{"an embedding under a chat", "chat in=60 | .embedding in=2", "call call"},
		{"under one with no usage", "chat | .embedding in=2", "call call"},
		{"with no usage itself", "chat in=60 | .embedding", "call call"},
		{"under an agent with output", "agent in=60 out=4 | .embedding in=2", "call call"},
		{"under an agent without", "agent in=60 | .embedding in=2", "wrapper call"},
		{"with the same counts", "chat in=2 | .embedding in=2", "wrapper call"},
		{"of the same model", "chat model=e | .embedding in=2 model=e", "wrapper call"},
		{"an answer under an embedding", "embedding in=2 | .chat in=60 out=4", "call call"},
		{"an embedding under an embedding", "embedding | .span in=2", "wrapper call"},
		{"a wrapper of both", "chat in=60 out=4 | .chat in=60 out=4 | ..embedding in=2", "wrapper call call"},
		{"another model with other counts", "chat in=60 model=a | .chat in=5 model=b", "call call"},
		{"and no kind", "span in=60 model=a | .span in=5 model=b", "call call"},
		{"an alias", "chat in=60 model=a | .chat in=60 model=b", "wrapper call"},
		{"an alias, beside an embedding", "chat in=12 model=a | .chat in=5 model=b | .chat in=7 model=b | .embedding in=2", "wrapper call call call"},
		{"another model beside its own call", "chat in=60 model=a | .chat in=5 model=b | .chat in=60 model=a", "wrapper call call"},
		{"beside one with no usage", "chat in=60 model=a | .chat model=a | .chat in=5 model=b", "call repeat call"},
	})
}

func TestAWrapperWithUnexplainedCountsIsInDoubt(t *testing.T) {
	expectSettled(t, []treeCase{
		{"the same model", "chat in=60 model=a | .chat in=5 model=a", "wrapper? call"},
		{"the model that it asked for", "chat in=60 model=a requested=b | .chat in=5 model=b", "wrapper? call"},
		{"that the call asked for", "chat in=60 model=a | .chat in=5 model=b requested=a", "wrapper? call"},
		{"not with fewer tokens", "chat in=3 out=2 model=a | .chat in=4 out=1 model=a", "wrapper call"},
		{"no model above", "chat in=60 | .chat in=5 model=b", "wrapper? call"},
		{"no model below", "chat in=60 model=a | .chat in=5", "wrapper? call"},
		{"an agent of another model", "agent in=60 model=a | .chat in=5 model=b", "wrapper? call"},
	})
}

func TestAWrapperOfVeryManyModels(t *testing.T) {
	const calls = 2 * maxGroups
	script := fmt.Sprint("chat model=a in=", calls)
	for i := range calls {
		script += fmt.Sprint("| .chat in=1 model=b", i)
	}
	expectSettled(t, []treeCase{{"has their sum", script, "wrapper" + strings.Repeat(" call", calls)}})
}
