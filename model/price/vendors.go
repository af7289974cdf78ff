package price

import (
	"slices"
	"strings"
)

// closedModels has the starts of the names of models that only their vendor serves. Such a
// name implies its provider, and shows that a local address is only a proxy.
var closedModels = map[string]string{
	"openai": `gpt-3 gpt-4 gpt-5 gpt-6 gpt-audio gpt-chat gpt-image gpt-live gpt-realtime gpt-transcribe chatgpt- codex-
		ft:gpt- o1- o3- o4- text-embedding-3- text-embedding-ada- text-davinci- computer-use-preview- omni-moderation-`,
	"anthropic":  `claude-`,
	"google":     `gemini-`,
	"x-ai":       `grok-`,
	"perplexity": `sonar-`,
	"voyageai":   `voyage-`,
	"deepseek":   `deepseek-chat- deepseek-reasoner-`,
	"mistral":    `mistral-medium- mistral-embed- mistral-saba- mistral-tiny- mistral-ocr- magistral-medium- open-mistral- open-mixtral-`,
	"cohere":     `embed-v4 embed-english- embed-multilingual-`,
	"moonshotai": `moonshot-v1- kimi-k2-turbo- kimi-k2-thinking-turbo- kimi-k2-0711-preview- kimi-k2-0905-preview-`,
	"zhipuai":    `glm-4-plus- glm-4-air glm-4-long- glm-4-flashx- glm-5-turbo-`,
	"alibaba":    `qwen-max- qwen-plus- qwen-turbo- qwen-flash- qwen3-max- qwen3-coder-plus-`,
}

var closedOnBedrock = []string{"anthropic.claude", "amazon.nova", "amazon.titan", "openai.gpt-5", "openai.gpt-6"}

// vendorOf returns the id of the only provider that makes and serves a model, or "".
func vendorOf(name string) string {
	// Only the start counts: open models are named after those they were distilled from.
	name += "-"
	for vendor, prefixes := range closedModels {
		for prefix := range strings.FieldsSeq(prefixes) {
			if strings.HasPrefix(name, prefix) {
				return vendor
			}
		}
	}
	return ""
}

// isHostedOnly reports whether a model cannot run on the user's machine.
func isHostedOnly(name string) bool {
	if strings.HasSuffix(name, "-cloud") || strings.HasSuffix(name, ":cloud") {
		return true // Ollama passes these on to its own service
	}
	base := baseName(name)
	contains := func(part string) bool { return strings.Contains(base, part) }
	return vendorOf(base) != "" || slices.ContainsFunc(closedOnBedrock, contains)
}
