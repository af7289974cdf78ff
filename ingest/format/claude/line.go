// Package claude reads Claude Code's session files and its stream-json output. The two
// wrap the same messages in different keys.
//
//   - session.go and stream.go decode what is particular to each.
//   - line.go reads the keys that they share, and passes the message to assistant.go,
//     user.go or system.go, which make drafts of the steps of package turns.
//   - threads.go sorts the steps into the main conversation and its sub-agents'.
//   - streamreducer.go, result.go and subagentcalls.go add the tokens that only a stream's last line has.
package claude

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

const service = "claude-code"

// line is a record of either format.
type line struct {
	inSessionFile bool // and not in a stream
	*fastjson.Value
	batch *reader.Batch

	// These are given to each draft of the line.
	scope    record.Scope
	subAgent record.Symbol // 0 in the main conversation

	// These are the members that most lines are asked for.
	kind        string
	at          int64
	session     string
	cwd         string
	errorType   string
	isAPIError  bool
	isSidechain bool // it is a sub-agent's
	message     *fastjson.Value
	forkedFrom  *fastjson.Value
	toolOutcome *fastjson.Value
}

// readMembers finds the line's members in one pass. The formats spell the session's key differently.
func (l *line) readMembers(sessionKey string) {
	for _, member := range l.batch.ListedMembers() {
		v := member.Value
		switch member.Key.Text {
		case "type":
			l.kind = jsontree.String(v)
		case "timestamp":
			l.at = l.batch.Time(v, 0)
		case "cwd":
			l.cwd = jsontree.String(v)
		case "error":
			l.errorType = jsontree.String(v)
		case "message":
			l.message = v
		case "forkedFrom":
			l.forkedFrom = v
		case "toolUseResult", "tool_use_result":
			l.toolOutcome = v
		case "isSidechain":
			l.isSidechain = v.Type() == fastjson.TypeTrue
		case "isApiErrorMessage":
			l.isAPIError = v.Type() == fastjson.TypeTrue
		case sessionKey:
			l.session = jsontree.String(v)
		}
	}
}

func (l *line) text(path ...string) string { return jsontree.String(l.Value, path...) }

// begin starts the draft of a step.
func (l *line) begin(step turns.Step, id string) *reader.Builder {
	return l.withScope(turns.Begin(l.batch, step, id))
}

// withScope gives a draft the line's scope. Until the reducer has seen the draft, its
// Run names its sub-agent.
func (l *line) withScope(s *reader.Builder) *reader.Builder {
	s.Scope = l.scope
	s.Run = l.subAgent
	return s
}

// uuid is the line's id. A fork gives its copies new ones, but names the old.
func (l *line) uuid() string {
	return cmp.Or(jsontree.String(l.forkedFrom, "messageUuid"), l.text("uuid"))
}

func (l *line) decodeMessage() {
	switch l.kind {
	case "assistant":
		l.decodeAssistant()
	case "user":
		l.decodeUser()
	case "system":
		l.decodeSystem()
	}
}
