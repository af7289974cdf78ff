package turns

import (
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// Threads are those of a file that has the steps of sub-agents among those of its main agent.
type Threads struct {
	Main *Thread

	subAgents map[record.Symbol]*Thread
}

// NewThreads returns the threads of a file that the program named service wrote.
func NewThreads(file reader.File, service string) *Threads {
	return &Threads{Main: NewThread(file, service), subAgents: map[record.Symbol]*Thread{}}
}

// Of returns the thread of the sub-agent with an id, or Main if that is 0. A new sub-agent
// works for Main's session and project.
func (t *Threads) Of(id record.Symbol) *Thread {
	if id == 0 {
		return t.Main
	}
	thread := t.subAgents[id]
	if thread == nil {
		thread = t.Main.NewSubAgent()
		thread.Scope = record.Scope{Session: t.Main.Scope.Session, Project: t.Main.Scope.Project}
		t.subAgents[id] = thread
	}
	return thread
}

// Leave ends the turn of every thread, and forgets the sub-agents.
func (t *Threads) Leave(emit Emit) {
	t.Main.Leave(emit)
	for _, thread := range t.subAgents {
		thread.Leave(emit)
	}
	clear(t.subAgents)
}

// Forget lets go of the sub-agents whose spans are gone.
func (t *Threads) Forget(window *count.Window) {
	count.ForgetUnless(window, &t.subAgents, func(_ record.Symbol, thread *Thread) bool { return window.HasTrace(thread.Turn()) })
}
