package flat

import (
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// notePhase makes the time of a line that announces a span its start. The line with
// the same id that ends the span then gives its duration.
func notePhase(b *reader.Batch, s *reader.Builder, object *fastjson.Value) {
	if name := b.Text(s.Name); (name == "end" || name == "span_end") && reader.String(object, "event") == name {
		s.Name = 0
	}
	if s.Has(field.Duration) || s.HasUsage() {
		return
	}
	for _, key := range [...]string{"event", "event_type", "type", "phase"} {
		subject, phase := lastWord(reader.String(object, key))
		if s.Start != 0 || phase != "start" && phase != "started" && phase != "begin" {
			continue
		}
		// Something like agent_start may be an event of its own, which no line ends.
		if s.Start, s.Timestamp = s.Timestamp, 0; subject == "" || subject == "span" {
			s.Flags |= record.Running
		}
	}
}

// lastWord splits a name such as "llm_start" or "RUN.END", in lower case.
func lastWord(name string) (before, last string) {
	name = strings.ToLower(name)
	at := strings.LastIndexAny(name, "_.- :")
	return name[:max(at, 0)], name[at+1:]
}

// isSummary reports whether a name is that of a line which sums up a whole run.
func isSummary(name string) bool {
	subject, phase := lastWord(name)
	switch phase {
	case "summary", "total", "totals":
		return subject == "" || subject == "usage" || subject == "token" || isWhole(subject)
	case "end", "ended", "complete", "completed", "finish", "finished", "done":
		return isWhole(subject)
	}
	return false
}

func isWhole(subject string) bool {
	return subject == "run" || subject == "session" || subject == "workflow" || subject == "trace" || subject == "pipeline"
}

// identity is what a record with no id is known by. Where its time, or its trace and
// counts, tell it from the records of other files, its text is left out, so that a
// redacted copy is known too.
func identity(b *reader.Batch, s *reader.Builder, content func() record.Key) record.Key {
	at := max(s.Timestamp, s.Start, s.End)
	timed := at >= int64(365*24*time.Hour)
	// A run may have many calls with the same counts, where one request hardly does.
	counted := s.HasUsage() && s.Trace != 0 && (timed || s.Trace != s.Run)
	if !counted && (!timed || at%int64(time.Second) == 0) {
		return content()
	}
	key := record.KeyOf(b.Text(s.Name), b.Text(s.Agent), b.Text(s.Tool), b.Text(s.Model), b.Text(s.RequestID))
	return key.With(uint64(at), uint64(s.Duration), uint64(s.Usage.Input), uint64(s.Usage.Output), uint64(s.Flags))
}
