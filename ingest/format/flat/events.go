package flat

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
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
		subject, phase := count.SplitEventName(reader.String(object, key))
		if s.Start != 0 || phase != "start" && phase != "started" && phase != "begin" {
			continue
		}
		// Something like agent_start may be an event of its own, which no line ends.
		if s.Start, s.Timestamp = s.Timestamp, 0; subject == "" || subject == "span" {
			s.Flags |= record.Running
		}
	}
}
