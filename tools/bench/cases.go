package main

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/tools/bench/workload"
)

// benchCase is a command on an input.
type benchCase struct {
	group, name string
	input       string
	args        []string // in which inputMark stands for the input's path
	piped       bool     // the input comes through a pipe
	check       checker
	peer        *peer
	// relative cases are also shown as a multiple of the time that their input takes to load.
	relative bool
}

const inputMark = "INPUT"

// loadCase is the case that reads an input and does little else.
func loadCase(input string) benchCase {
	return benchCase{name: input, input: input, args: []string{"stats", "--by", "model", "--json", inputMark}, check: sameTotals}
}

func (c benchCase) named(name string) benchCase {
	c.name = name
	return c
}

func (c benchCase) beside(p *peer) benchCase {
	c.peer = p
	return c
}

func (c benchCase) throughPipe() benchCase {
	c.name += ", from a pipe"
	c.piped = true
	return c
}

// commandCase makes a case of a command line in which + stands for a space inside an argument.
func commandCase(name, input, line string, check checker) benchCase {
	args := strings.Fields(line)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "+", " ")
	}
	return benchCase{name: name, input: input, args: append(args, inputMark), check: check, relative: true}
}

// lastDayCase asks a store for the last day of a month.
func lastDayCase() benchCase {
	since := workload.LastDay.Format("20060102")
	return benchCase{
		name: "the last day of claude-month", input: "claude-month", check: sameTotals,
		args: []string{"stats", "@claude", "--by", "session", "--json", "--since", since}, peer: ccusage("--since", since),
	}
}

func group(name string, cases ...benchCase) []benchCase {
	for i := range cases {
		cases[i].group = name
	}
	return cases
}

func loads(inputs string) (cases []benchCase) {
	for input := range strings.FieldsSeq(inputs) {
		cases = append(cases, loadCase(input))
	}
	return cases
}

// searchCase looks for a phrase in all that an input holds.
func searchCase(name, input, phrase string, check checker) benchCase {
	return commandCase(name, input, `stats --json --where "`+strings.ReplaceAll(phrase, " ", "+")+`"`, check)
}

// commands lists every command on one input.
func commands(input string) []benchCase {
	return []benchCase{
		commandCase("stats by three keys", input, "stats --by agent,model,day --json", sameTotals),
		commandCase("stats by trace", input, "stats --by trace --json", sameTotals),
		searchCase("search", input, workload.FailureMessage, onlyFailures),
		commandCase("tree", input, "tree", lineForEachSpan),
		commandCase("tree --json", input, "tree --json", treeTotals),
		commandCase("why", input, "why", mentionsCost),
		commandCase("why --json", input, "why --json", findingForEachFault),
		commandCase("context", input, "context --json", sourcesAddUp),
		commandCase("check", input, "check --rule p95(duration)<3s+where+kind:tool --rule sum(tokens)<9000k+over+1m+where+kind:chat --rule length_rate<50%", rulesHold(3)),
		commandCase("diff", input, "diff --json --before duration<1s --after duration>=1s", sidesAddUp),
		commandCase("redact", input, "redact", sameTotalsWhenLoaded),
		commandCase("tail -n all", input, "tail -n all --json", tailTotals).throughPipe(),
	}
}

// shape lists a load of an input and the commands that walk its trees.
func shape(name, input string) []benchCase {
	cases := []benchCase{loadCase(input).named(name)}
	for _, c := range commands(input) {
		if slices.Contains([]string{"tree", "why", "diff"}, c.name) {
			cases = append(cases, c.named(name+": "+c.name))
		}
	}
	return cases
}

func allCases() []benchCase {
	return slices.Concat(
		group("Beside peers",
			loadCase("otlp").beside(duckDB(otlpSQL)), loadCase("flat").beside(duckDB(flatSQL)),
			loadCase("csv").beside(duckDB(csvSQL)), loadCase("claude").beside(ccusage()), lastDayCase()),
		group("Commands on a million OTLP spans", commands("otlp")...),
		group("Commands on a Claude Code folder",
			searchCase("search", "claude", workload.FailureMessage, nothingFound),
			commandCase("why", "claude", "why", mentionsCost),
			commandCase("context", "claude", "context --json", sourcesAddUp),
			commandCase("redact", "claude", "redact", sameTotalsWhenLoaded)),
		group("Commands on a run of 400 calls that resend their history", loadCase("long-run"),
			commandCase("read", "long-run", "read --json --content", twoMessagesForEachCall),
			searchCase("search for a phrase in one prompt", "long-run", workload.LongRunClaim, oneCall),
			searchCase("search for a phrase in every prompt", "long-run", workload.LongRunQuestion, sameTotals)),
		group("Shapes", slices.Concat([]benchCase{loadCase("flat").named("40,000 traces")}, shape("one trace", "one-trace"),
			shape("one parent", "wide"), shape("one chain", "deep"))...),
		group("Sources",
			loadCase("otlp").throughPipe(), loadCase("otlp-gzip"), loadCase("otlp-zstd"),
			loadCase("otlp-document").named("one pretty-printed document"), loadCase("otlp-files").named("10,000 small files"),
			loadCase("otlp-tiny").named("one small file")),
		group("Tracing formats", loads(`otlp-content otlp-response-ids otlp-logs protobuf protobuf-framed python-console go-stdout
			jaeger zipkin openai-agents langfuse phoenix langsmith mlflow`)...),
		group("Flat formats", loads("flat-content flat-uuids flat-names flat-steps pairs csv-joined")...),
		group("Coding agents", loads("claude-stream codex gemini-cli opencode-export opencode-run opencode-sqlite")...),
		group("Raw responses", loads(`openai-chat openai-chat-stream openai-responses anthropic anthropic-stream
			gemini-api ollama ollama-stream`)...),
	)
}
