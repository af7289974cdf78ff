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
	switch {
	case vendorOnly(route.Model), vendorOnly(rest):
		return ""
	case host == ollamaCloud, strings.HasPrefix(route.Provider, "ollama") && strings.HasSuffix(route.Provider, "cloud"):
		return ""
	case localServer(route.Provider), routed && localServer(prefix):
		return "its provider is a local server"
	case localAddress(host, port):
		return "its address is a local server"
	case route.LocalTimings:
		return "it has Ollama's timings"
	case hasOllamaTag(route.Model), hasOllamaTag(route.RequestModel):
		return "its model has an Ollama tag"
	}
	return ""
}

// These models have no public weights, so a local address is only a proxy.
var (
	closedFamilies = []string{
		"gpt-3", "gpt-4", "gpt-5", "gpt-6", "gpt-audio", "gpt-chat", "gpt-image", "gpt-realtime", "chatgpt-", "codex-",
		"ft:gpt-", "o1-", "o3-", "o4-", "text-embedding-3-", "text-embedding-ada-",
		"claude-", "gemini-", "grok-", "sonar-", "voyage-", "deepseek-chat-", "deepseek-reasoner-",
	}
	closedOnBedrock = []string{"anthropic.claude", "amazon.nova", "amazon.titan", "openai.gpt-5", "openai.gpt-6"}
)

func vendorOnly(name string) bool {
	// Only the start counts: open models are named after those they were distilled from.
	base := baseName(name) + "-"
	return strings.HasSuffix(name, "-cloud") || strings.HasSuffix(name, ":cloud") ||
		slices.ContainsFunc(closedFamilies, func(family string) bool { return strings.HasPrefix(base, family) }) ||
		slices.ContainsFunc(closedOnBedrock, func(family string) bool { return strings.Contains(base, family) })
}

// localServers are written without punctuation, which each framework adds in its own way.
var localServers = []string{
	"ollama", "lmstudio", "llamacpp", "llamafile", "vllm", "hostedvllm", "sglang", "koboldcpp", "gpt4all",
	"mlx", "local", "foundrylocal", "dockermodelrunner", "oobabooga", "textgenerationwebui",
}

func localServer(provider string) bool {
	provider = strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_. ", r) {
			return -1
		}
		return r
	}, provider)
	return slices.ContainsFunc(localServers, func(server string) bool { return strings.HasPrefix(provider, server) })
}

var (
	localPorts   = []string{"11434", "1234", "12434"} // Ollama, LM Studio, Docker Model Runner
	localDomains = []string{".localhost", ".local", ".localdomain", ".lan", ".internal", ".home.arpa"}
)

const ollamaCloud = "ollama.com"

func localAddress(host, port string) bool {
	return localHost(host) || slices.Contains(localPorts, port)
}

func localHost(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		ip = ip.Unmap()
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsLinkLocalUnicast() || ip.IsUnspecified() ||
			netip.MustParsePrefix("100.64.0.0/10").Contains(ip) // mesh VPNs
	}
	// A name without a dot is localhost, a container or a neighbour.
	return host != "" && !strings.Contains(host, ".") ||
		slices.ContainsFunc(localDomains, func(domain string) bool { return strings.HasSuffix(host, domain) })
}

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
