package responses

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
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
	key, value := latencyOf(b, v)
	if key == nil {
		return
	}
	if latency, doubt, ok := b.Duration(key, b.Value(value).Text); ok && latency != 0 {
		d.SetDuration(latency)
		if doubt != nil {
			d.AddDoubt(b.Symbols(), *doubt)
		}
	}
}

// latencyOf returns the best-ranked member of v that means a duration and is not null, if any.
func latencyOf(b *reader.Batch, v *fastjson.Value) (best *reader.Key, latency *fastjson.Value) {
	v.GetObject().Visit(func(name []byte, value *fastjson.Value) {
		key := b.Key(bytestring.View(name))
		isBetter := best == nil || key.Rank < best.Rank
		if key.Meaning == field.Duration && isBetter && value.Type() != fastjson.TypeNull {
			best = key
			latency = value
		}
	})
	return best, latency
}
