// Package producer holds what is particular to each program or library that writes
// traces, in a file named after it. The keys of a producer are rows in model/field. Code
// is needed here only where knowing a key is not enough.
//
// The reader calls this package at four points for each span:
//
//   - Clues.Add is given each attribute that has a special handling in the field table.
//     Attributes come in any order, so it only remembers them.
//   - Span.Adjust corrects the span once all of its attributes are in.
//   - ReadName and ScanReply supply the kind and the finish reason, if those are missing.
//   - Span.DescribeUsage says what the counts include, for count.Reconcile.
//
// To add a producer, give it a file, and call that from the point that it needs. Coding
// agents that also export log events are listed in codingagent.go.
package producer

import (
	"strings"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Reader is what this package needs from the reader of a span.
type Reader interface {
	Symbol(text string) record.Symbol
	Text(symbol record.Symbol) string
	SpanID(text string) record.ID
	// UsedKey reports whether the span's value for the meaning of key came from that key.
	UsedKey(key string) bool
}

// Clues is what the attributes of one span have shown about its producer.
type Clues struct {
	found             bool // the span has an attribute with any special handling
	hasSpanType       bool // Claude Code and Monocle both write "span.type"
	isMCP             bool
	isVercel5         bool
	hasAnthropicCache bool
	hasGeminiOutput   bool
	geminiToolUse     uint32
	plainKeys         plainKeyClues
	entity            entityClues
	logfire           logfireClues
	liteLLM           liteLLMClues
	langGraph         langGraphClues
}

// Add remembers an attribute that has a special handling. It returns the kind of span
// that the attribute suggests, if any.
func (c *Clues) Add(r Reader, handling field.Handling, key, value string) record.Kind {
	c.found = true
	switch handling {
	case field.SpanType:
		c.hasSpanType = true
	case field.MCPMethod:
		c.isMCP = true
	case field.Entity:
		c.entity.add(r, key, value)
	case field.LogfireType:
		return c.logfire.addSpanType(value)
	case field.LogfireParent:
		c.logfire.pendingParent = r.SpanID(value)
	case field.VercelVersion:
		c.isVercel5 = isVercel5(value)
	case field.AnthropicCache:
		c.hasAnthropicCache = true
	case field.GeminiOutput:
		c.hasGeminiOutput = true
	case field.GeminiToolUse:
		c.geminiToolUse, _ = scalar.Count(value)
	case field.UncachedInput, field.ShortCacheWrite, field.BareTotal:
		c.plainKeys.add(r, handling, key, value)
	case field.LiteLLMRequest:
		c.liteLLM.add(r, key, value)
	case field.LangGraphNode:
		c.langGraph.addNode(r, value)
	case field.LangGraphPath:
		c.langGraph.addPath(r, value)
	}
	return record.KindNone
}

// Span is a span whose attributes have all been read.
type Span struct {
	*record.Record
	Clues  *Clues
	Reader Reader
	// ToolCall is the id that a model gave its call of this tool.
	ToolCall record.Key
}

// Adjust corrects the span's ids and labels for the habits of its producer.
func (s *Span) Adjust() {
	if !s.Clues.found {
		return
	}
	if s.Clues.isMCP {
		s.Flags |= record.MCP
	}
	s.useEntities()
	s.adjustLogfire()
	s.adjustClaudeCode()
	s.adjustVercel()
	s.adjustMonocle()
	s.adjustLiteLLM()
	s.adjustLangGraph()
}

// DescribeUsage adds to usage what is known of the way in which the span's producer counts.
func (s *Span) DescribeUsage(usage *count.Reported) {
	s.describeGeminiUsage(usage)
	if !s.Clues.found {
		return
	}
	s.describeVercelUsage(usage)
	s.describeClaudeCodeUsage(usage)
	s.describeAnthropicUsage(usage)
	s.Clues.plainKeys.describe(s.Reader, usage)
}

func (s *Span) name() string { return s.Reader.Text(s.Name) }

// addToName tells apart the spans of a library that gives all tools, or all agents, one name.
func (s *Span) addToName(subject record.Symbol) {
	if text := s.Reader.Text(subject); !strings.Contains(s.name(), text) {
		s.Name = s.Reader.Symbol(s.name() + " " + text)
	}
}
