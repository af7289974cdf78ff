package price

import "testing"

func TestPublicAddress(t *testing.T) {
	for address, want := range map[string]string{
		"": "", "192.168.1.20": "localhost", "http://pats-laptop:8000/v1": "localhost", "https://gpu.acme.example:11434": "localhost",
		"https://ollama.com/api": "ollama.com", "https://proxy.acme.example/v1?key=k": "",
		"acme.openai.azure.com": "provider:azure", "https://API.groq.com/openai/v1": "provider:groq",
	} {
		if got := PublicAddress(address); got != want || PublicAddress(got) != want {
			t.Errorf("%q gives %q and then %q, want %q", address, got, PublicAddress(got), want)
		}
	}
}
