package ingest

import (
	"time"

	"github.com/tracewalk/tracewalk/ingest/format/atif"
	"github.com/tracewalk/tracewalk/ingest/format/bedrock"
	"github.com/tracewalk/tracewalk/ingest/format/braintrust"
	"github.com/tracewalk/tracewalk/ingest/format/claude"
	"github.com/tracewalk/tracewalk/ingest/format/codex"
	"github.com/tracewalk/tracewalk/ingest/format/console"
	"github.com/tracewalk/tracewalk/ingest/format/copilot"
	"github.com/tracewalk/tracewalk/ingest/format/flat"
	"github.com/tracewalk/tracewalk/ingest/format/gemini"
	"github.com/tracewalk/tracewalk/ingest/format/jaeger"
	"github.com/tracewalk/tracewalk/ingest/format/langfuse"
	"github.com/tracewalk/tracewalk/ingest/format/langsmith"
	"github.com/tracewalk/tracewalk/ingest/format/mlflow"
	"github.com/tracewalk/tracewalk/ingest/format/openaiagents"
	"github.com/tracewalk/tracewalk/ingest/format/opencode"
	"github.com/tracewalk/tracewalk/ingest/format/otlp"
	"github.com/tracewalk/tracewalk/ingest/format/phoenix"
	"github.com/tracewalk/tracewalk/ingest/format/pi"
	"github.com/tracewalk/tracewalk/ingest/format/promptfoo"
	"github.com/tracewalk/tracewalk/ingest/format/qwen"
	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/format/scores"
	"github.com/tracewalk/tracewalk/ingest/format/tokencsv"
	"github.com/tracewalk/tracewalk/ingest/format/zipkin"
	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/source/opencodedb"
)

// Text is the syntax of every JSON format. The first to match a record reads it.
var Text = jsontext.New([]*reader.Format{
	// Tracing tools.
	otlp.JSON,
	otlp.BareSpan,
	mlflow.Format,
	jaeger.Format,
	langfuse.Format,
	openaiagents.Format,
	langsmith.Format,
	phoenix.Format,
	braintrust.Format,
	promptfoo.Format,
	atif.Format,
	bedrock.Format,
	console.Python,
	console.Go,
	zipkin.Format,

	// Coding agents and raw responses.
	qwen.Format, // which has the envelope of the next
	claude.Session,
	claude.Stream,
	codex.Format,
	codex.Earliest,
	gemini.Format,
	opencode.Export,
	opencode.Run,
	opencode.Storage,
	copilot.Format,
	pi.Format,
	responses.Format,

	// Anything else.
	scores.JSON,
	flat.Format,
}, flat.Pairs)

// sniffers recognise a file by its first bytes, in this order.
var sniffers = []reader.Sniffer{
	otlp.Sniff,
	tokencsv.Sniff,
	scores.Sniff,
	Text.Sniff,
}

// database returns the source of a file that is queried rather than read.
var database = opencodedb.Opener(opencode.Export, time.Time{})
