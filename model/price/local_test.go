package price_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price"
)

func checkLocal(t *testing.T, route model.Route, want bool) {
	t.Helper()
	if _, source := price.New().Tariff(route).Cost(&ordinary); (source == model.PriceLocal) != want {
		t.Errorf("%+v is %v, want local = %v", route, source, want)
	}
}

func TestLocalByProvider(t *testing.T) {
	for provider, want := range map[string]bool{
		"Ollama": true, "ollama.chat": true, "ollama_chat": true, "LM Studio": true, "llama.cpp": true, "hosted_vllm": true,
		"local.chat": true, "ollama-cloud": false, "openai": false, "llamaindex": false, "meta_llama": false, "": false,
	} {
		checkLocal(t, model.Route{Model: "deepseek-r1", Provider: provider}, want)
	}
}

func TestLocalByAddress(t *testing.T) {
	for address, want := range map[string]bool{
		"localhost": true, "http://127.0.0.1:8080/v1": true, "::1": true, "[::1]:8000": true, "0.0.0.0:8000": true,
		"192.168.1.20": true, "10.0.0.5:8000": true, "100.100.1.2": true, "host.docker.internal": true,
		"http://llm:8000": true, "studio.local.": true, "gpu.example.com:11434": true,
		"api.deepseek.com": false, "172.32.0.1": false, "localhost.example.com": false, "not an address": false,
	} {
		checkLocal(t, model.Route{Model: "deepseek-r1", Provider: "openai", Address: address}, want)
	}
}

func TestLocalByName(t *testing.T) {
	for name, want := range map[string]bool{
		"deepseek-r1:1.5b": true, "mixtral:8x7b": true, "gemma3:270m": true, "gemma3n:e4b": true, "gpt-oss:20b": true,
		"qwen3:30b-a3b-q4_K_M": true, "deepseek-r1:latest": true, "hf.co/org/model-GGUF:Q4_K_M": true, "ollama/mistral": true,
		"nvidia.nemotron-nano-3-30b:0": false, "qwen/qwen3-8b:free": false, "ft:davinci-002:org::8b": false,
		"llama-3.1-8b-instant": false, "gpt-oss:120b-cloud": false, "cerebras:qwen-3-32b": false, "ollama:phi4": true,
	} {
		checkLocal(t, model.Route{Model: name}, want)
	}
}

func TestVendorOnlyModelsAreNeverLocal(t *testing.T) {
	for name, want := range map[string]bool{
		"gpt-4o": false, "o3": false, "openai/gpt-5-mini": false, "claude-sonnet-4-5": false, "gemini-2.5-pro": false,
		"us.anthropic.claude-opus-5": false, "openai:gpt-4o": false, "glm-4.6:cloud": false, "qwen3-coder:480b-cloud": false,
		"llama3.2": true, "gemma3": true, "gpt-oss": true, "qwen3-14b-claude-distill": true,
	} {
		checkLocal(t, model.Route{Model: name, LocalTimings: true}, want)
		checkLocal(t, model.Route{Model: name, Provider: "ollama", Address: "localhost:11434"}, want)
	}
	checkLocal(t, model.Route{Model: "gpt-oss:120b", Provider: "ollama", Address: "https://ollama.com"}, false)
}
