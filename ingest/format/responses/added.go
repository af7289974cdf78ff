package responses

import (
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A program may add its own keys to a response before it logs it.

func agentOf(b *reader.Batch, v *fastjson.Value) record.Symbol {
	return b.Symbol(reader.String(reader.First(v, "agent", "agent_name")))
}

// addLatency gives a call the time that its program measured. The provider's start
// stays, since copies of the response are known by it.
func addLatency(b *reader.Batch, d *reader.Draft, v *fastjson.Value) {
	unfinished := d.Note == opening || d.Note == chunk && d.Finish == record.FinishNone && d.Usage.Tokens() == 0
	if unfinished || v.Exists("total_duration") { // Ollama's own is exact
		return
	}
	if latency := latencyOf(b, v); latency != 0 {
		d.Lasted(latency)
	}
}

func latencyOf(b *reader.Batch, v *fastjson.Value) (latency time.Duration) {
	var best uint8
	v.GetObject().Visit(func(key []byte, value *fastjson.Value) {
		if f := b.Key(reader.View(key)); f.Meaning == field.Duration && (best == 0 || f.Rank < best) {
			if duration, ok := reader.Duration(b.Value(value).Text, f.Unit); ok {
				latency, best = duration, f.Rank
			}
		}
	})
	return latency
}
