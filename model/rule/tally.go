package rule

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/percentile"
	"github.com/tracewalk/tracewalk/model/query"
)

// tally knows whether a rule holds for a set of samples, which may come and go.
type tally struct {
	rule        *Rule
	count       int
	allowed     int // for byRank: how many samples keep to the limit
	sum, weight float64
}

func (t *tally) add(samples ...sample)    { t.adjust(+1, samples) }
func (t *tally) remove(samples ...sample) { t.adjust(-1, samples) }

func (t *tally) adjust(sign int, samples []sample) {
	for _, s := range samples {
		t.count += sign * s.count()
		t.sum += float64(sign) * s.value
		t.weight += float64(sign) * s.weight
		if t.rule.aggregate == byRank && t.rule.allows(s.value) {
			t.allowed += sign * s.count()
		}
	}
	if t.count == 0 {
		*t = tally{rule: t.rule} // so that rounding errors do not build up
	}
}

// value returns the sum or the mean, whichever the rule measures.
func (t *tally) value() float64 {
	if t.rule.Unit() == query.Number {
		return query.WithoutNoise(t.unrounded())
	}
	return t.unrounded()
}

func (t *tally) unrounded() float64 {
	switch {
	case t.rule.aggregate == bySum:
		return t.sum
	case t.weight == 0:
		return 0
	}
	return t.sum / t.weight
}

// holds reports whether the samples keep to the rule. A percentile needs no sorting: it
// keeps to the limit when enough of the samples do.
func (t *tally) holds() bool {
	if t.count == 0 {
		return true
	}
	if t.rule.aggregate != byRank {
		return t.rule.allows(t.value())
	}
	rank := percentile.Rank(t.rule.percent, t.count)
	if t.rule.isCeiling() {
		return t.allowed >= rank
	}
	return t.allowed > t.count-rank
}

// combine returns what the rule measures over samples, of which there must be some.
func (r *Rule) combine(samples []sample) float64 {
	if r.aggregate == byRank {
		return r.percentileOf(samples)
	}
	all := tally{rule: r}
	all.add(samples...)
	return all.value()
}

func (r *Rule) percentileOf(samples []sample) float64 {
	count := countOf(samples)
	rank := percentile.Rank(r.percent, count)
	if count > len(samples) {
		return valueAtRank(samples, rank)
	}
	return sortedValues(samples)[rank-1]
}

func sortedValues(samples []sample) []float64 {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = s.value
	}
	slices.Sort(values)
	return values
}
