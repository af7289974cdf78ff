package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

var contextWindowKey = field.ContextWindow.Key()

func (l *line) decodeHeader() {
	b := l.batch
	spawn := l.Get("source", "subagent", "thread_spawn")
	l.began = cmp.Or(b.Time(l.Get("timestamp"), 0), l.at)
	l.origin = &origin{
		parent:           b.Symbol(cmp.Or(jsontree.String(spawn, "parent_thread_id"), l.text("parent_thread_id"))),
		agentPath:        b.Symbol(jsontree.String(spawn, "agent_path")),
		forked:           l.text("forked_from_id") != "",
		historyElsewhere: jsontree.First(l.Value, "history_base") != nil,
		firstOwnOrdinal:  l.GetInt64("subagent_history_start_ordinal"),
	}
	agent := "codex"
	if l.Exists("source", "subagent") {
		agent = cmp.Or(jsontree.String(spawn, "agent_role"), l.text("source", "subagent"), "subagent")
	}
	s := l.begin(sessionBegan)
	s.Session = b.Symbol(l.text("id"))
	s.Project = b.Symbol(l.text("cwd"))
	s.Provider = b.Symbol(l.text("model_provider"))
	s.Agent = b.Symbol(agent)
	s.Done()
}

func (l *line) decodeCompaction() {
	s := l.begin(compacted)
	s.ID = l.timedID("compaction")
	s.Kind = record.KindEvent
	s.Name = l.batch.Symbol("compaction")
	s.Start = l.at
	s.End = l.at
	turns.AddAside(s, record.SummaryEvent, l.at, l.Get("message"))
	s.Done()
}

func (l *line) decodeEvent() {
	switch l.text("type") {
	case "task_started", "turn_started":
		l.began = l.turnStart()
		s := l.begin(turnBegan)
		s.Trace = l.batch.TraceID(l.text("turn_id"))
		s.Fact(contextWindowKey, l.Get("model_context_window"))
		s.Done()
	case "thread_settings_applied":
		s := l.begin(tierChosen)
		s.Fact("service_tier", l.Get("thread_settings", "service_tier"))
		s.Done()
	case "user_message":
		l.decodePrompt(l.text("message"), l.Get("message"))
	case "item_completed":
		l.decodeCompletedItem(l.Get("item"))
	case "mcp_tool_call_end":
		l.decodeMCPEnd()
	case "patch_apply_end":
		l.addPatch(l.text("call_id"), l.Value)
	case "token_count":
		l.decodeTokenCount(l.Get("info"))
	case "task_complete", "turn_complete":
		l.decodeTurnEnd()
	case "turn_aborted":
		s := l.begin(turnEnded)
		s.Event("interrupted", l.at, func() { s.DetailJSON("reason", l.Get("reason")) })
		s.Done()
	}
}

func (l *line) decodeTurnEnd() {
	cause := jsontree.First(l.Value, "error")
	message := cmp.Or(jsontree.String(cause, "message"), jsontree.String(cause))
	// Codex gives a reply that was cut off or filtered as an error of the turn.
	_, reason, _ := strings.Cut(message, "Incomplete response returned, reason: ")
	isCutShort := reason == "max_output_tokens" || reason == "content_filter"
	if isCutShort {
		s := l.begin(replyCutShort)
		s.Set(field.Finish, reader.Text(reason))
		s.Done()
	}
	s := l.begin(turnEnded)
	if cause != nil && !isCutShort {
		turns.Fail(s, errorType(cause), message)
	}
	s.DetailMessage(reader.OutputKey, "assistant", jsontree.First(l.Value, "last_agent_message"))
	s.DetailJSON("time_to_first_token_ms", l.Get("time_to_first_token_ms"))
	s.Done()
}

// turnStart returns when a turn really began, or 0. The event gives that only to the
// second. The time in the turn's id is exact, and is taken if it agrees. Otherwise the
// answer is the latest that the second can mean.
func (l *line) turnStart() int64 {
	const second = int64(time.Second)
	exact := timeOfUUID(l.text("turn_id"))
	rough := l.batch.Time(l.Get("started_at"), time.Second)
	if rough == 0 || rough/second == exact/second {
		return exact
	}
	return rough + second - 1
}

// timeOfUUID returns the time in a UUID of version 7, or 0. Its first twelve digits are milliseconds.
func timeOfUUID(id string) int64 {
	const (
		length    = 36
		versionAt = 14
		timeBits  = 44 // any more would overflow as nanoseconds
	)
	if len(id) != length || id[versionAt] != '7' {
		return 0
	}
	milliseconds, _ := strconv.ParseInt(id[:8]+id[9:13], 16, timeBits)
	return milliseconds * int64(time.Millisecond)
}

func errorType(cause *fastjson.Value) string {
	if word := jsontree.String(cause, "codex_error_info"); word != "" && word != "other" {
		return word
	}
	return turns.APIError
}

func (l *line) decodePrompt(title string, content *fastjson.Value) {
	s := l.begin(prompted)
	turns.SetPrompt(s, title, content)
	// The line does not say whether it opens its turn or steers it, so each gets its time.
	s.Event(record.PromptEvent, l.at, func() {})
	s.Done()
}

func (l *line) decodeTokenCount(info *fastjson.Value) {
	limits := l.Get("rate_limits")
	l.hasLimits = limits.GetObject() != nil
	if info.GetObject() == nil {
		s := l.begin(onlyLimitsRead)
		l.addLimits(s, limits)
		s.Done()
		return
	}
	total := info.Get("total_token_usage")
	l.total = runningTotal{input: total.GetUint64("input_tokens"), output: total.GetUint64("output_tokens")}
	s := l.begin(tokensCounted)
	setUsage(s, info.Get("last_token_usage"))
	s.Fact(contextWindowKey, info.Get("model_context_window"))
	l.addLimits(s, limits)
	s.Done()
}

func setUsage(s *reader.Builder, usage *fastjson.Value) {
	s.SetJSON(field.InputTokens, usage.Get("input_tokens"))
	s.SetJSON(field.OutputTokens, usage.Get("output_tokens"))
	s.SetJSON(field.CacheRead, usage.Get("cached_input_tokens"))
	s.SetJSON(field.CacheWrite, usage.Get("cache_write_input_tokens"))
	s.SetJSON(field.Reasoning, usage.Get("reasoning_output_tokens"))
}
