package workload

import "strconv"

// attribute is a key of OpenTelemetry's gen_ai conventions, with its value.
type attribute struct {
	key, text string
	form      form
}

type form uint8

const (
	plain  form = iota
	number      // an integer
	list        // of one text
)

func count(key string, n int) attribute { return attribute{key, strconv.Itoa(n), number} }

func (a *attribute) json() string {
	switch a.form {
	case number:
		return a.text
	case list:
		return `["` + a.text + `"]`
	}
	return `"` + a.text + `"`
}

func (a *attribute) member() string { return `"` + a.key + `":` + a.json() }

func (s *span) attributes() []attribute {
	all := make([]attribute, 0, 10)
	add := func(key, text string) {
		if text != "" {
			all = append(all, attribute{key: key, text: text})
		}
	}
	add("gen_ai.operation.name", s.kind)
	add("gen_ai.agent.name", s.agent)
	add("gen_ai.request.model", s.model)
	add("gen_ai.response.id", s.responseID)
	add("gen_ai.tool.name", s.tool)
	add("error.type", s.okOrFailed("", "timeout"))
	if s.kind == callKind {
		all = append(all,
			count("gen_ai.usage.input_tokens", s.in), count("gen_ai.usage.output_tokens", s.out),
			count("gen_ai.usage.cache_read.input_tokens", s.cached),
			attribute{"gen_ai.response.finish_reasons", s.finishReason(), list})
	}
	switch {
	case s.prompt == "":
	case s.kind == toolKind:
		add("gen_ai.tool.call.arguments", escape(s.arguments()))
		add("gen_ai.tool.call.result", s.reply)
	default:
		add("gen_ai.input.messages", escape(messages("user", s.prompt)))
		add("gen_ai.output.messages", escape(messages("assistant", s.reply)))
	}
	return all
}

// arguments returns what a tool was called with, as JSON.
func (s *span) arguments() string { return `{"query":"` + s.prompt + `"}` }
