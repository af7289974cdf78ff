package report

import (
	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/wording"
)

func (c checkReport) Records() document.Records { return c.checklist().Table().Records() }

func (c checkReport) WriteJSON(p *document.Page) {
	var b jsonwrite.Buffer
	b.BeginObject()
	b.Key("ok").Bool(rule.WorstOutcome(c.Results) == rule.Holds)
	b.Key("rules").BeginArray()
	for _, r := range c.Results {
		p.Fail(b.Encode(newRuleJSON(r)))
	}
	b.EndArray()
	writeDoubts(&b, c.Doubts)
	b.Key("skipped_records").Int(int64(c.Skipped))
	b.EndObject()
	printIndented(p, b)
}

// ruleJSON is a rule's result as commands print it.
type ruleJSON struct {
	Rule      string        `json:"rule"`
	Outcome   string        `json:"outcome"`
	Value     *float64      `json:"value"` // null when unmeasured
	Limit     float64       `json:"limit"`
	Unit      string        `json:"unit"`
	Count     int           `json:"count"`
	Of        string        `json:"of"`
	WindowEnd string        `json:"window_end,omitempty"`
	Reason    string        `json:"reason,omitempty"`
	Doubts    []string      `json:"doubts,omitempty"` // the messages of those that bear on it
	Hint      string        `json:"hint,omitempty"`
	Worst     []culpritJSON `json:"worst"`
}

type culpritJSON struct {
	TraceID string  `json:"trace_id"`
	SpanID  string  `json:"span_id"`
	Name    string  `json:"name"`
	Value   float64 `json:"value"`
}

func newRuleJSON(r rule.Result) ruleJSON {
	result := ruleJSON{
		Rule: r.Rule.String(), Outcome: r.Outcome.String(), Limit: r.Rule.Limit(), Unit: r.Rule.Unit().String(),
		Count: r.Count, Of: r.Rule.SampleKind() + "s", WindowEnd: wording.MachineTime(r.WindowEnd), Worst: []culpritJSON{},
	}
	if r.Outcome == rule.Unmeasured {
		result.Reason = wording.Measurement(r)
	} else {
		result.Value = &r.Value
	}
	if hint := r.Rule.Hint(); hint != nil {
		result.Hint = hint.Message()
	}
	for _, doubt := range r.Doubts {
		result.Doubts = append(result.Doubts, wording.Doubt(doubt))
	}
	for _, c := range r.Worst {
		result.Worst = append(result.Worst, culpritJSON{TraceID: c.Span.Trace().ID(), SpanID: c.Span.ID(), Name: c.Span.Name(), Value: c.Value})
	}
	return result
}
