package report

import (
	"io"
	"math"
	"strings"

	"github.com/tracewalk/tracewalk/model/query"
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
func measurement(r query.Result) string {
	rule := r.Rule
	if r.Outcome == query.Unmeasured {
		flags, _ := priceFlags(r.UnpricedModels)
		return JoinPresent(": add ", r.Reason, flags)
	}
	text := rule.Subject() + " is " + quantity(rule.Unit(), r.Value) + " over " + Plural(r.Count, rule.Measures())
	if r.WindowEnd != 0 {
		text += " in the " + roundTime(rule.Window()) + " to " + Stamp(r.WindowEnd)
	}
	return text
}

// culpritValue writes a trace's part in a broken rule.
func culpritValue(r query.Result, c query.Culprit) string {
	switch rule := r.Rule; {
	case rule.Unit() != query.Share:
		return quantity(rule.Unit(), c.Value)
	case rule.Measures() == "trace":
		return Plural(c.Span.Trace().Totals().Errors, "error")
	default:
		return Plural(int(c.Value), rule.Measures())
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
func newRuleJSON(r query.Result) ruleJSON {
	shape := ruleJSON{
		Rule: r.Rule.String(), Outcome: r.Outcome.String(), Value: &r.Value, Limit: r.Rule.Limit(), Unit: r.Rule.Unit().String(),
		Count: r.Count, Of: r.Rule.Measures() + "s", WindowEnd: MachineTime(r.WindowEnd), Worst: []culpritJSON{},
	}
	if r.Outcome == query.Unmeasured {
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
	Results []query.Result
	Skipped int // records that could not be read
}

var outcomeBadges = [...]Badge{
	query.Holds: {SignHealthy + " holds", Good}, query.Broken: {SignError + " broken", Error}, query.Unmeasured: {"? unmeasured", Warning},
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
		}{query.WorstOutcome(c.Results) == query.Holds, rules, c.Skipped})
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
		when(counts[query.Holds] > 0, Count(counts[query.Holds])+" held"),
		when(counts[query.Broken] > 0, Count(counts[query.Broken])+" broken"),
		when(counts[query.Unmeasured] > 0, Count(counts[query.Unmeasured])+" could not be measured")))
}
