package flat

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// readPhase handles a span that is logged in two lines, such as "llm_start" and "llm_end".
// The timestamp of the first becomes its start. That of the second is then its end.
func readPhase(b *reader.Batch, s *reader.Builder, object *fastjson.Value) {
	name := b.Text(s.Name)
	if (name == "end" || name == "span_end") && jsontree.String(object, "event") == name {
		s.Name = 0 // it names the line, not the span
	}
	if s.Start != 0 || s.Has(field.Duration) || s.HasUsage() {
		return
	}
	for _, key := range [...]string{"event", "event_type", "type", "phase"} {
		subject, phase := splitEventName(jsontree.String(object, key))
		if phase != "start" && phase != "started" && phase != "begin" {
			continue
		}
		s.Start = s.Timestamp
		s.Timestamp = 0
		// Something like "agent_start" may be an event of its own, which no line ends.
		if subject == "" || subject == "span" {
			s.Flags |= record.Running
		}
		return
	}
}

// splitEventName splits a name such as "llm_start" or "RUN.END" before its last word.
// Both parts are in lower case.
func splitEventName(name string) (subject, phase string) {
	name = strings.ToLower(name)
	at := strings.LastIndexAny(name, "_.- :")
	return name[:max(at, 0)], name[at+1:]
}
