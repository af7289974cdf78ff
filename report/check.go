package report

import (
	"io"
	"math"
	"strings"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/rule"
)

// quantity writes a number in a rule's unit.
func quantity(unit query.Unit, value float64) string {
	switch unit {
	case query.Seconds:
		return orZero(Seconds(value))
	case query.Dollars:
		return Dollars(value)
	case query.Share:
		return csvNumber(math.Round(value*1e5)/1e3) + "%"
	default:
		return strings.TrimSuffix(Decimal(value, 1), ".0")
	}
}

// measurement says what a rule found, such as "p95(duration) is 4.21s over 12 traces",
// or why it found nothing. It has yet to go through Line.
func measurement(r rule.Result) string {
	each := r.Rule
	if r.Outcome == rule.Unmeasured {
		flags, _ := priceFlags(r.UnpricedModels)
		return JoinPresent(": add ", r.Reason, flags)
	}
	text := each.Subject() + " is " + quantity(each.Unit(), r.Value) + " over " + Plural(r.Count, each.Measures())
	if r.WindowEnd != 0 {
		text += " in the " + roundTime(each.Window()) + " to " + Stamp(r.WindowEnd)
	}
	return text
}

// culpritValue writes a trace's part in a broken rule.
func culpritValue(r rule.Result, c rule.Culprit) string {
	switch each := r.Rule; {
	case each.Unit() != query.Share:
		return quantity(each.Unit(), c.Value)
	case each.Measures() == "trace":
		return Plural(c.Span.Trace().Totals().Errors, "error")
	default:
		return Plural(int(c.Value), each.Measures())
	}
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
		Count: r.Count, Of: r.Rule.Measures() + "s", WindowEnd: MachineTime(r.WindowEnd), Worst: []culpritJSON{},
	}
	if r.Outcome == rule.Unmeasured {
		shape.Value, shape.Reason = nil, measurement(r)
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

var outcomeBadges = [...]Badge{
	rule.Holds: {SignHealthy + " holds", Good}, rule.Broken: {SignError + " broken", Error}, rule.Unmeasured: {"? unmeasured", Warning},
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
			worst = append(worst, culprit.Span.Trace().ID()+" ("+culpritValue(r, culprit)+")")
		}
		table.Add(outcomeBadges[r.Outcome].Text, r.Rule.String(), measurement(r), strings.Join(worst, ", "))
	}
	return table
}

func (c Check) lines(style Style) (lines []string) {
	const indent = "    "
	var counts [len(outcomeBadges)]int
	for _, r := range c.Results {
		counts[r.Outcome]++
		badge := outcomeBadges[r.Outcome]
		lines = append(lines, style.Paint(badge.Tone, badge.Text)+"  "+style.Paint(Strong, Line(r.Rule.String())), indent+Line(measurement(r)))
		if len(r.Worst) == 0 {
			continue
		}
		worst := &Table{Columns: []Column{{Title: "worst traces"}, {Right: true}, {Title: "span", Shrinks: true}}}
		for _, culprit := range r.Worst {
			worst.Add(culprit.Span.Trace().ID(), culpritValue(r, culprit), culprit.Span.Name())
		}
		for _, line := range worst.Lines(Style{style.Colour, max(style.Width-len(indent), 0)}) {
			lines = append(lines, indent+line)
		}
	}
	return append(lines, "", Plural(len(c.Results), "rule")+": "+JoinPresent(", ",
		when(counts[rule.Holds] > 0, Count(counts[rule.Holds])+" held"),
		when(counts[rule.Broken] > 0, Count(counts[rule.Broken])+" broken"),
		when(counts[rule.Unmeasured] > 0, Count(counts[rule.Unmeasured])+" could not be measured")))
}
