package rule

import (
	"context"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/query"
)

// Rule says what must hold, such as "p95(duration) < 2s".
type Rule struct {
	text    string
	subject string // the left side, such as "p95(duration)"

	// Exactly one of metric and rate is set.
	metric    *query.Metric
	rate      *rate
	aggregate aggregate
	percent   float64 // for byRank: 0 is the least sample, and 100 the greatest

	operator query.Operator // <, <=, > or >=
	limit    float64
	window   time.Duration
	where    *query.Filter
	hint     *query.SyntaxError
}

// aggregate is how a rule combines its samples into one number.
type aggregate uint8

const (
	byRank aggregate = iota // a percentile, min or max
	bySum
	byMean // an average or a rate
)

// String returns the rule as it was written.
func (r *Rule) String() string { return r.text }

// Subject returns what the rule measures, such as "p95(duration)".
func (r *Rule) Subject() string { return r.subject }

// Limit returns the number on the rule's right side.
func (r *Rule) Limit() float64 { return r.limit }

// Window returns the length given after "over", or 0.
func (r *Rule) Window() time.Duration { return r.window }

// Unit returns what the rule's limit and measured values count.
func (r *Rule) Unit() query.Unit {
	if r.rate != nil {
		return query.Share
	}
	return r.metric.Unit
}

// Hint points out a rule that looks written the wrong way round. It may be nil.
func (r *Rule) Hint() *query.SyntaxError { return r.hint }

// ReadsDetails reports whether the rule looks at attributes.
func (r *Rule) ReadsDetails() bool {
	return r.where.ReadsDetails() || r.metric != nil && r.metric.ReadsDetails()
}

// read returns the rule as it applies to a selection, with what reading its metric showed.
func (r *Rule) read(ctx context.Context, selection *query.Selection) (*Rule, query.Reading) {
	if r.metric == nil {
		return r, query.Reading{}
	}
	reading := selection.Read(ctx, r.metric)
	applied := *r
	applied.metric = reading.Metric
	return &applied, reading
}

// Where returns the rule as if filter were part of its "where". Filter may be nil.
func (r *Rule) Where(filter *query.Filter) *Rule {
	narrowed := *r
	narrowed.where = r.where.And(filter)
	if r.where == nil && filter != nil {
		narrowed.text += " where"
	}
	narrowed.text = strings.TrimSpace(narrowed.text + " " + filter.String())
	return &narrowed
}

// isCeiling reports whether the limit is an upper one.
func (r *Rule) isCeiling() bool { return r.operator == "<" || r.operator == "<=" }

// allows reports whether a value keeps to the limit.
func (r *Rule) allows(value float64) bool { return r.operator.Holds(value, r.limit) }

// isWorse reports whether a is further than b towards breaking the rule.
func (r *Rule) isWorse(a, b float64) bool {
	if r.isCeiling() {
		return a > b
	}
	return a < b
}

// limitsEverySample reports whether one bad sample breaks the rule, as it does for a
// ceiling on max or a floor under min.
func (r *Rule) limitsEverySample() bool {
	if r.aggregate != byRank {
		return false
	}
	if r.isCeiling() {
		return r.percent == 100
	}
	return r.percent == 0
}
