package qwen

import (
	"cmp"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
)

// decodeTelemetry reads a call that was answered or that failed.
func (l *line) decodeTelemetry(event *fastjson.Value) {
	promptID := jsontree.String(event, "prompt_id")
	l.subAgent = subAgentIn(promptID)
	if l.subAgent != "" {
		if l.Exists("forkedFrom") {
			return // a copy does not say which session the sub-agent worked for
		}
		l.subAgentName = cmp.Or(jsontree.String(event, "subagent_name"), l.subAgent[:max(strings.LastIndex(l.subAgent, "-"), 0)])
	}
	switch _, name, _ := strings.Cut(jsontree.String(event, "event.name"), "."); name {
	case "api_response":
		s := l.beginCall(event, promptID)
		s.Payload = telemetry
		s.SetJSON(field.InputTokens, event.Get("input_token_count"))
		s.SetJSON(field.OutputTokens, event.Get("output_token_count"))
		s.SetJSON(field.CacheRead, event.Get("cached_content_token_count"))
		s.SetJSON(field.Reasoning, event.Get("thoughts_token_count"))
		s.SetJSON(field.TotalTokens, event.Get("total_token_count"))
		s.Fact("ttft_ms", event.Get("ttft_ms"))
		s.Done()
	case "api_error":
		s := l.beginCall(event, promptID)
		turns.Fail(s, turns.APIError, jsontree.String(jsontree.First(event, "error_message", "error")))
		s.Done()
	default:
		turns.DoubtUsageIn(l.batch, event)
	}
}

// subAgentIn returns the sub-agent in a prompt's id of the form SESSION#AGENT#ROUND, or "".
func subAgentIn(promptID string) string {
	_, rest, _ := strings.Cut(promptID, "#")
	agent, _, _ := strings.Cut(rest, "#")
	return agent
}

// sideAgentOf names the maker of a call that is no part of a conversation, or returns "". The
// id of a conversation's prompt has a # in it, or is a random number.
func sideAgentOf(promptID string) string {
	switch {
	case strings.Contains(promptID, "#"), strings.Trim(promptID, "0123456789abcdef") == "":
		return ""
	case strings.HasPrefix(promptID, "compress"):
		return turns.Compaction
	}
	return turns.SideCall
}

func (l *line) beginCall(event *fastjson.Value, promptID string) *reader.Builder {
	s := l.begin(turns.Call, l.text("uuid"))
	s.Agent = cmp.Or(s.Agent, l.batch.Symbol(sideAgentOf(promptID)))
	s.SetJSON(field.Model, event.Get("model"))
	s.End = l.at
	s.Start = max(l.at-max(event.GetInt64("duration_ms"), 0)*int64(time.Millisecond), 0)
	return s
}
