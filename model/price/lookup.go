package price

import (
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price/list"
)

// Listing is a model's entry in a list, with what supplement.go adds to it.
type Listing struct {
	list.Entry
	// Regions has the factor by which each region multiplies the rate of every token.
	Regions map[string]float64
	Sources []string
}

// lookUp finds a normalised route by the response's model, or else the request's, which
// on Azure may be only a deployment's name. The lists are in order of preference.
func lookUp(lists []*list.List, route model.Route) (Listing, bool) {
	for _, name := range []string{route.Model, route.RequestModel} {
		if name == "" {
			continue
		}
		if listing, ok := lookUpName(lists, route, name); ok {
			return listing, true
		}
		// Claude Code adds a suffix such as [1m], which does not name another model.
		if bare, _, hasSuffix := strings.Cut(name, "["); hasSuffix {
			if listing, ok := lookUpName(lists, route, bare); ok {
				return listing, true
			}
		}
	}
	return Listing{}, false
}

// lookUpName tries each way to understand a name in every list before it tries the next way.
func lookUpName(lists []*list.List, route model.Route, name string) (Listing, bool) {
	ways := make([][]candidate, len(lists))
	for i, prices := range lists {
		ways[i] = candidates(prices, route, name)
	}
	for way := range ways[0] {
		for i, prices := range lists {
			if listing, ok := ways[i][way].find(prices); ok {
				return listing, true
			}
		}
		if listing, ok := findExtraModel(ways[len(lists)-1][way]); ok {
			listing.supplement()
			return listing, true
		}
	}
	return Listing{}, false
}

// candidate is a provider to look in, which may be nil, and a name to look for.
type candidate struct {
	provider *list.Provider
	name     string
}

// find looks for the candidate in the list that its provider belongs to.
func (c candidate) find(prices *list.List) (Listing, bool) {
	entry, ok := c.provider.Find(c.name)
	if !ok {
		return Listing{}, false
	}
	listing := Listing{Entry: entry, Sources: []string{prices.String()}}
	if entry.Provider == c.provider.ID() {
		listing.supplement()
	}
	return listing, true
}

// candidates lists the ways to understand a name, the most literal first. None
// of them matches by likeness.
func candidates(prices *list.List, route model.Route, name string) []candidate {
	// Gemini writes models/NAME, and Vertex publishers/google/models/NAME.
	if strings.HasPrefix(name, "models/") || strings.Contains(name, "publishers/") {
		name = baseName(name)
	}
	byAddress := candidate{providerAt(prices, route.Address), name}
	byModel := candidate{prices.ProviderOf(name), name}
	if vendor := vendorOf(name); byModel.provider == nil && vendor != "" {
		byModel.provider = prices.ProviderNamed(vendor)
	}
	var byPrefix, byRouter candidate
	if prefix, rest, routed := cutProvider(name); routed {
		byPrefix = candidate{providerNamed(prices, prefix), rest}
		byRouter = candidate{prices.ProviderNamed("openrouter"), name}
	}
	var onBedrock candidate
	if isBedrockName(name) {
		onBedrock = candidate{prices.ProviderNamed("aws"), name}
	}
	switch route.Provider {
	case "":
		return []candidate{byAddress, byModel, onBedrock, byPrefix, byRouter}
	case "litellm": // it names the real provider before the model
		return []candidate{byPrefix, byAddress, byModel, onBedrock, byRouter}
	}
	// The provider may be a framework, or "openai" for any compatible endpoint.
	byProvider := candidate{providerNamed(prices, route.Provider), name}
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
func providerNamed(prices *list.List, name string) *list.Provider {
	// Frameworks add the API after a dot: groq.chat, azure.ai.openai.
	head, _, _ := strings.Cut(name, ".")
	if strings.HasPrefix(head, "azure") {
		return prices.ProviderNamed("azure")
	}
	if id, ok := providerSpellings[head]; ok {
		return prices.ProviderNamed(id)
	}
	if provider := prices.ProviderNamed(name); provider != nil {
		return provider
	}
	return prices.ProviderNamed(head)
}
