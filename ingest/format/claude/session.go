package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// Session reads the files that Claude Code keeps: a session's, a sub-agent's, and the
// meta.json beside that.
var Session = &reader.Format{
	Name:       "Claude Code",
	Keys:       []string{"parentUuid", "isSidechain", "sessionId", "agentType"},
	Exclusive:  true,
	Match:      matchSession,
	Decode:     decodeSession,
	NewReducer: func(file reader.File) reader.Reducer { return sessionReducer{newThreads(file)} },
}

func matchSession(v *fastjson.Value) bool {
	if v.Exists("parentUuid") && v.Exists("uuid") {
		return true
	}
	kind := jsontree.String(v, "type")
	isMessage := (kind == "user" || kind == "assistant") && v.Exists("sessionId") && v.GetObject("message") != nil
	isTitle := (kind == "custom-title" || kind == "ai-title") && v.Exists("sessionId")
	return isMessage || isTitle || isAgentMeta(v)
}

func isAgentMeta(v *fastjson.Value) bool {
	return v.Exists("agentType") && !v.Exists("usage") && !reader.IsFlat(v)
}

// The payloads of a session's drafts that are not steps.
type (
	// agentMeta marks the draft of a sub-agent's meta.json, which names its type and its tool.
	agentMeta struct{}
	// sidechainLink says that a sub-agent's line follows another. Older versions give
	// sub-agents no id, so only this chain shows which lines are one sub-agent's.
	sidechainLink struct{ line, parent record.Symbol }
)

func decodeSession(b *reader.Batch, v *fastjson.Value) {
	l := line{Value: v, batch: b, inSessionFile: true}
	l.readMembers("sessionId")
	if l.session == "" && isAgentMeta(v) {
		s := b.Span()
		s.Payload = agentMeta{}
		s.Agent = b.Symbol(l.text("agentType"))
		s.SpawnedBy = record.KeyOf(l.text("toolUseId"))
		s.Done()
		return
	}
	if l.kind == "custom-title" || l.kind == "ai-title" {
		turns.AddTitle(b, turns.GivenTitle, l.session, l.text("customTitle"))
		turns.AddTitle(b, turns.GeneratedTitle, l.session, l.text("aiTitle"))
		return
	}
	if l.isSidechain {
		l.subAgent = b.Symbol(l.text("agentId"))
		if l.subAgent == 0 {
			l.subAgent = b.Symbol(l.text("uuid"))
			b.AddPayload(sidechainLink{line: l.subAgent, parent: b.Symbol(l.text("parentUuid"))})
		}
	}
	queued := l.queuedPrompt()
	if l.kind != "assistant" && l.kind != "user" && l.kind != "system" && queued == nil {
		return
	}
	l.scope.Project = b.Symbol(l.cwd)
	// A line that a fork copied stays with the session that it came from.
	l.scope.Session = b.Symbol(cmp.Or(jsontree.String(l.forkedFrom, "sessionId"), l.session))
	if queued != nil {
		l.addAside(record.PromptEvent, queued)
	}
	l.decodeMessage()
}

// sessionReducer reads the drafts of one file in order.
type sessionReducer struct{ threads *threads }

// Reduce implements reader.Reducer.
func (rd sessionReducer) Reduce(d *reader.Draft, emit turns.Emit) {
	switch payload := d.Payload.(type) {
	case turns.Step:
		rd.threads.add(payload, &d.Record, emit)
	case turns.Title:
		payload.Give(rd.threads.file, d.Session, d)
	case sidechainLink:
		rd.threads.link(payload.line, payload.parent)
	case agentMeta:
		attachAgentMeta(rd.threads.file, &d.Record, emit)
	}
}

// attachAgentMeta adds the facts in agent-ID.meta.json to the root span of that sub-agent.
func attachAgentMeta(file reader.File, r *record.Record, emit turns.Emit) {
	name, ok := strings.CutSuffix(filepath.Base(file.Path), ".meta.json")
	if !ok {
		return
	}
	id := strings.TrimPrefix(name, "agent-")
	r.Trace = file.Symbols.Intern(id)
	r.ID = file.Symbols.ID(id)
	r.Flags = record.Attachment
	emit(r)
}
