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
	case isLocalServer(route.Provider), routed && isLocalServer(prefix):
		return "its provider is a local server"
	case isLocalAddress(host, port):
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
	closedPrefixes = []string{
		"gpt-3", "gpt-4", "gpt-5", "gpt-6", "gpt-audio", "gpt-chat", "gpt-image", "gpt-realtime", "chatgpt-", "codex-",
		"ft:gpt-", "o1-", "o3-", "o4-", "text-embedding-3-", "text-embedding-ada-",
		"claude-", "gemini-", "grok-", "sonar-", "voyage-", "deepseek-chat-", "deepseek-reasoner-",
	}
	closedOnBedrock = []string{"anthropic.claude", "amazon.nova", "amazon.titan", "openai.gpt-5", "openai.gpt-6"}
)

// isHostedOnly reports whether a model cannot run on the user's machine.
func isHostedOnly(name string) bool {
	if strings.HasSuffix(name, "-cloud") || strings.HasSuffix(name, ":cloud") {
		return true // Ollama passes these on to its own service
	}
	// Only the start counts: open models are named after those they were distilled from.
	base := baseName(name) + "-"
	startsWith := func(prefix string) bool { return strings.HasPrefix(base, prefix) }
	contains := func(part string) bool { return strings.Contains(base, part) }
	return slices.ContainsFunc(closedPrefixes, startsWith) || slices.ContainsFunc(closedOnBedrock, contains)
}

// localServers are written without punctuation, which each framework adds in its own way.
var localServers = []string{
	"ollama", "lmstudio", "llamacpp", "llamafile", "vllm", "hostedvllm", "sglang", "koboldcpp", "gpt4all",
	"mlx", "local", "foundrylocal", "dockermodelrunner", "oobabooga", "textgenerationwebui",
}

// isLocalServer reports whether a provider's name is that of a program which serves models locally.
func isLocalServer(provider string) bool {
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
	// meshVPN is the shared address space, which Tailscale and the like use.
	meshVPN = netip.MustParsePrefix("100.64.0.0/10")
)

const ollamaCloud = "ollama.com"

func isLocalAddress(host, port string) bool {
	return isLocalHost(host) || slices.Contains(localPorts, port)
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
