package report

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/report/wording"
)

type mentionJSON struct {
	SpanID  string `json:"span_id"`
	Role    string `json:"role"`
	Tool    string `json:"tool,omitempty"`
	Agent   string `json:"agent,omitempty"`
	TraceID string `json:"trace_id"`
	InInput string `json:"in_input,omitempty"`
	Source  string `json:"source,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
}

type originJSON struct {
	mentionJSON
	Carried []mentionJSON `json:"carried"`
}

var basisWords = map[conversation.Basis]string{
	conversation.Given: "yes", conversation.NotGiven: "no", conversation.NotSeenGiven: "not_as_recorded", conversation.FromHistory: "unknown",
}

// originOf returns the origin of the phrase in a trace, or nil if the trace does not have it.
func (w whyReport) originOf(trace model.Trace) *originJSON {
	found := w.Origins.Of(trace)
	if found == nil {
		return nil
	}
	convert := func(m conversation.Mention) mentionJSON {
		role := m.Message.Role
		if role == conversation.Definition {
			role = conversation.System
		}
		return mentionJSON{
			SpanID: m.Span.ID(), Role: string(role), Tool: w.policy.Mask().Text(m.Tool), Agent: m.Agent,
			TraceID: m.Span.Trace().ID(), InInput: basisWords[m.Basis],
			Source: wording.If(w.policy.Content, m.Message.Source), Excerpt: w.excerpt(found, m),
		}
	}
	origin := &originJSON{mentionJSON: convert(found.Mention), Carried: []mentionJSON{}}
	for _, m := range found.Carried {
		// Each turn lists its own steps, or a long session's would be written once for each turn.
		if m.Span.Trace().Key() == trace.Key() {
			origin.Carried = append(origin.Carried, convert(m))
		}
	}
	return origin
}
