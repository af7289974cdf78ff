package report

import (
	"cmp"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/wording"
)

// spanData is one span, without those below it, as JSON and CSV give it. It holds
// only what is safe to pass on.
type spanData struct {
	identity
	usage                                       record.Usage
	cost                                        float64
	finish, errorType, priceSource, agent, tool string
	start                                       int64
	duration                                    time.Duration
	unpriced, failed, running, inferred         bool
	placeholder                                 bool // not in the input, and not counted
}

// identity says which span it is.
type identity struct {
	id, parentID, name, kind, model string
	depth                           int
}

func newSpanData(span model.Span) spanData {
	data := spanData{
		identity: identity{span.ID(), span.ParentID(), span.Name(), span.Kind().String(), span.Model(), span.Depth()},
		usage:    span.Usage(), cost: span.Cost(), unpriced: span.Unpriced(),
		finish: span.Finish().String(), errorType: cmp.Or(span.ErrorType(), wording.If(span.Failed(), "error")),
		agent: span.Agent(), tool: span.Tool(), start: span.Start(), duration: span.Duration(),
		failed: span.Failed(), running: span.Running(), placeholder: !span.IsRecorded(), inferred: span.Inferred(),
	}
	if span.IsCall() {
		data.priceSource = span.PriceSource().String()
	}
	return data
}

// addTo writes the members that every command gives a span.
func (s *spanData) addTo(o *object) {
	o.text("id", s.id)
	o.textOrNull("parent_id", s.parentID)
	o.whole("depth", int64(s.depth))
	o.text("name", s.name)
	o.text("kind", s.kind)
	o.textOrNull("model", s.model)
	o.whole("input_tokens", int64(s.usage.Input))
	o.whole("output_tokens", int64(s.usage.Output))
	if s.unpriced {
		o.raw("cost", "null")
	} else {
		o.number("cost", s.cost)
	}
	o.textOrNull("finish", s.finish)
	o.textOrNull("error_type", s.errorType)

	maybe := optional{o}
	maybe.whole("cache_read_tokens", int64(s.usage.CacheRead))
	maybe.whole("cache_write_tokens", int64(s.usage.CacheWrite))
	maybe.whole("reasoning_tokens", int64(s.usage.Reasoning))
	maybe.text("price_source", s.priceSource)
	maybe.text("agent", s.agent)
	maybe.text("tool", s.tool)
	maybe.time("start", s.start)
	maybe.number("duration_ms", wording.Milliseconds(s.duration))
	maybe.flag("failed", s.failed)
	maybe.flag("running", s.running)
	maybe.flag("placeholder", s.placeholder)
	maybe.flag("inferred", s.inferred)
}
