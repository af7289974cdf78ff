package responses

import (
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A program may add its own keys to a response before it logs it.

// agentOf returns the name of the agent that made the call, or 0.
func agentOf(b *reader.Batch, v *fastjson.Value) record.Symbol {
	return b.Symbol(jsontree.String(jsontree.First(v, "agent", "agent_name")))
}

// addLatency gives a call the time that its program measured. The provider's start
// stays, since copies of the response are known by it.
func addLatency(b *reader.Batch, d *reader.Draft, v *fastjson.Value) {
	midStream := d.Payload == chunk && d.Finish == record.FinishNone && d.Usage.Tokens() == 0
	if d.Payload == opening || d.Payload == textOnly || midStream {
		return
	}
	if v.Exists("total_duration") { // Ollama's own is exact
		return
	}
	if latency := latencyOf(b, v); latency != 0 {
		d.SetDuration(latency)
	}
}

// latencyOf returns the duration under the best-ranked key of v that means one, or 0.
func latencyOf(b *reader.Batch, v *fastjson.Value) (latency time.Duration) {
	var bestRank uint8
	v.GetObject().Visit(func(name []byte, value *fastjson.Value) {
		key := b.Key(bytestring.View(name))
		better := bestRank == 0 || key.Rank < bestRank
		if key.Meaning != field.Duration || !better {
			return
		}
		if duration, ok := scalar.Duration(b.Value(value).Text, key.Unit); ok {
			latency = duration
			bestRank = key.Rank
		}
	})
	return latency
}
