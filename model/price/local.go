package price

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tracewalk/tracewalk/model"
)

// whyLocal gives the evidence that a normalised route ends at a local server,
// or "" when it does not.
func whyLocal(route model.Route) string {
	host, port := hostAndPort(route.Address)
	prefix, rest, routed := cutProvider(route.Model)
	namesOllamaCloud := strings.HasPrefix(route.Provider, "ollama") && strings.HasSuffix(route.Provider, "cloud")
	switch {
	case isHostedOnly(route.Model), isHostedOnly(rest):
		return ""
	case host == ollamaCloud, namesOllamaCloud:
		return ""
	case isOneOf(route.Provider, localServers), routed && isOneOf(prefix, localServers):
		return "its provider is a local server"
	case isLocalAddress(host, port) && !namesPaidService(route):
		return "its address is a local server"
	case route.LocalTimings:
		return "it has Ollama's timings"
	case hasOllamaTag(route.Model), hasOllamaTag(route.RequestModel):
		return "its model has an Ollama tag"
	}
	return ""
}

// hostingServices run other makers' models for pay. They are written without punctuation.
var hostingServices = []string{
	"openrouter", "groq", "together", "fireworks", "cerebras", "deepinfra", "sambanova", "novita", "baseten",
	"aws", "bedrock", "azure", "vertex", "gcp", "databricks", "cloudflare",
}

// vendorAPIs are the makers of open models that also host them.
var vendorAPIs = []string{"mistral", "deepseek", "cohere", "moonshot", "zhipu", "zai", "minimax", "perplexity", "dashscope"}

// namesPaidService reports whether a route says that its model is served by a company, so
// that a local address is only a proxy. Before a model's name, a maker is no such sign,
// since that is also how hubs name the weights. Only an API has an alias such as "-latest".
func namesPaidService(route model.Route) bool {
	prefix, _, _ := cutProvider(route.Model)
	byProvider := isOneOf(route.Provider, hostingServices) || isOneOf(route.Provider, vendorAPIs)
	byPrefix := isOneOf(prefix, hostingServices) && !isHubAccount(prefix)
	return byProvider || byPrefix || strings.HasSuffix(route.Model, "-latest")
}

// isHubAccount reports whether a hosting service also publishes weights under this name.
func isHubAccount(prefix string) bool {
	return slices.Contains([]string{"togethercomputer", "databricks", "sambanovasystems"}, prefix)
}

// localServers are programs that serve models locally. They are written without
// punctuation, which each framework adds in its own way.
var localServers = []string{
	"ollama", "lmstudio", "llamacpp", "llamafile", "vllm", "hostedvllm", "sglang", "koboldcpp", "gpt4all",
	"mlx", "local", "foundrylocal", "dockermodelrunner", "oobabooga", "textgenerationwebui",
}

// isOneOf reports whether a provider's name, without its punctuation, starts with one of names.
func isOneOf(provider string, names []string) bool {
	provider = strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_. ", r) {
			return -1
		}
		return r
	}, provider)
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(provider, name) })
}

var (
	localPorts   = []string{"11434", "1234", "12434"} // Ollama, LM Studio, Docker Model Runner
	localDomains = []string{".localhost", ".local", ".localdomain", ".lan", ".internal", ".home.arpa"}
	// meshVPN is the shared address space, which Tailscale and the like use.
	meshVPN = netip.MustParsePrefix("100.64.0.0/10")
)

const ollamaCloud = "ollama.com"

// gatewayWords in a host's name show that it passes calls on to others.
var gatewayWords = []string{"litellm", "gateway", "portkey", "helicone", "bifrost", "openrouter"}

const liteLLMPort = "4000"

// isLocalAddress reports whether an address is that of a server which runs models for the
// user. A gateway is not, wherever it runs.
func isLocalAddress(host, port string) bool {
	if slices.Contains(localPorts, port) {
		return true
	}
	inHost := func(word string) bool { return strings.Contains(host, word) }
	isGateway := port == liteLLMPort || slices.ContainsFunc(gatewayWords, inHost)
	return isLocalHost(host) && !isGateway
}

// isLocalHost reports whether a host is this machine or one on the user's own network.
func isLocalHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		ip = ip.Unmap()
		thisMachine := ip.IsLoopback() || ip.IsUnspecified()
		ownNetwork := ip.IsPrivate() || ip.IsLinkLocalUnicast() || meshVPN.Contains(ip)
		return thisMachine || ownNetwork
	}
	if host != "" && !strings.Contains(host, ".") {
		return true // localhost, a container or a neighbour
	}
	return slices.ContainsFunc(localDomains, func(domain string) bool { return strings.HasSuffix(host, domain) })
}

// hostAndPort splits a URL, a host or a host with a port. What it cannot read is "".
func hostAndPort(address string) (host, port string) {
	if _, err := netip.ParseAddr(address); err == nil || address == "" {
		return address, "" // a bare IPv6 address is no valid URL host
	}
	parsed, err := url.Parse(asURL(address))
	if err != nil {
		return "", ""
	}
	return strings.TrimSuffix(parsed.Hostname(), "."), parsed.Port()
}

func asURL(address string) string {
	if strings.Contains(address, "://") {
		return address
	}
	return "https://" + address
}

// ollamaTag matches a size (8b, 1.5b, 8x7b, 270m, e4b), a quantisation or
// "latest", but not Bedrock's ":0", OpenRouter's ":free" or the model in
// "cerebras:qwen-3-32b".
var ollamaTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:\d+x|e)?\d+(?:\.\d+)?[mbt]|latest|(?:.*-)?(?:i?q\d_\w+|b?fp?16))(?:-|$)`)
})

func hasOllamaTag(name string) bool {
	_, tag, tagged := strings.Cut(baseName(name), ":")
	return tagged && !strings.Contains(tag, ":") && ollamaTag().MatchString(tag)
}
