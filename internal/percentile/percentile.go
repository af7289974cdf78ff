// Package percentile finds the percentiles of many numbers in little memory, and
// without sorting them all.
package percentile

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// Samples holds numbers that are not negative, to seven digits. The zero value is empty.
//
// Each number is stored as the bits of a float32, which sort as the numbers do, in
// blocks that are never copied as they grow.
type Samples struct {
	current []uint32
	full    [][]uint32
	count   int
	sum     float64
}

const (
	smallestBlock = 16
	largestBlock  = 4096
	// buckets is how many ranges the values are counted into before any are sorted.
	buckets = 1 << 12
)

// Add adds a number.
func (s *Samples) Add(value float64) {
	if len(s.current) == cap(s.current) {
		if len(s.current) > 0 {
			s.full = append(s.full, s.current)
		}
		s.current = make([]uint32, 0, min(max(s.count, smallestBlock), largestBlock))
	}
	s.current = append(s.current, math.Float32bits(float32(value)))
	s.count++
	s.sum += value
}

// Merge adds the numbers of other. It shares their memory, so other must not be added to again.
func (s *Samples) Merge(other *Samples) {
	if other.count == 0 {
		return
	}
	s.full = append(s.full, other.full...)
	s.full = append(s.full, other.current)
	s.count += other.count
	s.sum += other.sum
}

// Len returns how many numbers there are.
func (s *Samples) Len() int { return s.count }

// Sum returns the sum of the numbers as they were given, at full precision.
func (s *Samples) Sum() float64 { return s.sum }

// At returns the value at each percentile, by nearest rank. The percents must be in
// rising order, and there must be at least one sample.
func (s *Samples) At(percents ...float64) []float64 {
	ranks := make([]int, len(percents))
	for i, percent := range percents {
		ranks[i] = Rank(percent, s.count)
	}
	keys := s.current
	if len(s.full) > 0 {
		blocks := append(slices.Clip(s.full), s.current)
		if s.count <= buckets {
			keys = slices.Concat(blocks...)
		} else {
			keys = keysNear(blocks, ranks)
		}
	}
	slices.Sort(keys)
	values := make([]float64, len(ranks))
	for i, rank := range ranks {
		values[i] = Widen(math.Float32frombits(keys[rank-1]))
	}
	return values
}

// Rank returns the nearest rank of a percentile among count sorted values, counting from 1.
func Rank(percent float64, count int) int {
	const tolerance = 1e-9 // keeps a whole rank from being rounded up by a floating-point error
	rank := int(math.Ceil(percent*float64(count)/100 - tolerance))
	return min(max(rank, 1), count)
}

// Widen returns the number that a float32 is written as: 0.82, not 0.8199999928.
func Widen(value float32) float64 {
	var buffer [24]byte
	digits := strconv.AppendFloat(buffer[:0], float64(value), 'e', -1, 32)
	wide, _ := strconv.ParseFloat(string(digits), 64)
	return wide
}

// keysNear counts the keys into buckets by value, and returns the keys of only those
// buckets that hold one of the rising ranks. It changes each rank to its key's rank
// among those returned.
func keysNear(blocks [][]uint32, ranks []int) []uint32 {
	low, high := bounds(blocks)
	shift := bits.Len32((high - low) / buckets)
	var sizes [buckets]int32
	for _, block := range blocks {
		for _, key := range block {
			sizes[(key-low)>>shift]++
		}
	}

	var wanted [buckets]bool
	var passed, kept int // keys in the earlier buckets, and in those of them that are wanted
	next := 0
	for bucket, size := range sizes {
		for next < len(ranks) && ranks[next] <= passed+int(size) {
			wanted[bucket] = true
			ranks[next] += kept - passed
			next++
		}
		passed += int(size)
		if wanted[bucket] {
			kept += int(size)
		}
	}

	keys := make([]uint32, 0, kept)
	for _, block := range blocks {
		for _, key := range block {
			if wanted[(key-low)>>shift] {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func bounds(blocks [][]uint32) (low, high uint32) {
	low = math.MaxUint32
	for _, block := range blocks {
		for _, key := range block {
			low = min(low, key)
			high = max(high, key)
		}
	}
	return low, high
}
