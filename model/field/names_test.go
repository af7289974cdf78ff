package field

import "testing"

func TestMaskName(t *testing.T) {
	for name, want := range map[string]string{
		"handle_request":                       "handle_request",
		"claude-3-5-sonnet@20240620":           "claude-3-5-sonnet@20240620",
		"@cf/meta/llama-3.1-8b":                "@cf/meta/llama-3.1-8b",
		"GET /users/{id}":                      "GET /users/{id}",
		"Is it done?":                          "Is it done?",
		"127.0.0.1":                            "127.0.0.1",
		"192.0.2.7":                            "§",
		"zoë.o'x+1@exämple.co.uk":              "§",
		"mail a@example.com and b@example.com": "mail § and §",
		"GET /u/a%40example.com/orders":        "GET /u/§/orders",
		"GET /search?q=a@example.com&n=2 done": "GET /search?§ done",
		"search?q=1":                           "search?§",
		"https://example.com/a?secret":         "https://example.com/a?§",
		"https://example.com/a#token=1":        "https://example.com/a#§",
		"postgres://me:p!w@db/shop":            "postgres://§/shop",
		"~/clients/acme/m.gguf":                "~/§/m.gguf",
		"/home/user":                           "/§",
		"read /Users/user/tax/2026/a.txt now":  "read /§/a.txt now",
		"/mnt/c/Users/Some Name/llama.gguf":    "/mnt/c/§/llama.gguf",
		`c:\users\Some Name\models\llama.gguf`: `c:\§\llama.gguf`,
	} {
		masked := MaskName(name)
		if got := pseudonymPattern().ReplaceAllString(masked, "§"); got != want {
			t.Errorf("%q is masked as %q, want %q", name, got, want)
		}
		if again := MaskName(masked); again != masked || MaskName(name) != masked {
			t.Errorf("%q is masked as %q, and that as %q", name, masked, again)
		}
	}
}

func TestNamesThatDifferStayDifferent(t *testing.T) {
	for _, pair := range [][2]string{
		{"a@example.com", "b@example.com"}, {"/home/a/m", "/home/b/m"}, {"/home/a/x/m", "/home/a/y/m"}, {"/s?q=1", "/s?q=2"},
	} {
		if MaskName(pair[0]) == MaskName(pair[1]) {
			t.Errorf("%q have become one", pair)
		}
	}
}

func TestAMaskedTitleIsAPlainIdentifierOfTheSameKind(t *testing.T) {
	for _, title := range []string{"Search the web for cats", "write the answer"} {
		if masked := MaskTitle(title); !IsIdentifier(masked) || NamesRetrieval(masked) != NamesRetrieval(title) {
			t.Errorf("%q is masked as %q", title, masked)
		}
	}
}
