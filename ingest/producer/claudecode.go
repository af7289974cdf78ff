package producer

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// This file is Claude Code's OpenTelemetry export. Its session files are a format of
// their own, in ingest/format/claude.

var claudeCode = &CodingAgent{
	CacheBeside:          true,
	isService:            func(name string) bool { return strings.HasPrefix(name, "claude-code") },
	eventPrefix:          "claude_code.",
	namesEventsLoosely:   true,
	logsRequestWhenEnded: true,
	callIDKey:            "request_id",
}

// The names of Claude Code's spans.
const (
	claudeCodeCall = "claude_code.llm_request"
	claudeCodeTool = "claude_code.tool"
)

func (s *Span) adjustClaudeCode() {
	name := s.name()
	if name == claudeCodeTool && s.Kind == record.KindTool {
		s.addToName(s.Tool)
	}
	if !s.Clues.hasSpanType {
		return
	}
	switch {
	case name == claudeCodeCall:
		s.Model = s.withoutContextWindow(s.Model)
		s.RequestModel = s.withoutContextWindow(s.RequestModel)
	case name == claudeCodeTool:
		s.Call = s.ToolCall
	case strings.HasPrefix(name, claudeCodeTool+"."):
		s.Tool = 0 // the span is a phase of the tool call above it, not another call
	}
}

// withoutContextWindow removes a suffix such as [1m], which does not name another model.
func (s *Span) withoutContextWindow(model record.Symbol) record.Symbol {
	name, _, _ := strings.Cut(s.Reader.Text(model), "[")
	return s.Reader.Symbol(name)
}

// describeClaudeCodeUsage handles the input of a call's span. Under Anthropic's key it
// leaves out the cache; under the standard key it includes it.
func (s *Span) describeClaudeCodeUsage(usage *count.Reported) {
	if s.Clues.hasSpanType && s.name() == claudeCodeCall && s.hasAnthropicInput() {
		usage.CachePlacement = count.Beside
	}
}
