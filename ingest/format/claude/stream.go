package claude

import (
	"cmp"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Stream reads what claude -p prints with --output-format stream-json or json.
var Stream = &reader.Format{
	Name:       "Claude Code stream",
	Keys:       []string{"subtype", "parent_tool_use_id", "session_id"},
	Exclusive:  true,
	Match:      matchStream,
	Decode:     decodeStream,
	NewReducer: newStreamReducer,
}

func matchStream(v *fastjson.Value) bool {
	switch jsontree.String(v, "type") {
	case "assistant", "user":
		return v.Exists("session_id") && v.Exists("message", "content")
	case "system", "result":
		return v.Exists("session_id") && v.Exists("subtype")
	case "stream_event":
		return v.Exists("session_id") && v.Exists("event", "type")
	}
	return false
}

// The payloads of a stream's drafts that are not steps.
type (
	// sessionStarted marks the draft that names the session and its working directory.
	sessionStarted struct{}
	// taskStarted gives a tool's sub-agent the id by which the session's files know it too.
	taskStarted struct{ id, tool record.Symbol }
	// taskReported gives that id when the sub-agent has ended. Older versions give it only then.
	taskReported struct{ id record.Symbol }
	// turnResult is the line that ends a turn. Its draft has the main thread's usage.
	turnResult struct {
		id     record.Symbol
		models []modelUsage // the session's running totals, with sub-agents and side calls
		cost   float64      // the sum of theirs
	}
)

type modelUsage struct {
	model       record.Symbol
	usage       record.Usage
	webSearches uint32
	cost        float64 // as Claude Code worked it out, or 0 if it did not know the rates
}

func decodeStream(b *reader.Batch, v *fastjson.Value) {
	l := line{Value: v, batch: b}
	l.readMembers("session_id")
	l.scope.Session = b.Symbol(l.session)
	l.subAgent = b.Symbol(l.text("parent_tool_use_id"))
	switch {
	case l.kind == "result":
		l.decodeResult()
	case l.kind == "stream_event":
		l.decodeEvent(v.Get("event"))
	case l.kind == "system" && l.text("subtype") == "init":
		s := l.withScope(b.Span())
		s.Payload = sessionStarted{}
		s.Project = b.Symbol(l.cwd)
		s.Done()
	case l.kind == "system" && l.text("subtype") == "task_started":
		b.AddPayload(taskStarted{id: b.Symbol(l.text("task_id")), tool: b.Symbol(l.text("tool_use_id"))})
	default:
		l.decodeMessage()
		if id := jsontree.String(l.toolOutcome, "agentId"); id != "" {
			b.AddPayload(taskReported{id: b.Symbol(id)})
		}
	}
}

// decodeEvent reads the API's own events of a call, the last of which has its true output count.
func (l *line) decodeEvent(event *fastjson.Value) {
	switch jsontree.String(event, "type") {
	case "message_start":
		s := l.begin(turns.Call, jsontree.String(event, "message", "id"))
		responses.AnthropicMessage(s, event.Get("message"))
		s.Done()
	case "message_delta":
		s := l.withScope(l.batch.Span())
		s.Payload = responses.AnthropicDelta(s, event)
		s.Done()
	}
}

func (l *line) decodeResult() {
	s := l.withScope(l.batch.Span())
	result := &turnResult{id: l.batch.Symbol(cmp.Or(l.uuid(), l.session))}
	s.Payload = result
	responses.AnthropicUsage(s, l.Get("usage"))
	s.SetJSON(field.Finish, l.Get("stop_reason"))
	if milliseconds := l.GetInt64("duration_ms"); milliseconds > 0 {
		s.End = milliseconds * int64(time.Millisecond)
		s.Flags = record.DurationOnly
	}
	if l.GetBool("is_error") {
		errorType := l.text("subtype")
		if errorType == "success" { // the program ran to its end, but the API refused
			errorType = turns.APIError
		}
		turns.Fail(s, errorType, cmp.Or(l.text("result"), l.text("errors", "0")))
	} else {
		s.DetailMessage(reader.OutputKey, "assistant", l.Get("result"))
	}
	result.cost = believableCost(l.Get("total_cost_usd"))
	s.DetailJSON("client_estimate_usd", l.Get("total_cost_usd"))
	l.GetObject("modelUsage").Visit(func(key []byte, v *fastjson.Value) {
		name, _, _ := strings.Cut(bytestring.View(key), "[") // a suffix such as "[1m]" marks a long context
		result.models = append(result.models, l.readModelUsage(s, name, v))
	})
	s.Done()
}

// readModelUsage returns one model's totals. A count that cannot be read is reported through s.
func (l *line) readModelUsage(s *reader.Builder, model string, v *fastjson.Value) modelUsage {
	total := modelUsage{model: l.batch.Symbol(model)}
	usage := &total.usage
	s.AddCount(&usage.Output, v, "outputTokens")
	s.AddCount(&usage.CacheRead, v, "cacheReadInputTokens")
	s.AddCount(&usage.CacheWrite, v, "cacheCreationInputTokens")
	s.AddCount(&usage.CacheWriteHour, v, "cacheCreationEphemeral1hInputTokens")
	usage.Input = usage.CacheRead + usage.CacheWrite
	s.AddCount(&usage.Input, v, "inputTokens")
	s.AddCount(&total.webSearches, v, "webSearchRequests")

	// Claude Code prices a model that it does not know as if it were its default one. Older
	// versions do not say when they have done so.
	basis := jsontree.String(v, "costBasis")
	if basis != "unknown" && (basis != "" || strings.Contains(model, "claude")) {
		total.cost = believableCost(v.Get("costUSD"))
	}
	return total
}

// believableCost returns a number of dollars, or 0 if v is none.
func believableCost(v *fastjson.Value) float64 {
	if cost := v.GetFloat64(); cost > 0 && cost < reader.MaxCost {
		return cost
	}
	return 0
}
