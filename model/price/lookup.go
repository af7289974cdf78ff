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
		for _, try := range readings(route, name) {
			if entry, ok := try.provider.Find(try.name); ok {
				return entry, true
			}
		}
	}
	return list.Entry{}, false
}

// reading is one way to understand a recorded name. Its provider may be nil.
type reading struct {
	provider *list.Provider
	name     string
}

// readings lists the ways to understand a name, the most literal first. None
// of them matches by likeness.
func readings(route model.Route, name string) []reading {
	byAddress := providerAt(route.Address)
	// Gemini writes models/NAME, and Vertex publishers/google/models/NAME.
	if strings.HasPrefix(name, "models/") || strings.Contains(name, "publishers/") {
		name = baseName(name)
	}
	byModel := reading{list.ProviderOf(name), name}
	var byPrefix, byRouter reading
	if prefix, rest, routed := cutProvider(name); routed {
		byPrefix = reading{providerNamed(prefix), rest}
		byRouter = reading{list.ProviderNamed("openrouter"), name}
	}
	var onBedrock reading
	if bedrockStyle(name) {
		onBedrock = reading{list.ProviderNamed("aws"), name}
	}
	switch route.Provider {
	case "":
		return []reading{{byAddress, name}, byModel, onBedrock, byPrefix, byRouter}
	case "litellm":
		return []reading{byPrefix, {byAddress, name}, byModel, onBedrock, byRouter}
	}
	// The provider may be a framework, or "openai" for any compatible endpoint.
	return []reading{{providerNamed(route.Provider), name}, {byAddress, name}, onBedrock, byPrefix, byRouter, byModel}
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

// bedrockStyle reports whether a name starts with a region or vendor and a
// dot, as in us.anthropic.claude-opus-5 or meta.llama3-8b-instruct-v1:0.
func bedrockStyle(name string) bool {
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
