package report

import (
	"io"
	"strings"

	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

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
	Hint      string        `json:"hint,omitempty"`
	Worst     []culpritJSON `json:"worst"`
}

type culpritJSON struct {
	TraceID string  `json:"trace_id"`
	SpanID  string  `json:"span_id"`
	Name    string  `json:"name"`
	Value   float64 `json:"value"`
}

// newRuleJSON returns the JSON shape of r.
func newRuleJSON(r rule.Result) ruleJSON {
	shape := ruleJSON{
		Rule: r.Rule.String(), Outcome: r.Outcome.String(), Value: &r.Value, Limit: r.Rule.Limit(), Unit: r.Rule.Unit().String(),
		Count: r.Count, Of: r.Rule.Measures() + "s", WindowEnd: wording.MachineTime(r.WindowEnd), Worst: []culpritJSON{},
	}
	if r.Outcome == rule.Unmeasured {
		shape.Value, shape.Reason = nil, wording.Measurement(r)
	}
	if hint := r.Rule.Hint(); hint != nil {
		shape.Hint = hint.Message()
	}
	for _, c := range r.Worst {
		shape.Worst = append(shape.Worst, culpritJSON{c.Span.Trace().ID(), c.Span.ID(), c.Span.Name(), c.Value})
	}
	return shape
}

// Check is what the check command prints.
type Check struct {
	Results []rule.Result
	Skipped int // records that could not be read
}

var outcomeBadges = [...]termtext.Badge{
	rule.Holds: {wording.SignHealthy + " holds", termtext.Good}, rule.Broken: {wording.SignError + " broken", termtext.Error}, rule.Unmeasured: {"? unmeasured", termtext.Warning},
}

// Write writes the results in any form.
func (c Check) Write(out Output) error {
	switch out.Form {
	case JSON:
		rules := make([]ruleJSON, len(c.Results))
		for i, r := range c.Results {
			rules[i] = newRuleJSON(r)
		}
		return writeJSON(out, struct {
			OK      bool       `json:"ok"`
			Rules   []ruleJSON `json:"rules"`
			Skipped int        `json:"skipped_records"`
		}{rule.WorstOutcome(c.Results) == rule.Holds, rules, c.Skipped})
	case CSV, Markdown:
		return c.table().Write(out)
	default:
		_, err := io.WriteString(out, strings.Join(c.lines(out.Style), "\n")+"\n")
		return err
	}
}

func (c Check) table() *Table {
	table := &Table{Columns: []Column{{Title: "outcome"}, {Title: "rule"}, {Title: "measured"}, {Title: "worst traces"}}}
	for _, r := range c.Results {
		var worst []string
		for _, culprit := range r.Worst {
			worst = append(worst, culprit.Span.Trace().ID()+" ("+wording.CulpritValue(r, culprit)+")")
		}
		table.Add(outcomeBadges[r.Outcome].Text, r.Rule.String(), wording.Measurement(r), strings.Join(worst, ", "))
	}
	return table
}

func (c Check) lines(style termtext.Style) (lines []string) {
	const indent = "    "
	var counts [len(outcomeBadges)]int
	for _, r := range c.Results {
		counts[r.Outcome]++
		badge := outcomeBadges[r.Outcome]
		lines = append(lines, style.Paint(badge.Tone, badge.Text)+"  "+style.Paint(termtext.Strong, termtext.Line(r.Rule.String())), indent+termtext.Line(wording.Measurement(r)))
		if len(r.Worst) == 0 {
			continue
		}
		worst := &Table{Columns: []Column{{Title: "worst traces"}, {Right: true}, {Title: "span", Shrinks: true}}}
		for _, culprit := range r.Worst {
			worst.Add(culprit.Span.Trace().ID(), wording.CulpritValue(r, culprit), culprit.Span.Name())
		}
		for _, line := range worst.Lines(termtext.Style{style.Colour, max(style.Width-len(indent), 0)}) {
			lines = append(lines, indent+line)
		}
	}
	return append(lines, "", wording.Plural(len(c.Results), "rule")+": "+termtext.JoinPresent(", ",
		wording.If(counts[rule.Holds] > 0, wording.Count(counts[rule.Holds])+" held"),
		wording.If(counts[rule.Broken] > 0, wording.Count(counts[rule.Broken])+" broken"),
		wording.If(counts[rule.Unmeasured] > 0, wording.Count(counts[rule.Unmeasured])+" could not be measured")))
}
