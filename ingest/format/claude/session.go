package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/record"
)

const service = "claude-code"

// Session reads the files that Claude Code keeps: a session's, a sub-agent's, and the
// note beside that.
var Session = &reader.Format{
	Name: "Claude Code", Keys: []string{"parentUuid", "isSidechain", "sessionId", "agentType"}, Exclusive: true,
	Match:     matchSession,
	Decode:    decodeSession,
	NewFolder: func(file reader.File) reader.Folder { return newThreads(file) },
}

func matchSession(v *fastjson.Value) bool {
	if v.Exists("parentUuid") && v.Exists("uuid") {
		return true
	}
	kind := reader.String(v, "type")
	return (kind == "user" || kind == "assistant") && v.Exists("sessionId") && v.GetObject("message") != nil || isAgentNote(v)
}

func isAgentNote(v *fastjson.Value) bool {
	return v.Exists("agentType") && !v.Exists("usage") && !reader.IsFlat(v)
}

// link is a note that a line of a sub-agent without an id follows another.
type link struct{ line, parent record.Symbol }

// agentNote is the Note of the draft of a sub-agent's meta.json.
type agentNote struct{}

func decodeSession(b *reader.Batch, v *fastjson.Value) {
	l := line{Value: v, batch: b}
	if l.read("sessionId"); l.session == "" && isAgentNote(v) {
		s := b.Span()
		s.Note, s.Agent, s.SpawnedBy = agentNote{}, b.Symbol(reader.String(v, "agentType")), record.KeyOf(reader.String(v, "toolUseId"))
		s.Done()
		return
	}
	if l.sidechain {
		if l.thread = b.Symbol(reader.String(v, "agentId")); l.thread == 0 {
			l.thread = b.Symbol(reader.String(v, "uuid"))
			b.Note(link{l.thread, b.Symbol(reader.String(v, "parentUuid"))})
		}
	}
	if l.kind != "assistant" && l.kind != "user" && l.kind != "system" {
		return
	}
	l.scope.Project, l.scope.Session = b.Symbol(l.cwd), b.Symbol(l.session)
	if l.forkedFrom != nil {
		l.scope.Session = cmp.Or(b.Symbol(reader.String(l.forkedFrom, "sessionId")), l.scope.Session)
	}
	l.decode()
}

// threads sorts a file's steps into the main conversation and its sub-agents'.
type threads struct {
	file reader.File
	main *turns.Thread
	subs map[record.Symbol]*subAgent
}

type subAgent struct {
	*turns.Thread
	trace record.Symbol
}

func newThreads(file reader.File) *threads {
	f := &threads{file: file, main: turns.NewThread(file, service), subs: map[record.Symbol]*subAgent{}}
	f.main.Scope.Agent = file.Symbols.Intern("claude")
	return f
}

// Fold implements reader.Folder.
func (f *threads) Fold(d *reader.Draft, emit turns.Emit) {
	switch note := d.Note.(type) {
	case turns.Step:
		f.fold(note, &d.Record, emit)
	case link:
		if parent := f.subs[note.parent]; parent != nil {
			f.subs[note.line] = parent
		} else {
			f.sub(note.line)
		}
	case agentNote:
		if name, ok := strings.CutSuffix(filepath.Base(f.file.Path), ".meta.json"); ok {
			id := strings.TrimPrefix(name, "agent-")
			d.Trace, d.ID, d.Flags = f.file.Symbols.Intern(id), f.file.Symbols.ID(id), record.Attachment
			emit(&d.Record)
		}
	}
}

func (f *threads) fold(step turns.Step, r *record.Record, emit turns.Emit) {
	thread := f.main
	if r.Run != 0 {
		sub := f.sub(r.Run)
		thread, r.Trace = sub.Thread, sub.trace
		if step <= turns.TentativePrompt {
			// All of a sub-agent's work is one span, named by its first prompt.
			if step = turns.Prompt; sub.Turn() == 0 {
				sub.SpawnKeys = append(sub.SpawnKeys, r.SpawnedBy)
			} else {
				r.Title = 0
			}
		}
	}
	// The working directory moves with the agent's shell. The project is where it began.
	if r.Session != thread.Scope.Session || thread.Scope.Project == 0 {
		thread.Scope.Session, thread.Scope.Project = r.Session, cmp.Or(r.Project, f.main.Scope.Project)
	}
	r.Scope = record.Scope{Agent: r.Agent}
	thread.Add(step, r, emit)
}

func (f *threads) sub(id record.Symbol) *subAgent {
	sub := f.subs[id]
	if sub == nil {
		sub = &subAgent{turns.NewThread(f.file, service), id}
		sub.SubAgent, sub.SpawnKeys = true, []record.Key{record.KeyOf(f.file.Symbols.Text(id))}
		// A workflow's agents are in a folder named after its run.
		if folder := filepath.Dir(f.file.Path); filepath.Base(filepath.Dir(folder)) == "workflows" {
			sub.SpawnKeys = append(sub.SpawnKeys, record.KeyOf(filepath.Base(folder)))
		}
		f.subs[id] = sub
	}
	return sub
}
