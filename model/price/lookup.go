package price

import (
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price/list"
)

// lookUp finds a normalised route in the price list, by the response's model
// or else the request's, which on Azure may be only a deployment's name.
func lookUp(route model.Route) (list.Entry, bool) {
	for _, name := range []string{route.Model, route.RequestModel} {
		if name == "" {
			continue
		}
		for _, c := range candidates(route, name) {
			if entry, ok := c.provider.Find(c.name); ok {
				return entry, true
			}
		}
	}
	return list.Entry{}, false
}

// candidate is a provider to look in, which may be nil, and a name to look for.
type candidate struct {
	provider *list.Provider
	name     string
}

// candidates lists the ways to understand a name, the most literal first. None
// of them matches by likeness.
func candidates(route model.Route, name string) []candidate {
	// Gemini writes models/NAME, and Vertex publishers/google/models/NAME.
	if strings.HasPrefix(name, "models/") || strings.Contains(name, "publishers/") {
		name = baseName(name)
	}
	byAddress := candidate{providerAt(route.Address), name}
	byModel := candidate{list.ProviderOf(name), name}
	var byPrefix, byRouter candidate
	if prefix, rest, routed := cutProvider(name); routed {
		byPrefix = candidate{providerNamed(prefix), rest}
		byRouter = candidate{list.ProviderNamed("openrouter"), name}
	}
	var onBedrock candidate
	if isBedrockName(name) {
		onBedrock = candidate{list.ProviderNamed("aws"), name}
	}
	switch route.Provider {
	case "":
		return []candidate{byAddress, byModel, onBedrock, byPrefix, byRouter}
	case "litellm": // it names the real provider before the model
		return []candidate{byPrefix, byAddress, byModel, onBedrock, byRouter}
	}
	// The provider may be a framework, or "openai" for any compatible endpoint.
	byProvider := candidate{providerNamed(route.Provider), name}
	return []candidate{byProvider, byAddress, onBedrock, byPrefix, byRouter, byModel}
}

// cutProvider splits provider/model and provider:model. Whether the first part
// is a provider is for the caller to find out.
func cutProvider(name string) (provider, rest string, ok bool) {
	i := strings.IndexAny(name, "/:")
	if i < 0 {
		return "", "", false
	}
	return name[:i], name[i+1:], true
}

// isBedrockName reports whether a name starts with a region or vendor and a
// dot, as in us.anthropic.claude-opus-5 or meta.llama3-8b-instruct-v1:0.
func isBedrockName(name string) bool {
	head, _, dotted := strings.Cut(baseName(name), ".")
	return dotted && !strings.ContainsAny(head, "0123456789")
}

// providerSpellings maps what instrumentation writes to the list's own ids.
var providerSpellings = map[string]string{
	"az":           "azure",
	"gcp":          "google",
	"x_ai":         "x-ai",
	"togetherai":   "together",
	"fireworks_ai": "fireworks",
	"fireworks-ai": "fireworks",
	"z-ai":         "zai",
}

// providerNamed returns the listed provider that a recorded name stands for, or nil.
func providerNamed(name string) *list.Provider {
	// Frameworks add the API after a dot: groq.chat, azure.ai.openai.
	head, _, _ := strings.Cut(name, ".")
	if strings.HasPrefix(head, "azure") {
		return list.ProviderNamed("azure")
	}
	if id, ok := providerSpellings[head]; ok {
		return list.ProviderNamed(id)
	}
	if provider := list.ProviderNamed(name); provider != nil {
		return provider
	}
	return list.ProviderNamed(head)
}
