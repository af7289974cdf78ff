package proxy

import (
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// These tests only compare addresses. Nothing here opens a connection.

func TestUpstreamOfAVariable(t *testing.T) {
	for _, test := range []struct{ name, environment, want string }{
		{"OPENAI_BASE_URL", "", "https://api.openai.com/v1"},
		{"ANTHROPIC_BASE_URL", "", "https://api.anthropic.com"},
		{"GOOGLE_GEMINI_BASE_URL", "", "https://generativelanguage.googleapis.com"},
		{"OLLAMA_HOST", "", "http://127.0.0.1:11434"},
		{"OPENAI_BASE_URL", "OPENAI_BASE_URL=https://gateway.test/a/v1/", "https://gateway.test/a/v1/"},
		{"OPENAI_BASE_URL", "OPENAI_BASE_URL=gateway.test", "a warning"},
		{"OPENAI_BASE_URL", "OPENAI_API_BASE=https://gateway.test", "a warning"},
		{"OPENAI_API_BASE", "OPENAI_API_BASE=https://gateway.test", "https://gateway.test"},
		{"OPENAI_API_BASE", "", "<nil>"},
		{"OLLAMA_HOST", "OLLAMA_HOST=0.0.0.0", "http://127.0.0.1:11434"},
		{"OLLAMA_HOST", "OLLAMA_HOST=:8080", "http://127.0.0.1:8080"},
		{"OLLAMA_HOST", "OLLAMA_HOST=box.test/llm", "http://box.test:11434/llm"},
		{"OLLAMA_HOST", "OLLAMA_HOST=[::1]", "http://[::1]:11434"},
		{"OLLAMA_HOST", "OLLAMA_HOST=https://box.test", "https://box.test"},
	} {
		name, value, _ := strings.Cut(test.environment, "=")
		variable := Variables[slices.IndexFunc(Variables, func(v Variable) bool { return v.Name == test.name })]
		upstream, err := variable.Upstream(func(key string) string { return map[string]string{name: value}[key] })
		got := fmt.Sprint(upstream)
		if err != nil {
			got = "a warning"
		}
		if got != test.want {
			t.Errorf("%s with %q: got %s, want %s", test.name, test.environment, got, test.want)
		}
	}
}

func TestParseUpstream(t *testing.T) {
	for text, want := range map[string]string{
		"localhost:11434": "http://localhost:11434", "gateway.test/v1": "https://gateway.test/v1",
		"ftp://a.test": "<nil>", "http://me:SECRET@a.test": "<nil>", "http://a.test/?key=SECRET": "<nil>", "http://[SECRET": "<nil>",
	} {
		if got, err := ParseUpstream(text); fmt.Sprint(got) != want || strings.Contains(fmt.Sprint(err), "SECRET") {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestAnthropicsOwnAddressGetsItsVersion(t *testing.T) {
	for _, test := range [][3]string{
		{anthropicHost, "/messages", "/v1/messages"}, {anthropicHost, "/v1/messages", "/v1/messages"}, {"gateway.test", "/messages", "/messages"},
	} {
		in := httptest.NewRequest("POST", test[1], nil)
		r := &httputil.ProxyRequest{In: in, Out: in.Clone(t.Context())}
		(&forwarder{upstream: &url.URL{Scheme: "https", Host: test[0]}}).rewrite(r)
		if got := r.Out.URL.String(); got != "https://"+test[0]+test[2] {
			t.Errorf("%v: got %s", test, got)
		}
	}
}
