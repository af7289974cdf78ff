package claude

import (
	"cmp"
	"path/filepath"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

// threads sorts a file's steps into the main conversation and its sub-agents'.
type threads struct {
	file      reader.File
	main      *turns.Thread
	subAgents map[record.Symbol]*subAgent
}

// subAgent is the thread of a sub-agent. All of its work is one turn.
type subAgent struct {
	*turns.Thread
	trace record.Symbol
}

func newThreads(file reader.File) *threads {
	main := turns.NewThread(file, service)
	main.Scope.Agent = file.Symbols.Intern("claude")
	return &threads{file: file, main: main, subAgents: map[record.Symbol]*subAgent{}}
}

// add passes a step to the thread of the sub-agent that its Run names, or to the main one.
func (t *threads) add(step turns.Step, r *record.Record, emit turns.Emit) {
	thread := t.main
	if r.Run != 0 {
		sub := t.subAgent(r.Run)
		thread = sub.Thread
		r.Trace = sub.trace
		if step.IsPrompt() {
			step = turns.Prompt
			sub.takePrompt(r)
		}
	}
	// The working directory moves with the agent's shell. The project is where it began.
	if r.Session != thread.Scope.Session || thread.Scope.Project == 0 {
		thread.Scope.Session = r.Session
		thread.Scope.Project = cmp.Or(turns.Project(t.file, r.Project), t.main.Scope.Project)
	}
	r.Scope = record.Scope{Agent: r.Agent}
	thread.Add(step, r, emit)
}

// takePrompt lets only a sub-agent's first prompt give it a title and tie it to its tool.
func (sub *subAgent) takePrompt(prompt *record.Record) {
	if sub.Turn() == 0 {
		sub.SpawnKeys = append(sub.SpawnKeys, prompt.SpawnedBy)
	} else {
		prompt.Title = 0
	}
}

// subAgent returns the sub-agent with an id, and makes it if it is new.
func (t *threads) subAgent(id record.Symbol) *subAgent {
	if sub := t.subAgents[id]; sub != nil {
		return sub
	}
	sub := &subAgent{Thread: t.main.NewSubAgent(), trace: id}
	sub.SpawnKeys = []record.Key{record.KeyOf(t.file.Symbols.Text(id))}
	// A workflow's agents are in a folder named after its run.
	if folder := filepath.Dir(t.file.Path); filepath.Base(filepath.Dir(folder)) == "workflows" {
		sub.SpawnKeys = append(sub.SpawnKeys, record.KeyOf(filepath.Base(folder)))
	}
	t.subAgents[id] = sub
	return sub
}

// link gives a line to the sub-agent of its parent line, or else to a new one.
func (t *threads) link(line, parent record.Symbol) {
	if sub := t.subAgents[parent]; sub != nil {
		t.subAgents[line] = sub
	} else {
		t.subAgent(line)
	}
}
