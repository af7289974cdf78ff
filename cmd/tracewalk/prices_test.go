package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/price/genai"
	"github.com/tracewalk/tracewalk/model/price/list"
)

const newerPrices = `[{"id": "openai", "model_match": {"starts_with": "gpt-"}, "models": [
	{"id": "gpt-4o", "match": {"equals": "gpt-4o"}, "prices": {"input_mtok": 1.11, "output_mtok": 2}},
	{"id": "gpt-9", "match": {"equals": "gpt-9"}, "prices": {"input_mtok": 9.99, "output_mtok": 2}}]}]`

// inEmptyHome returns a function that runs a command, and gives its output and its error as one text.
func inEmptyHome(t *testing.T) func(args ...string) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "AppData"} {
		t.Setenv(name, home)
	}
	return func(args ...string) string {
		var out strings.Builder
		root := newRootCommand()
		root.SetOut(&out)
		root.SetArgs(args)
		if err := root.ExecuteContext(t.Context()); err != nil {
			out.WriteString("error: " + err.Error())
		}
		return out.String()
	}
}

func expectPart(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("no %q in:\n%s", want, got)
	}
}

func TestPricesUpdate(t *testing.T) {
	run := inEmptyHome(t)
	t.Setenv("TRACEWALK_TOKEN", "secret")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("a credential was sent")
		}
		bodies := map[string]string{
			"/good": newerPrices, "/cut": newerPrices[:100], "/page": "<html>", "/empty": "[]", "/object": `{"error": 1}`,
			"/negative": strings.Replace(newerPrices, "1.11", "-1", 1),
		}
		if bodies[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write([]byte(bodies[r.URL.Path]))
	}))
	defer server.Close()

	expectPart(t, run("prices", "gpt-9"), "or run tracewalk prices update")
	expectPart(t, run("prices", "update", server.URL+"/good"), "2 models")
	for path, want := range map[string]string{
		"/cut": "no genai-prices list", "/page": "no genai-prices list", "/object": "unexpected object",
		"/empty": "no models", "/negative": "negative", "/absent": "404",
	} {
		got := run("prices", "update", server.URL+path)
		expectPart(t, got, "error: prices are unchanged")
		expectPart(t, got, want)
	}
	expectPart(t, run("prices", "update", "prices.json"), "must start with https://")

	expectPart(t, run("prices"), "Fetched:")
	expectPart(t, run("prices", "gpt-9"), "$9.99")
	expectPart(t, run("prices", "gpt-4o"), "$1.11")
	expectPart(t, run("prices", "claude-haiku-4-5"), list.BuiltIn().Name)
	expectPart(t, run("prices", "gpt-4o", "--price", "gpt-4o=7/8/1/9"), "$9.00")

	calls := filepath.Join(t.TempDir(), "calls.csv")
	if err := os.WriteFile(calls, []byte("model,input_tokens,output_tokens\ngpt-9,1000000,0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	expectPart(t, run("stats", calls, "--json"), `"cost": 9.99`)
}

func TestOldOrDamagedUpdateIsNotUsed(t *testing.T) {
	run := inEmptyHome(t)
	converted := func(age time.Duration) string {
		text, err := genai.Convert([]byte(newerPrices), "a list", list.BuiltIn().Date.Add(-age))
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	path, _ := updatedPricesPath()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	for reason, text := range map[string]string{
		"the built-in list is newer": converted(time.Hour),
		"it is damaged":              strings.Replace(converted(-time.Hour), "9.99", "9.9", 1),
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		expectPart(t, run("prices"), reason)
		expectPart(t, run("prices", "gpt-4o"), "$2.50")
	}
}

func TestDefaultAddressOfThePriceList(t *testing.T) {
	const want = "https://raw.githubusercontent.com/pydantic/genai-prices/main/prices/new_data/v2/data.json"
	if got := priceListAddress(nil); got != want {
		t.Errorf("got %s", got)
	}
}
