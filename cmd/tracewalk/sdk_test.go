//go:build linux

package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/source/proxy/proxytest"
)

// These tests run real SDKs under run, against a model server of their own. They are skipped
// unless TRACEWALK_SDKS names a folder that has the SDKs: see docs/architecture.md.

// sdkFolder also makes sure that an SDK can reach nothing but this test's servers.
func sdkFolder(tb testing.TB) string {
	folder := os.Getenv("TRACEWALK_SDKS")
	if folder == "" {
		tb.Skip("TRACEWALK_SDKS is not set")
	}
	interfaces, err := net.Interfaces()
	reachesOut := func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 }
	if err != nil || slices.ContainsFunc(interfaces, reachesOut) {
		tb.Fatal("run this under unshare -n, with only loopback up")
	}
	return folder
}

// sdkRig is a runRig whose folder has the programs of testdata/sdks.
type sdkRig struct {
	*runRig
	sdks string
}

func newSDKRig(t *testing.T) sdkRig {
	r := sdkRig{sdks: sdkFolder(t), runRig: newRunRig(t)}
	r.environment = append(r.environment, "OPENAI_API_KEY="+agentKey, "ANTHROPIC_API_KEY="+agentKey, "GEMINI_API_KEY="+agentKey, "LITELLM_LOCAL_MODEL_COST_MAP=True")
	if err := os.CopyFS(r.folder, os.DirFS("testdata/sdks")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(r.sdks, "node_modules"), filepath.Join(r.folder, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return r
}

var pythonImport = regexp.MustCompile(`(?m)^(?:from|import) (\w+)`)

// interpreter returns node, or the first Python that has all that a program imports.
func (r sdkRig) interpreter(program string) string {
	if filepath.Ext(program) == ".mjs" {
		return "node"
	}
	modules := firstGroups(pythonImport, r.read(program))
	pythons, _ := filepath.Glob(filepath.Join(r.sdks, "*", "bin", "python"))
	for _, python := range pythons {
		const hasAll = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"
		if exec.Command(python, append([]string{"-I", "-c", hasAll}, modules...)...).Run() == nil {
			return python
		}
	}
	r.Skipf("no Python has %s", modules)
	return ""
}

// expectTrace checks the recording, and that it has the tool that the server asks for so many times.
func (r sdkRig) expectTrace(tools int, names ...string) {
	r.Helper()
	r.expectLedger("run.jsonl")
	r.Log(r.run(0, words("tree run.jsonl"), names...))
	if got := strings.Count(r.run(0, words("tree run.jsonl --csv --where name:"+proxytest.Tool)), ",tool,"); got < tools {
		r.Errorf("%d tool steps, want %d", got, tools)
	}
	if strings.Contains(r.read("run.jsonl"), agentKey) {
		r.Error("the key was recorded")
	}
}

func TestSDKs(t *testing.T) {
	for _, test := range []struct {
		program string
		tools   int
		ownSpan string
	}{
		{"openai.mjs", 4, ""}, {"anthropic.mjs", 2, ""}, {"genai.mjs", 2, ""}, {"ollama.mjs", 2, ""}, {"plain_openai.py", 1, ""},
		{"openinference.mjs", 4, "OpenAI Chat Completions"}, {"langfuse.mjs", 0, "answer"},
	} {
		t.Run(test.program, func(t *testing.T) {
			r := newSDKRig(t)
			r.environment = append(r.environment, "NODE_OPTIONS=--import ./witness.mjs")
			flags := words("run --record run.jsonl --record-content")
			if test.program == "ollama.mjs" {
				flags = append(flags, "--proxy", r.server.URL, "--proxy-port", "11434")
			}
			t.Log(r.run(0, append(flags, r.interpreter(test.program), test.program)))
			r.expectTrace(test.tools, test.ownSpan)
			var bodies string
			for _, entry := range r.server.Ledger() {
				bodies += string(entry.Request) + string(entry.Response)
			}
			if got := r.read("bodies.txt"); got != bodies {
				t.Errorf("the program had:\n%s\nbut the server had:\n%s", got, bodies)
			}
		})
	}
}

// TestRecipes runs each program in docs/recipes.md, by each command in the block that follows it.
func TestRecipes(t *testing.T) {
	blocks := readPage(t, "docs/recipes.md").blocks
	for i, b := range blocks {
		program := map[string]string{"python": "agent.py", "js": "agent.mjs"}[b.language]
		if program == "" {
			continue
		}
		commands := strings.ReplaceAll(blocks[i+1].text, "\\\n", "")
		for command := range strings.Lines(commands) {
			if strings.Contains(command, program) {
				t.Run(program, func(t *testing.T) { runRecipe(newSDKRig(t), program, b.text, command) })
			}
		}
	}
}

func runRecipe(r sdkRig, program, source, command string) {
	if err := os.WriteFile(filepath.Join(r.folder, program), []byte(source), 0o600); err != nil {
		r.Fatal(err)
	}
	shell := r.command()
	shell.Path = "/bin/sh"
	command = strings.NewReplacer("tracewalk run ", "tracewalk run --record run.jsonl ", "python ", r.interpreter(program)+" ").Replace(command)
	shell.Args = []string{"sh", "-c", command}
	output, err := shell.CombinedOutput()
	r.Logf("%s%s", command, output)
	if err != nil {
		r.Fatal(err)
	}
	if !strings.Contains(command, "tracewalk run ") {
		r.run(0, words("redact trace.jsonl -o run.jsonl"))
	}
	r.expectTrace(min(strings.Count(source, proxytest.Tool), 1))
}
