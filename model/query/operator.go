package query

import (
	"cmp"
	"math"
)

// CompareNumbers ignores the rounding of sums.
func CompareNumbers(value, limit float64) int {
	if math.Abs(value-limit) <= math.Abs(limit)*1e-12 {
		return 0
	}
	return cmp.Compare(value, limit)
}
