package query

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"time"
)

// samples holds durations at four bytes each, in blocks that are never copied. Each
// is the bits of a float32, which sort as the numbers do and keep seven digits.
type samples struct {
	open  []uint32
	full  [][]uint32
	count int
	sum   float64
}

const (
	firstBlock, largestBlock = 16, 4096
	// fewSamples are sorted outright. More are first counted into that many buckets.
	fewSamples = 1 << 12
)

func (s *samples) add(seconds float64) {
	if len(s.open) == cap(s.open) {
		if len(s.open) > 0 {
			s.full = append(s.full, s.open)
		}
		s.open = make([]uint32, 0, min(max(s.count, firstBlock), largestBlock))
	}
	s.open = append(s.open, math.Float32bits(float32(seconds)))
	s.count++
	s.sum += seconds
}

func (s *samples) blocks() [][]uint32 { return append(slices.Clip(s.full), s.open) }

// join shares the blocks of other, which must not be added to again.
func (s *samples) join(other *samples) {
	if other.count > 0 {
		s.full = append(append(s.full, other.full...), other.open)
	}
	s.count += other.count
	s.sum += other.sum
}

// nearestRank is the place, from 1, of a percentile among count sorted values.
func nearestRank(percent float64, count int) int {
	return min(max(int(math.Ceil(percent*float64(count)/100-1e-9)), 1), count)
}

func (s *samples) latency() Latency {
	if s.count == 0 {
		return Latency{}
	}
	ranks := [...]int{nearestRank(50, s.count), nearestRank(95, s.count), nearestRank(99, s.count), s.count}
	keys := s.open
	if len(s.full) > 0 {
		keys = candidates(s.blocks(), s.count, ranks[:])
	}
	slices.Sort(keys)
	at := func(i int) float64 { return widen(math.Float32frombits(keys[ranks[i]-1])) }
	return Latency{s.count, math.Round(s.sum*float64(time.Second)) / float64(time.Second), at(0), at(1), at(2), at(3)}
}

// widen gives the number that a float32 is written as: 0.82, not 0.8199999928.
func widen(f float32) float64 {
	var digits [24]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], float64(f), 'e', -1, 32)), 64)
	return wide
}

// candidates returns some of the keys, among them those at the given rising ranks.
// It changes each rank to that key's place among those returned.
func candidates(blocks [][]uint32, count int, ranks []int) []uint32 {
	if count <= fewSamples {
		return slices.Concat(blocks...)
	}
	low, high := uint32(math.MaxUint32), uint32(0)
	for _, block := range blocks {
		for _, key := range block {
			low, high = min(low, key), max(high, key)
		}
	}
	shift := bits.Len32((high - low) / fewSamples)
	var sizes [fewSamples]int32
	for _, block := range blocks {
		for _, key := range block {
			sizes[(key-low)>>shift]++
		}
	}
	var wanted [fewSamples]bool
	seen, kept, next := 0, 0, 0
	for bucket, size := range sizes {
		for ; next < len(ranks) && ranks[next] <= seen+int(size); next++ {
			wanted[bucket], ranks[next] = true, ranks[next]-seen+kept
		}
		if seen += int(size); wanted[bucket] {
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
