package main

import "github.com/spf13/cobra"

// newFormatsTopic is a help topic: it has no Run.
func newFormatsTopic() *cobra.Command {
	return &cobra.Command{
		Use:   "formats",
		Short: "What tracewalk reads",
		Long: `tracewalk tells a format by its content, never by the file's name. One file may
mix JSON formats with other output, and may be compressed with gzip or zstd.

OpenTelemetry   OTLP spans and logs, as JSON or protobuf, also from Tempo and
                the Collector's files; the Python and Go console exporters
Trace stores    Jaeger JSON, Zipkin v2 JSON
LLM tools       OpenAI Agents SDK, Langfuse, LangSmith, Phoenix, MLflow,
                Braintrust, promptfoo, ATIF trajectories, Bedrock's logs
Coding agents   Claude Code, Codex, Gemini CLI, OpenCode, Copilot CLI, pi and
                Qwen Code. Their own stores are @claude, @codex, @gemini,
                @opencode, @copilot, @pi and @qwen, and @all is every one
Recordings      What run, --proxy and --listen have kept; @runs is all of them
Raw responses   Ollama, OpenAI, Anthropic and Gemini, whole or streamed

Your own files need no schema:

  JSON lines    each with a trace, run, request or span id, or a token count
                {"run_id": "r1", "model": "gpt-4o", "input_tokens": 812}
  Log lines     a time, then key=value pairs
                2026-09-15T14:03:22Z ERROR request_id=r1 finish_reason=length
  Token CSV     a header with a token column, then a row for each model call
                ts,run_id,agent,model,input_tokens,output_tokens
  Scores        a CSV or JSON lines, opened with the traces that they rate
                trace_id,name,score,label,comment

docs/formats.md says how to get each file out of its tool, and what it lacks.`,
	}
}
