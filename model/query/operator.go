package query

import (
	"cmp"
	"math"
	"strings"
)

// Operator stands between a key and its value: a colon or one of the comparisons.
type Operator string

// comparisons has the longer operators first, so that >= is not read as >.
var comparisons = []string{">=", "<=", "!=", "==", ">", "<", "="}

// IsOrdering reports whether the operator is <, <=, > or >=. Every other operator
// tests for equality; != does so in a term that is negated.
func (o Operator) IsOrdering() bool { return strings.ContainsAny(string(o), "<>") }

// Holds compares a value with a limit. It ignores the rounding of sums, so that
// 0.1 + 0.2 equals 0.3.
func (o Operator) Holds(value, limit float64) bool {
	const relativeTolerance = 1e-12
	if math.Abs(value-limit) <= math.Abs(limit)*relativeTolerance {
		return o.accepts(0)
	}
	return o.accepts(cmp.Compare(value, limit))
}

// accepts applies the operator to a result of cmp.Compare.
func (o Operator) accepts(order int) bool {
	switch o {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	}
	return order == 0
}
