package rule

import (
	"cmp"
	"math"
	"slices"
)

// mergeClass is what the samples that are merged into one have in common.
type mergeClass struct {
	slice int64 // of time
	// These two are only for a percentile.
	leadingDigits uint64
	isAllowed     bool
}

// merge returns fewer samples that come to the same for the rule, with no ids. Each stands
// for some in one slice of time, and has the earliest of their times. For a percentile they
// are also on one side of the limit, and within a hundredth of the worst, whose value it has.
// So whether the rule holds stays exact.
func (r *Rule) merge(samples []sample, sliceLength int64) []sample {
	const ignoredBits = 52 - 7 // of a float's mantissa, which leaves a part in 128
	var merged []sample
	indexOf := map[mergeClass]int{}
	for _, s := range samples {
		class := mergeClass{slice: s.at / sliceLength}
		if r.aggregate == byRank {
			class.leadingDigits = math.Float64bits(s.value) >> ignoredBits
			class.isAllowed = r.allows(s.value)
		}
		s.sampleID = sampleID{}
		if index, known := indexOf[class]; known {
			r.mergeInto(&merged[index], s)
		} else {
			indexOf[class] = len(merged)
			merged = append(merged, s)
		}
	}
	return merged
}

func (r *Rule) mergeInto(merged *sample, s sample) {
	merged.others += s.count()
	merged.at = min(merged.at, s.at)
	merged.weight += s.weight
	if r.aggregate != byRank {
		merged.value += s.value
	} else if r.isWorse(s.value, merged.value) {
		merged.value = s.value
	}
}

// count is how many samples this one stands for.
func (s sample) count() int { return 1 + s.others }

func countOf(samples []sample) (count int) {
	for _, s := range samples {
		count += s.count()
	}
	return count
}

// valueAtRank returns the value at a rank from 1, among samples of which some are merged.
func valueAtRank(samples []sample, rank int) float64 {
	byValue := slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return cmp.Compare(a.value, b.value) })
	for len(byValue) > 1 && rank > byValue[0].count() {
		rank -= byValue[0].count()
		byValue = byValue[1:]
	}
	return byValue[0].value
}
