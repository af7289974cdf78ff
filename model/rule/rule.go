package rule

import (
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/query"
)

// Rule says what must hold, such as "p95(duration) < 2s".
type Rule struct {
	text     string
	subject  string // the left side, such as "p95(duration)"
	form     form
	percent  float64       // of a ranked rule: 0 is the least, and 100 the greatest
	metric   *query.Metric // nil for a rate
	rate     *rate
	operator string
	limit    float64
	window   time.Duration
	where    *query.Filter
	hint     *query.SyntaxError
}

// form is how a rule makes one number of many.
type form uint8

const (
	ranked form = iota
	summing
	averaging // a rate is an average too
)

// String returns the rule as it was written.
func (r *Rule) String() string { return r.text }

// Subject is what the rule measures, such as "p95(duration)".
func (r *Rule) Subject() string { return r.subject }

// Limit is the number on the rule's right side.
func (r *Rule) Limit() float64 { return r.limit }

// Window is the length given after "over", or 0.
func (r *Rule) Window() time.Duration { return r.window }

// Unit is what the rule's limit and measured values count.
func (r *Rule) Unit() query.Unit {
	if r.rate != nil {
		return query.Share
	}
	return r.metric.Unit
}

// Hint points out a rule that looks written the wrong way round. It may be nil.
func (r *Rule) Hint() *query.SyntaxError { return r.hint }

// ReadsDetails reports whether the rule's filter looks at attributes.
func (r *Rule) ReadsDetails() bool { return r.where.ReadsDetails() }

// Where returns the rule as if filter were part of its "where". Filter may be nil.
func (r *Rule) Where(filter *query.Filter) *Rule {
	narrowed := *r
	if narrowed.where = r.where.And(filter); r.where == nil && filter != nil {
		narrowed.text += " where"
	}
	narrowed.text = strings.TrimSpace(narrowed.text + " " + filter.String())
	return &narrowed
}

// isCeiling reports whether small values hold, rather than large ones.
func (r *Rule) isCeiling() bool { return r.operator[0] == '<' }

func (r *Rule) allows(value float64) bool {
	return query.Satisfies(r.operator, query.CompareNumbers(value, r.limit))
}
