package query

import (
	"slices"
	"strconv"

	"github.com/tracewalk/tracewalk/internal/percentile"
	"github.com/tracewalk/tracewalk/model"
)

// Summary describes the values of a score or an attribute.
type Summary struct {
	Count  int // of the scores, or of the spans with a value
	Failed int // of the scores
	// Valued is how many have a value. If none has, the figures below mean nothing.
	Valued                        int
	Sum, Mean, Min, P50, P95, Max float64
}

// FailedShare is the share of the scores that fail, or 0 if there are none.
func (s Summary) FailedShare() float64 { return float64(s.Failed) / float64(max(s.Count, 1)) }

// Tally gathers values for a Summary. The zero value is ready for use.
type Tally struct {
	count, failed int
	values        []float64
}

// Add adds a value.
func (t *Tally) Add(value float64) {
	t.count++
	t.values = append(t.values, value)
}

// AddScore adds a score, with its value if it has one.
func (t *Tally) AddScore(score model.Score) {
	if score.Fails() {
		t.failed++
	}
	if value, ok := score.Value(); ok {
		t.Add(value)
	} else {
		t.count++
	}
}

// Summary describes what has been added. The tally may be nil.
func (t *Tally) Summary() Summary {
	if t == nil {
		return Summary{}
	}
	s := Summary{Count: t.count, Failed: t.failed, Valued: len(t.values)}
	if s.Valued == 0 {
		return s
	}
	slices.Sort(t.values)
	for _, value := range t.values {
		s.Sum += value
	}
	at := func(percent float64) float64 { return t.values[percentile.Rank(percent, s.Valued)-1] }
	s.Mean = WithoutNoise(s.Sum / float64(s.Valued))
	s.Sum = WithoutNoise(s.Sum)
	s.Min = t.values[0]
	s.P50 = at(50)
	s.P95 = at(95)
	s.Max = t.values[s.Valued-1]
	return s
}

// Tallies has a Tally for each of some keys.
type Tallies map[string]*Tally

// Of returns the tally of a key, and adds it if there is none.
func (t Tallies) Of(key string) *Tally {
	if t[key] == nil {
		t[key] = new(Tally)
	}
	return t[key]
}

// WithoutNoise rounds away the error of adding decimal fractions, by which the average of
// 0.7, 0.7 and 0.7 would fall short of 0.7.
func WithoutNoise(value float64) float64 {
	const digits = 12
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return rounded
}
