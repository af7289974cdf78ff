package field

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestOrdinaryNamesArePlainIdentifiers(t *testing.T) {
	for name := range strings.FieldsSeq(`lookup_order getUserById step-12 gpt-4o-mini getUserByIdOrName convertS3PdfToText
		XMLHttpRequest parseHTMLToPDFDocument RunnableSequence ChatOpenAI mcp__github__create_pull_request text2sql
		Mixtral-8x7B-Instruct-v0.1 internationalization getcustomerorderhistory TOOL_CALL_STARTED AUTHENTICATION skill_lookup
		sk_learn_fit k8s.pod.restart llm.v2.rag_qa base64UrlDecode oauth2TokenRefresh getEC2InstanceIPv4Address
		cache_creation.ephemeral_5m_input_tokens cacheReadInputTokens hidden-kqzrwmvbtxcx ai.generateText.doGenerate`) {
		if !IsIdentifier(name) {
			t.Errorf("%s is no identifier", name)
		}
	}
}

func TestAFineTunedModelIsNoSecret(t *testing.T) {
	if LooksLikeSecret("ft:gpt-4o-mini:acme::9XkQ2zPw") || !LooksLikeSecret("bot:9XkQ2zPw") {
		t.Error("only the prefix tells the two apart")
	}
}

func TestKeysAreNoPlainIdentifiers(t *testing.T) {
	for _, key := range []string{
		"sk-abc", "sk-proj-abcdef", "ghp_" + "abcdef", // a vendor's prefix
		"QWERTYUIOPASDFGH", "key_abcdefghijklmnopqrstuvwxyz", "deadbeefcafe12ab", // one case
		"hf_xKqPzRtLmWvBnYcD", "tok.aB3dE9fGhJ", // changes at random
	} {
		if IsIdentifier(key) {
			t.Errorf("%s is an identifier", key)
		}
	}
}

func TestNearlyNoRandomKeyIsAPlainIdentifier(t *testing.T) {
	const trials, length = 5000, 32
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{small, capitals + digits, small + digits, small + capitals, small + capitals + digits, small + capitals + digits + "-_"} {
		passed := 0
		for range trials {
			key := make([]byte, length)
			for i := range key {
				key[i] = alphabet[random.IntN(len(alphabet))]
			}
			if IsIdentifier(string(key)) {
				passed++
			}
		}
		if passed > trials/100 {
			t.Errorf("%d of %d keys from %s pass", passed, trials, alphabet)
		}
	}
}
