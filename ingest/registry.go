package ingest

import (
	"github.com/tracewalk/tracewalk/ingest/claude"
	"github.com/tracewalk/tracewalk/ingest/codex"
	"github.com/tracewalk/tracewalk/ingest/console"
	"github.com/tracewalk/tracewalk/ingest/flat"
	"github.com/tracewalk/tracewalk/ingest/gemini"
	"github.com/tracewalk/tracewalk/ingest/jaeger"
	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/langfuse"
	"github.com/tracewalk/tracewalk/ingest/langsmith"
	"github.com/tracewalk/tracewalk/ingest/mlflow"
	"github.com/tracewalk/tracewalk/ingest/openaiagents"
	"github.com/tracewalk/tracewalk/ingest/opencode"
	"github.com/tracewalk/tracewalk/ingest/otlp"
	"github.com/tracewalk/tracewalk/ingest/phoenix"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/responses"
	"github.com/tracewalk/tracewalk/ingest/tokencsv"
	"github.com/tracewalk/tracewalk/ingest/zipkin"
)

// Text is the syntax of every JSON format. The first to match a record reads it.
var Text = jsontext.New([]*reader.Format{
	// Tracing tools.
	otlp.JSON,
	mlflow.Format,
	jaeger.Format,
	langfuse.Format,
	openaiagents.Format,
	langsmith.Format,
	phoenix.Format,
	console.Python,
	console.Go,
	zipkin.Format,

	// Coding agents and raw responses.
	claude.Session,
	claude.Stream,
	codex.Format,
	codex.Earliest,
	gemini.Format,
	opencode.Export,
	opencode.Run,
	opencode.Storage,
	responses.Format,

	// Anything else.
	flat.Format,
}, flat.Pairs)

// sniffers recognise a file by its first bytes, in this order.
var sniffers = []reader.Sniffer{
	otlp.Sniff,
	tokencsv.Sniff,
	Text.Sniff,
}

// database returns the source of a file that is queried rather than read.
var database = opencode.Database
