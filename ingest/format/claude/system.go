package claude

import (
	"cmp"
	"strconv"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// decodeSystem reads the end of a turn, a retry or a compaction.
func (l *line) decodeSystem() {
	switch l.text("subtype") {
	case "turn_duration":
		s := l.begin(turns.End, "")
		s.End = l.at
		s.Done()
	case "api_error", "api_retry":
		// The call may yet succeed, so this is no failure.
		s := l.begin(turns.Remark, "")
		s.Event("retry", l.at, func() {
			s.DetailJSON("attempt", jsontree.First(l.Value, "retryAttempt", "attempt"))
			s.DetailJSON("http.response.status_code", cmp.Or(l.Get("error", "status"), l.Get("error_status")))
		})
		s.Done()
	case "compact_boundary":
		l.decodeCompaction(jsontree.First(l.Value, "compactMetadata", "compact_metadata"))
	}
}

func (l *line) decodeCompaction(metadata *fastjson.Value) {
	duration := metadata.GetInt64("durationMs") * int64(time.Millisecond)
	start := max(l.at-duration, 0)
	if jsontree.String(metadata, "trigger") == "manual" {
		// The line with the user's command comes only later, so the turn is begun here.
		s := l.begin(turns.Prompt, "compact-"+l.uuid())
		s.Start = start
		s.Title = l.batch.Symbol("/compact")
		s.Done()
	}
	s := l.begin(turns.Tool, l.uuid())
	s.Kind = record.KindEvent
	s.Name = l.batch.Symbol("compaction")
	s.Start = start
	s.End = l.at
	if before := jsontree.First(metadata, "preTokens", "pre_tokens").GetInt(); before > 0 {
		s.Title = l.batch.Symbol("from " + strconv.Itoa(before) + " tokens")
	}
	l.doubtUnloggedCall(s)
	s.DetailJSON("trigger", metadata.Get("trigger"))
	s.Done()
}
