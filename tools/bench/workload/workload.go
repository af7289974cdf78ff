// Package workload writes large synthetic traces in each format that tracewalk
// reads, and knows their true totals. Every format renders the same seeded traces.
//
// generator.go makes the spans, output.go writes files, and text.go and attributes.go have
// what renderers share. Each other file renders one or more formats.
package workload

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Input is a file or folder that can be generated.
type Input struct {
	Name string
	// Spans is its size at a scale of 1.
	Spans int

	options options
	render  renderer
	// write takes the place of options and render for an input that is made of several parts.
	write func(path string, spans int, seed uint64) (Written, error)
	// unstated are the totals that the format has no way to record.
	unstated []string
}

// Totals are true sums, under the keys that tracewalk's JSON gives them.
type Totals map[string]int64

// Check returns an error for each total that got has wrong.
func (t Totals) Check(got Totals) error {
	var wrong []error
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if got[key] != t[key] {
			wrong = append(wrong, fmt.Errorf("%s is %d, not %d", key, got[key], t[key]))
		}
	}
	return errors.Join(wrong...)
}

var (
	withContent = options{content: true}
	turns       = options{shape: agentTurn, content: true}
	singleCalls = options{shape: singleCall, content: true}
	noFinish    = []string{"truncated"}
)

var inputs = []Input{
	{Name: "otlp", Spans: 1e6, render: otlpLines},
	{Name: "otlp-content", Spans: 1e5, options: withContent, render: otlpLines},
	{Name: "otlp-gzip", Spans: 3e5, render: gzipped(otlpLines)},
	{Name: "otlp-zstd", Spans: 3e5, render: zstdPacked(otlpLines)},
	{Name: "otlp-document", Spans: 1e5, render: otlpDocument},
	{Name: "otlp-files", Spans: 235e3, render: otlpFiles},
	{Name: "otlp-tiny", Spans: 20, options: withContent, render: otlpLines},
	{Name: "otlp-response-ids", Spans: 3e5, options: options{responseIDs: true}, render: otlpLines},
	{Name: "otlp-logs", Spans: 2e5, options: turns, render: otlpLogs, unstated: []string{"truncated", "spans"}},
	{Name: "long-run", Spans: 16e4, write: writeLongRun}, // 400 calls, which send 160,000 messages
	{Name: "protobuf", Spans: 5e5, render: protobuf(false)},
	{Name: "protobuf-framed", Spans: 5e5, render: protobuf(true)},
	{Name: "python-console", Spans: 5e4, options: withContent, render: pythonConsole},
	{Name: "go-stdout", Spans: 5e4, options: withContent, render: goStdout},
	{Name: "jaeger", Spans: 5e4, options: withContent, render: jaeger},
	{Name: "zipkin", Spans: 5e4, options: withContent, render: zipkin},

	{Name: "openai-agents", Spans: 5e4, options: withContent, render: openAIAgents, unstated: noFinish},
	{Name: "langfuse", Spans: 5e4, options: withContent, render: langfuse},
	{Name: "phoenix", Spans: 5e4, options: withContent, render: phoenix},
	{Name: "langsmith", Spans: 5e4, options: withContent, render: langSmith},
	{Name: "mlflow", Spans: 5e4, options: withContent, render: mlflow},

	{Name: "flat", Spans: 1e6, render: flatLines},
	{Name: "flat-content", Spans: 1e5, options: withContent, render: flatLines},
	{Name: "flat-uuids", Spans: 5e5, options: options{uuids: true}, render: flatLines},
	{Name: "flat-names", Spans: 5e5, options: options{distinctNames: true}, render: flatLines},
	{Name: "flat-steps", Spans: 5e5, options: options{shape: runOfCalls}, render: flatSteps},
	{Name: "pairs", Spans: 5e5, options: options{shape: runOfCalls}, render: pairs},
	{Name: "csv", Spans: 1e6, options: options{shape: runOfCalls}, render: tokenCSV},
	{Name: "csv-joined", Spans: 3e5, render: joinedCSV},
	{Name: "one-trace", Spans: 1e6, options: options{shape: oneTree}, render: flatLines},
	{Name: "wide", Spans: 1e6, options: options{shape: oneParent}, render: flatLines},
	{Name: "deep", Spans: 3e5, options: options{shape: chain}, render: flatLines},

	{Name: "claude", Spans: 21e4, options: turns, render: claudeSessions},
	{Name: "claude-month", Spans: 315e3, write: writeMonth}, // 150,000 calls
	{Name: "claude-stream", Spans: 6e4, options: turns, render: claudeStream},
	{Name: "codex", Spans: 6e4, options: turns, render: codex, unstated: noFinish},
	{Name: "gemini-cli", Spans: 6e4, options: turns, render: geminiCLI, unstated: noFinish},
	{Name: "opencode-export", Spans: 6e4, options: turns, render: openCodeExports},
	{Name: "opencode-run", Spans: 6e4, options: turns, render: openCodeRun, unstated: []string{"traces", "spans"}},
	{Name: "opencode-sqlite", Spans: 4e4, options: turns, render: openCodeStore},

	{Name: "openai-chat", Spans: 15e4, options: singleCalls, render: openAIChat},
	{Name: "openai-chat-stream", Spans: 5e3, options: singleCalls, render: openAIChatStream},
	{Name: "openai-responses", Spans: 1e5, options: singleCalls, render: openAIResponses},
	{Name: "anthropic", Spans: 15e4, options: singleCalls, render: anthropic},
	{Name: "anthropic-stream", Spans: 1e4, options: singleCalls, render: anthropicStream},
	{Name: "gemini-api", Spans: 15e4, options: singleCalls, render: geminiAPI},
	{Name: "ollama", Spans: 15e4, options: singleCalls, render: ollama},
	{Name: "ollama-stream", Spans: 1e4, options: singleCalls, render: ollamaStream},
}

// Inputs lists all that can be generated.
func Inputs() []Input { return slices.Clone(inputs) }

// Find returns the input with this name.
func Find(name string) (Input, error) {
	if i := slices.IndexFunc(inputs, func(input Input) bool { return input.Name == name }); i >= 0 {
		return inputs[i], nil
	}
	return Input{}, fmt.Errorf("no input is named %q", name)
}

// Written describes an input that has been generated.
type Written struct {
	Bytes  int64 // before any compression
	Totals Totals
}

// Write generates the input at path, with this many spans. The same seed gives the same bytes.
func (in Input) Write(path string, spans int, seed uint64) (Written, error) {
	if in.write != nil {
		return in.write(path, spans, seed)
	}
	source := newGenerator(in.options, seed)
	out := &output{root: path}
	in.render(out, source.traces(spans))
	out.close()
	for _, key := range in.unstated {
		delete(source.totals, key)
	}
	return Written{out.bytes, source.totals}, out.err
}
