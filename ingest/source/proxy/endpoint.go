package proxy

import (
	"net/http"
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
)

// callPaths are the ends of the paths to which model calls are sent. Only the end counts,
// since gateways and clouds put their own parts before it.
var callPaths = []struct {
	suffix string
	kind   record.Kind
}{
	{"/completions", record.KindChat}, // OpenAI's chat, and its older text completions
	{"/responses", record.KindChat},
	{"/responses/compact", record.KindChat},
	{"/embeddings", record.KindEmbedding},
	{"/messages", record.KindChat}, // Anthropic
	{":generateContent", record.KindChat},
	{":streamGenerateContent", record.KindChat},
	{":embedContent", record.KindEmbedding},
	{":batchEmbedContents", record.KindEmbedding},
	{"/api/chat", record.KindChat}, // Ollama
	{"/api/generate", record.KindChat},
	{"/api/embed", record.KindEmbedding},
}

// kindOf returns the kind of call that a request is, or KindNone if it is no call.
func kindOf(r *http.Request) record.Kind {
	path := strings.TrimSuffix(r.URL.Path, "/")
	addsToThread := strings.Contains(path, "/threads/") // OpenAI's path for that also ends in /messages
	if r.Method != http.MethodPost || addsToThread {
		return record.KindNone
	}
	for _, call := range callPaths {
		if strings.HasSuffix(path, call.suffix) {
			return call.kind
		}
	}
	return record.KindNone
}

// modelInPath returns the model of a path such as /v1beta/models/NAME:generateContent, or "".
func modelInPath(path string) string {
	_, rest, _ := strings.Cut(path, "/models/")
	name, _, _ := strings.Cut(rest, ":")
	return name
}

// isOllamaPath reports whether a path is one of Ollama's own API.
func isOllamaPath(path string) bool {
	return strings.HasSuffix(path[:strings.LastIndexByte(path, '/')+1], "/api/")
}

// maySpend reports whether a request that is no known call could still cost money.
func maySpend(r *http.Request) bool {
	if r.Header.Get("Upgrade") != "" {
		return true
	}
	path := r.URL.Path
	countsTokens := strings.HasSuffix(path, "_tokens") || strings.HasSuffix(path, ":countTokens")
	return r.Method == http.MethodPost && !countsTokens && !isOllamaPath(path)
}
