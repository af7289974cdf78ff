// Package workload writes large synthetic traces in each format that tracewalk
// reads, and knows their true totals. Every format renders the same seeded stream.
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

	stream options
	render renderer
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
	lonelyCalls = options{shape: loneCall, content: true}
	noFinish    = []string{"truncated"}
)

var inputs = []Input{
	{Name: "otlp", Spans: 1e6, render: otlpLines},
	{Name: "otlp-content", Spans: 1e5, stream: withContent, render: otlpLines},
	{Name: "otlp-gzip", Spans: 3e5, render: gzipped(otlpLines)},
	{Name: "otlp-zstd", Spans: 3e5, render: zstdPacked(otlpLines)},
	{Name: "otlp-document", Spans: 1e5, render: otlpDocument},
	{Name: "otlp-files", Spans: 235e3, render: otlpFiles},
	{Name: "otlp-tiny", Spans: 20, stream: withContent, render: otlpLines},
	{Name: "otlp-response-ids", Spans: 3e5, stream: options{responseIDs: true}, render: otlpLines},
	{Name: "otlp-logs", Spans: 2e5, stream: turns, render: otlpLogs, unstated: []string{"truncated", "spans"}},
	{Name: "protobuf", Spans: 5e5, render: protobuf(false)},
	{Name: "protobuf-framed", Spans: 5e5, render: protobuf(true)},
	{Name: "python-console", Spans: 5e4, stream: withContent, render: pythonConsole},
	{Name: "go-stdout", Spans: 5e4, stream: withContent, render: goStdout},
	{Name: "jaeger", Spans: 5e4, stream: withContent, render: jaeger},
	{Name: "zipkin", Spans: 5e4, stream: withContent, render: zipkin},

	{Name: "openai-agents", Spans: 5e4, stream: withContent, render: openAIAgents, unstated: noFinish},
	{Name: "langfuse", Spans: 5e4, stream: withContent, render: langfuse},
	{Name: "phoenix", Spans: 5e4, stream: withContent, render: phoenix},
	{Name: "langsmith", Spans: 5e4, stream: withContent, render: langSmith},
	{Name: "mlflow", Spans: 5e4, stream: withContent, render: mlflow},

	{Name: "flat", Spans: 1e6, render: flatLines},
	{Name: "flat-content", Spans: 1e5, stream: withContent, render: flatLines},
	{Name: "flat-uuids", Spans: 5e5, stream: options{uuids: true}, render: flatLines},
	{Name: "flat-names", Spans: 5e5, stream: options{distinctNames: true}, render: flatLines},
	{Name: "flat-steps", Spans: 5e5, stream: options{shape: runOfCalls}, render: flatSteps},
	{Name: "pairs", Spans: 5e5, stream: options{shape: runOfCalls}, render: pairs},
	{Name: "csv", Spans: 1e6, stream: options{shape: runOfCalls}, render: tokenCSV},
	{Name: "csv-joined", Spans: 3e5, render: joinedCSV},
	{Name: "one-trace", Spans: 1e6, stream: options{shape: oneTree}, render: flatLines},
	{Name: "wide", Spans: 1e6, stream: options{shape: oneParent}, render: flatLines},
	{Name: "deep", Spans: 3e5, stream: options{shape: chain}, render: flatLines},

	{Name: "claude", Spans: 21e4, stream: turns, render: claudeSessions},
	{Name: "claude-stream", Spans: 6e4, stream: turns, render: claudeStream},
	{Name: "codex", Spans: 6e4, stream: turns, render: codex, unstated: noFinish},
	{Name: "gemini-cli", Spans: 6e4, stream: turns, render: geminiCLI, unstated: noFinish},
	{Name: "opencode-export", Spans: 6e4, stream: turns, render: openCodeExports},
	{Name: "opencode-run", Spans: 6e4, stream: turns, render: openCodeRun, unstated: []string{"traces", "spans"}},
	{Name: "opencode-sqlite", Spans: 4e4, stream: turns, render: openCodeStore},

	{Name: "openai-chat", Spans: 15e4, stream: lonelyCalls, render: openAIChat},
	{Name: "openai-chat-stream", Spans: 5e3, stream: lonelyCalls, render: openAIChatStream},
	{Name: "openai-responses", Spans: 1e5, stream: lonelyCalls, render: openAIResponses},
	{Name: "anthropic", Spans: 15e4, stream: lonelyCalls, render: anthropic},
	{Name: "anthropic-stream", Spans: 1e4, stream: lonelyCalls, render: anthropicStream},
	{Name: "gemini-api", Spans: 15e4, stream: lonelyCalls, render: geminiAPI},
	{Name: "ollama", Spans: 15e4, stream: lonelyCalls, render: ollama},
	{Name: "ollama-stream", Spans: 1e4, stream: lonelyCalls, render: ollamaStream},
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
	source, out := newStream(in.stream, seed), &output{root: path}
	in.render(out, source.traces(spans))
	out.close()
	for _, key := range in.unstated {
		delete(source.totals, key)
	}
	return Written{out.bytes, source.totals}, out.err
}
