package wording

import (
	"math"
	"strings"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/rule"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// quantity writes a number in a rule's unit.
func quantity(unit query.Unit, value float64) string {
	switch unit {
	case query.Seconds:
		return orZero(Seconds(value))
	case query.Dollars:
		return Dollars(value)
	case query.Share:
		return Unrounded(math.Round(value*1e5)/1e3) + "%" // to three decimals
	case query.Number:
		return Figure(value)
	default:
		return strings.TrimSuffix(Decimal(value, 1), ".0")
	}
}

// Measurement says what a rule found, such as "p95(duration) is 4.21s over 12 traces",
// or why it found nothing. It has yet to go through termtext.Line.
func Measurement(r rule.Result) string {
	if r.Outcome == rule.Unmeasured {
		flags, _ := priceFlags(r.UnpricedModels)
		return termtext.JoinPresent(": add ", r.Reason, flags)
	}
	text := r.Rule.Subject() + " is " + quantity(r.Rule.Unit(), r.Value) + " over " + Plural(r.Count, r.Rule.SampleKind())
	if r.WindowEnd != 0 {
		text += " in the " + RoundDuration(r.Rule.Window()) + " to " + Stamp(r.WindowEnd)
	}
	return text
}

// CulpritValue writes a trace's part in a broken rule.
func CulpritValue(r rule.Result, c rule.Culprit) string {
	switch {
	case r.Rule.Unit() != query.Share:
		return quantity(r.Rule.Unit(), c.Value)
	case r.Rule.SampleKind() == "trace":
		return Plural(c.Span.Trace().Totals().Errors, "error")
	default:
		return Plural(int(c.Value), r.Rule.SampleKind())
	}
}

func brokenRule(r rule.Result) string {
	return "Rule broken: " + r.Rule.String() + ". " + Measurement(r)
}

// breach is a broken rule, or one with nothing to measure, in one safe line, for an alert.
func breach(r rule.Result) string {
	if r.Outcome == rule.Unmeasured {
		return termtext.Line("Rule waits: " + r.Rule.String() + ". " + r.Reason)
	}
	text := brokenRule(r)
	if len(r.Worst) > 0 {
		text += "; worst is " + r.Worst[0].Span.Name() + " in trace " + r.Worst[0].Span.Trace().ID()
	}
	return termtext.Line(text)
}

// Refusal says why a budget lets no more calls through.
func Refusal(r rule.Result) string {
	if r.Outcome == rule.Broken {
		return termtext.Line(brokenRule(r) + ".")
	}
	return termtext.Line("Rule cannot be enforced: " + r.Rule.String() + ", since " + Measurement(r) + ". --allow-doubts goes on all the same.")
}
