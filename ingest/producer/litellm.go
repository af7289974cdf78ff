package producer

import (
	"cmp"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/model/record"
)

// LiteLLM gives each request a span with the provider's own request and response, under
// keys such as "llm.openai.usage". If the application has a span open, each call overwrites
// that span's standard attributes, so these are the only record of all but the last.

const liteLLMRequest = "raw_gen_ai_request"

type liteLLMClues struct {
	provider    record.Symbol
	call        record.Key
	hasMessages bool
}

// add reads the id of the response, or the messages of the request.
func (c *liteLLMClues) add(r Reader, key, value string) {
	provider, member, _ := strings.Cut(strings.TrimPrefix(key, "llm."), ".")
	if !scalar.IsBlank(provider) {
		c.provider = r.Symbol(provider)
	}
	switch member {
	case "id", "responseId":
		c.call = record.KeyOf(value)
	default:
		c.hasMessages = true
	}
}

func (s *Span) adjustLiteLLM() {
	clues := &s.Clues.liteLLM
	if *clues == (liteLLMClues{}) || s.name() != liteLLMRequest {
		return
	}
	s.Provider = cmp.Or(s.Provider, clues.provider)
	s.Call = cmp.Or(s.Call, clues.call)
	if clues.hasMessages {
		s.Kind = record.KindChat
	}
}
