package proxy

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// request is what a program asked of a model.
type request struct {
	model  string
	detail record.Detail
	// previousResponse and conversation are how the Responses API refers to a history
	// that the server keeps.
	previousResponse, conversation record.Key
	// onlyLoads marks a request that has Ollama load or unload a model, and asks it nothing.
	onlyLoads bool
}

// readRequest takes only the members that it knows, since others may hold keys. What it
// cannot read is left empty.
func readRequest(e *exchange) (request, error) {
	r := request{model: e.pathModel}
	plain, err := e.request.current().unpacked()
	if err != nil {
		return r, err
	}
	v, err := new(jsontree.Parser).Parse(bytestring.View(plain.data))
	if err != nil {
		return r, nil //nolint:nilerr // the server's answer will say what is wrong with it
	}
	r.model = strings.Clone(cmp.Or(r.model, jsontree.String(v, "model")))
	r.previousResponse = record.KeyOf(jsontree.String(v, "previous_response_id"))
	r.conversation = record.KeyOf(cmp.Or(jsontree.String(v, "conversation"), jsontree.String(v, "conversation", "id")))

	input := jsontree.First(v, "messages", "contents", "input", "prompt", "content", "requests")
	r.onlyLoads = e.isOllama && jsontree.String(input) == "" && len(input.GetArray()) == 0 && !v.Exists("images", "0")
	r.add("gen_ai.system_instructions", jsontree.First(v, "system", "instructions", "systemInstruction", "system_instruction"))
	r.add("gen_ai.tool.definitions", withoutCredentials(jsontree.First(v, "tools", "functions")))
	if e.kind == record.KindChat && jsontree.String(input) != "" {
		input = userMessage(input)
	}
	r.add(reader.InputKey, input)

	settings := cmp.Or(jsontree.First(v, "generationConfig", "options"), v)
	r.add("gen_ai.request.max_tokens", jsontree.First(settings, "max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict"))
	r.add("gen_ai.request.temperature", jsontree.First(settings, "temperature"))
	return r, nil
}

// add adds an attribute, unless v is nil.
func (r *request) add(key string, v *fastjson.Value) {
	if v == nil {
		return
	}
	a := record.Attribute{Key: key, Type: field.JSON}
	switch v.Type() {
	case fastjson.TypeString:
		a.Type = field.Text
		a.Value = strings.Clone(jsontree.String(v))
	case fastjson.TypeNumber:
		a.Type = field.Number
		a.Value = v.String()
	default:
		a.Value = bytestring.View(jsontree.Append(nil, v))
	}
	r.detail.Attributes = append(r.detail.Attributes, a)
}

// userMessage makes a list of one message of a bare prompt.
func userMessage(prompt *fastjson.Value) *fastjson.Value {
	messages := fastjson.MustParse(`[{"role":"user"}]`)
	messages.Get("0").Set("content", prompt)
	return messages
}

// withoutCredentials removes what a server needs in order to call a remote tool for the program.
func withoutCredentials(tools *fastjson.Value) *fastjson.Value {
	for _, tool := range tools.GetArray() {
		for _, key := range []string{"authorization", "headers", "server_url", "container", "mcpServers"} {
			tool.Del(key)
		}
	}
	return tools
}
