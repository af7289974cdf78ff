package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
)

// The vendors' own servers.
const (
	openAIHost    = "api.openai.com"
	anthropicHost = "api.anthropic.com"
	geminiHost    = "generativelanguage.googleapis.com"
)

// providerAt names them as OpenTelemetry does. Any other server may speak their APIs too.
var providerAt = map[string]string{openAIHost: "openai", anthropicHost: "anthropic", geminiHost: "gcp.gemini"}

// Variable is an environment variable from which SDKs take a server's address.
type Variable struct {
	Name string
	// Default is the address that SDKs use without it. A variable with none is changed
	// only if it is set.
	Default string
	// Overrides names a variable that some SDKs read only while this one is not set.
	Overrides string
}

// Variables lists those that lead a program to the proxy.
var Variables = []Variable{
	{Name: "OPENAI_BASE_URL", Default: "https://" + openAIHost + "/v1", Overrides: "OPENAI_API_BASE"},
	{Name: "ANTHROPIC_BASE_URL", Default: "https://" + anthropicHost},
	{Name: "GOOGLE_GEMINI_BASE_URL", Default: "https://" + geminiHost},
	{Name: ollamaVariable, Default: "http://127.0.0.1:" + ollamaPort},

	{Name: "AZURE_OPENAI_ENDPOINT"},
	{Name: "GOOGLE_VERTEX_BASE_URL"},
	// LangChain and LiteLLM have names of their own.
	{Name: "OPENAI_API_BASE"},
	{Name: "ANTHROPIC_API_BASE"},
	{Name: "ANTHROPIC_API_URL"},
	{Name: "GEMINI_API_BASE"},
	{Name: "OLLAMA_API_BASE"},
	{Name: "OLLAMA_BASE_URL"},
}

const (
	ollamaVariable = "OLLAMA_HOST"
	ollamaPort     = "11434"
)

// Upstream returns the address that the variable stands for in an environment. It returns
// nil if the variable is to be left alone, with an error if the user should know why. A
// variable is left alone wherever setting it could send a call, and its key, to another server.
func (v Variable) Upstream(getenv func(string) string) (*url.URL, error) {
	value := strings.TrimSpace(getenv(v.Name))
	switch {
	case value == "" && v.Overrides != "" && getenv(v.Overrides) != "":
		return nil, fmt.Errorf("%s is set and %s is not, so calls that go to %s are not recorded; set both to record all", v.Overrides, v.Name, v.Default)
	case value == "" && v.Default == "":
		return nil, nil
	case value != "" && v.Name == ollamaVariable:
		value = ollamaURL(value)
	}
	upstream, err := parseURL(cmp.Or(value, v.Default))
	if err != nil {
		return nil, fmt.Errorf("%s is left as it is, and its calls are not recorded: %w", v.Name, err)
	}
	return upstream, nil
}

// ollamaURL completes a value as Ollama does, which may be only a host or a port.
func ollamaURL(value string) string {
	value = strings.Trim(value, `"'`)
	if strings.Contains(value, "://") {
		return value
	}
	address, path, _ := strings.Cut(value, "/")
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
		port = ollamaPort
	}
	// The same variable tells the server where to listen, so it may name every address.
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return strings.TrimSuffix("http://"+net.JoinHostPort(host, port)+"/"+path, "/")
}

// parseURL never quotes the text in its error, since that may hold a key.
func parseURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("it is not an http or https address, such as http://localhost:11434")
	}
	return parsed, nil
}

// ParseUpstream reads the address of a server as the user typed it. Without a scheme, a
// loopback address is http, and any other is https.
func ParseUpstream(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		scheme := "https://"
		if bare, err := url.Parse("//" + text); err == nil && isLoopback(bare.Hostname()) {
			scheme = "http://"
		}
		text = scheme + text
	}
	upstream, err := parseURL(text)
	if err == nil && (upstream.User != nil || upstream.RawQuery != "") {
		return nil, errors.New("give the address with no password or query; the program sends its own keys")
	}
	return upstream, err
}
