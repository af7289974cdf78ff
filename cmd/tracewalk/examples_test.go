package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/rule"
)

var (
	// shellCommand is a line, or a line and its here-document.
	shellCommand = regexp.MustCompile(`(?ms)^[^\n]*<<'END'\n.*?^END$|^[^\n]+$`)
	exitNote     = regexp.MustCompile(`# exits (\d+)`)
	// invocation is the arguments of tracewalk, up to a pipe, a redirection, or the two spaces before a remark.
	invocation = regexp.MustCompile(`(?m)(?:^ *|\| )tracewalk((?: (?:'[^']*'|"[^"]*"|[^\s'"|<>#\\])+)*)(?: |$)`)
	shellWord  = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)
	goPackages = regexp.MustCompile(`\bgo (?:run|test|install|build) (\./[\w/-]*)`)
)

// workshop is a folder with a copy of the samples, and a home folder of its own.
type workshop struct {
	t   *testing.T
	dir string
}

func newWorkshop(t *testing.T) workshop {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need sh")
	}
	w := workshop{t, t.TempDir()}
	w.copy("sample-traces", "sample-traces")
	return w
}

func (w workshop) copy(to, folder string) {
	if err := os.CopyFS(filepath.Join(w.dir, to), os.DirFS(filepath.Join(repository, folder))); err != nil {
		w.t.Fatal(err)
	}
}

func (w workshop) write(name, text string) {
	path := filepath.Join(w.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		w.t.Fatal(err)
	}
}

// run returns all that a command prints, and its exit status.
func (w workshop) run(command string) (output string, status int) {
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir, cmd.WaitDelay = w.dir, time.Second
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(w.dir, ".home"), "TZ=UTC", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		w.t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// runBlock runs each use of tracewalk, which must succeed unless it has a note such as "# exits 1".
func (w workshop) runBlock(text string) (all string) {
	for _, command := range shellCommand.FindAllString(strings.ReplaceAll(text, "\\\n", " "), -1) {
		command = strings.Replace(command, "go run ./cmd/tracewalk", "tracewalk", 1)
		if !invocation.MatchString(command) && !strings.HasPrefix(command, "cat > ") {
			continue
		}
		want, _ := strconv.Atoi(strings.Join(firstGroups(exitNote, command), ""))
		output, status := w.run(command)
		all += output
		if status != want || strings.Contains(output, "no span matches") {
			w.t.Errorf("%s\nexits with %d, want %d and a match:\n%s", command, status, want, output)
		}
	}
	return all
}

// expectExcerpt wants whole lines of the output, in order, with … for each gap.
func expectExcerpt(t *testing.T, output, excerpt string) {
	t.Helper()
	rest := "\n" + output
	for part := range strings.SplitSeq(excerpt, "…\n") {
		_, after, found := strings.Cut(rest, "\n"+part)
		if !found {
			t.Errorf("the page shows:\n%s\nbut the output is:\n%s", part, output)
			return
		}
		rest = "\n" + after
	}
}

func TestManualCommands(t *testing.T) {
	for _, p := range manual(t) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			w, output := newWorkshop(t), ""
			for _, b := range p.blocks {
				switch {
				case b.language == "sh":
					output = w.runBlock(b.text)
				case b.language == "toml":
					w.write("example.toml", b.text)
					w.runBlock("tracewalk stats sample-traces --config example.toml")
				case b.language == "text" && b.follows == "sh" && output != "" && !invocation.MatchString(b.text):
					expectExcerpt(t, output, b.text)
				default:
					expectParsable(t, b.text)
				}
			}
			expectParsable(t, strings.Join(firstGroups(codeSpan, p.prose), "\n"))
			for _, folder := range firstGroups(goPackages, contentOf(t, p.name)) {
				if _, err := os.Stat(filepath.Join(repository, folder)); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestHelpExamples(t *testing.T) {
	w := newWorkshop(t)
	w.addWhatHelpNames()
	root := newRootCommand()
	for _, cmd := range append(root.Commands(), root) {
		expectParsable(t, cmd.Example)
		for example := range strings.Lines(cmd.Example) {
			command, _, _ := strings.Cut(strings.TrimSpace(example), "  ")
			if cmd.Name() == "tail" || strings.HasPrefix(command, "tracewalk run ") || strings.Contains(command, "--listen") || !strings.HasPrefix(command, "tracewalk ") {
				continue // it never ends, or needs another program
			}
			if strings.HasPrefix(command, "tracewalk prices update") {
				continue // it would use the network
			}
			output, status := w.run(command)
			if status != 0 && (status != exitBroken || cmd.Name() != "check") || strings.Contains(output, "no span matches") {
				t.Errorf("%s\nexits with %d:\n%s", command, status, output)
			}
		}
	}
}

// addWhatHelpNames makes the files and ids that the examples in the help have made up.
func (w workshop) addWhatHelpNames() {
	w.write("scores.csv", "trace_id,name,label\na32486bbc553a16d4e34ed8bea3fcbe0,correct,pass\n")
	w.write("db.jsonl", `{"trace_id":"t","span_id":"s","name":"query","db_latency_ms":120}`)
	renamed := strings.NewReplacer("87751d", "4bf92f", "run-a11466", "1f3a", "run-d6f646", "9c2e", "I am sorry", "a phrase from the answer")
	for to, from := range map[string]string{
		"trace.jsonl": "support-request.jsonl", "traces/support.jsonl": "support-request.jsonl",
		"before.jsonl": "before.jsonl", "old/trace.jsonl": "before.jsonl", "traces/before.jsonl": "before.jsonl",
		"after.jsonl": "after.jsonl", "new/trace.jsonl": "after.jsonl", "traces/after.jsonl": "after.jsonl",
		"token_usage.csv": "planner-critic/token_usage.csv",
	} {
		w.write(to, renamed.Replace(contentOf(w.t, "sample-traces/"+from)))
	}
	w.write(".home/.claude/projects/shop/4f2a.jsonl", fmt.Sprintf(
		`{"type":"assistant","sessionId":"4f2a","uuid":"u1","parentUuid":null,"timestamp":%q,"message":{"id":"m1","role":"assistant",`+
			`"model":"claude-sonnet-4-5","stop_reason":"end_turn","usage":{"input_tokens":9,"output_tokens":2}}}`+"\n",
		time.Now().UTC().Format(time.RFC3339)))
}

// expectParsable checks the flags of each use of tracewalk in text, and runs nothing.
func expectParsable(t *testing.T, text string) {
	t.Helper()
	for _, arguments := range firstGroups(invocation, text) {
		var words []string
		for _, match := range shellWord.FindAllStringSubmatch(arguments, -1) {
			words = append(words, strings.Join(match[1:], ""))
		}
		if err := parseOnly(words); err != nil {
			t.Errorf("tracewalk%s: %v", arguments, err)
		}
	}
}

// withSubcommands returns a command and all those below it, at any depth.
func withSubcommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range cmd.Commands() {
		all = append(all, withSubcommands(sub)...)
	}
	return all
}

func parseOnly(arguments []string) error {
	root := newRootCommand()
	for _, cmd := range withSubcommands(root) {
		cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
			cmd.Flags().Visit(func(flag *pflag.Flag) {
				if values, ok := flag.Value.(pflag.SliceValue); ok {
					for _, value := range values.GetSlice() {
						err = errors.Join(err, parseValue(flag.Name, value))
					}
				}
			})
			return err
		}
	}
	root.SetArgs(append([]string{}, arguments...)) // nil would mean the test's own
	root.SetOut(new(bytes.Buffer))
	return root.Execute()
}

func parseValue(flag, value string) (err error) {
	switch flag {
	case "where":
		_, err = query.ParseFilter(value, time.Now())
	case "rule":
		_, err = rule.Parse(value, time.Now())
	case "price":
		_, err = price.ParseOverride(value)
	}
	return err
}
