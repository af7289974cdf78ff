package producer

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// CodingAgent is a program that exports its prompts, calls and tool runs as OpenTelemetry
// log events, and may export the same steps as spans too. The agents share most of their
// vocabulary, which is in this file. The fields say where each one differs.
type CodingAgent struct {
	// CacheBeside and ReasoningBeside say that an event's input leaves out the cache, and
	// that its output leaves out the reasoning.
	CacheBeside, ReasoningBeside bool
	// RepeatsInference says that each call also has the standard inference event, which
	// must not become a second call.
	RepeatsInference bool

	isService   func(name string) bool
	eventPrefix string
	// namesEventsLoosely says that an event's name may be in the record's body, or lack the prefix.
	namesEventsLoosely bool
	// logsRequestWhenEnded says that "api_request" is the finished call. Otherwise it comes
	// before the answer, and another event reports the call.
	logsRequestWhenEnded bool

	// The remaining fields say how the event and the span of one step are matched.

	callIDKey         string // the attribute of an event that has the id which its span has too
	matchesByCounts   bool   // calls share no id, only their counts and their time
	matchesByToolCall bool   // tool runs share the id that the model gave the call
}

var codingAgents = [...]*CodingAgent{codex, geminiCLI, claudeCode}

// CodingAgentOf returns the agent that exports under this service name, or nil.
func CodingAgentOf(service string) *CodingAgent {
	for _, agent := range codingAgents {
		if agent.isService(service) {
			return agent
		}
	}
	return nil
}

// SetCallKey gives the span and the event of one step the same Call key, where they have
// no id of a call in common. The counts must then do, or else the trace and the time. An event
// may have no trace.
func (a *CodingAgent) SetCallKey(r *record.Record, trace string, toolCall record.Key) {
	hasTokens := r.Usage.Tokens() > 0
	switch {
	case hasTokens && a.matchesByCounts:
		r.Call = record.KeyOf(a.eventPrefix, strconv.Itoa(int(r.Usage.Input)), strconv.Itoa(int(r.Usage.Output)))
		r.Flags |= record.KeyedByCounts
	case trace == "":
	case !hasTokens && r.Kind.IsCall() && r.Flags.Has(record.Failed):
		r.Call = record.KeyOf(trace, strconv.FormatInt(r.End/int64(time.Second), 10))
	case r.Tool != 0 && a.matchesByToolCall:
		r.Call = toolCall
	}
}

// Attributes are those of a log record.
type Attributes interface {
	// Get returns the value of a key as text, or "".
	Get(key string) string
}

// Event is a log record of a coding agent.
type Event struct {
	Agent *CodingAgent

	name       string // without the agent's prefix
	attributes Attributes
}

// EventOf returns the event that a log record with this name and body is, if it is a
// coding agent's. The exporter is the agent that the record's service names, or nil.
func EventOf(exporter *CodingAgent, name, body string, attributes Attributes) (Event, bool) {
	for _, agent := range codingAgents {
		shortName, found := strings.CutPrefix(name, agent.eventPrefix)
		if !found && agent.namesEventsLoosely {
			shortName, found = strings.CutPrefix(body, agent.eventPrefix)
		}
		if found {
			return Event{agent, shortName, attributes}, true
		}
	}
	if exporter != nil && exporter.namesEventsLoosely && name != "" {
		return Event{exporter, name, attributes}, true
	}
	return Event{}, false
}

// Kind returns the kind of span that the event stands for, or none if it is only a log
// line. The argument says whether the record has the id of a span.
func (e Event) Kind(namesSpan bool) record.Kind {
	switch e.name {
	case "user_prompt":
		return record.KindTurn
	case "tool_result":
		return record.KindTool
	case "tool_call":
		// This event has no id to match it with the tool's span, which exists if it names one.
		if !namesSpan {
			return record.KindTool
		}
	case "api_response", "api_error":
		return record.KindChat
	case "api_request":
		if e.Agent.logsRequestWhenEnded {
			return record.KindChat
		}
	case "sse_event", "websocket_event":
		if isCodexUsage(e.attributes) {
			return record.KindChat
		}
	}
	return record.KindNone
}

// PromptID returns the id of the prompt that led to the event, or "".
func (e Event) PromptID() string {
	return cmp.Or(e.attributes.Get("prompt.id"), e.attributes.Get("prompt_id"))
}

// TraceIsOnePrompt reports whether the event's trace, if it has one, is the turn of a
// single prompt. Claude Code's are, and it alone spells the prompt's id with a dot.
func (e Event) TraceIsOnePrompt() bool { return e.attributes.Get("prompt.id") != "" }

// SessionID returns the id of the event's session, or "".
func (e Event) SessionID() string {
	return cmp.Or(e.attributes.Get("conversation.id"), e.attributes.Get("session.id"))
}

// Prompt returns the text of a turn's prompt, or "" if the agent withheld it.
func (e Event) Prompt() string {
	prompt := e.attributes.Get("prompt")
	if strings.Trim(prompt, "<>[]") == "REDACTED" {
		return ""
	}
	return prompt
}

// Tool returns the name of the tool, if the event has it under a key that the field table lacks.
func (e Event) Tool() string { return e.attributes.Get("function_name") }

// Duration returns how long the step took, as text with a unit, or "" if that is unknown.
func (e Event) Duration() string {
	if milliseconds := e.attributes.Get("duration_ms"); milliseconds != "" {
		return milliseconds + "ms"
	}
	return ""
}

// Failure reports whether the event's name says that the step failed, and returns the
// message of any failure.
func (e Event) Failure() (failed bool, message string) {
	return e.name == "api_error", e.attributes.Get("error")
}

// CallKey returns the id that the event shares with the span of its step, if the agent
// gives one. The argument is the id that a model gave its call of a tool, if any.
func (e Event) CallKey(toolCall record.Key) (key record.Key, ok bool) {
	if e.Agent.callIDKey == "" {
		return 0, false
	}
	return cmp.Or(toolCall, record.KeyOf(e.attributes.Get(e.Agent.callIDKey))), true
}
