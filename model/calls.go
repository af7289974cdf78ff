package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model/record"
)

// callIndex finds the records that give the same id for their model call.
type callIndex struct {
	first     map[record.Key]Handle
	claims    map[record.Key][]Handle // only keys that several records give
	unsettled map[record.Key]struct{}
	noted     []claim // not in the maps yet
}

type claim struct {
	key    record.Key
	handle Handle
}

const (
	// maxClaims is the number of records past which a key is taken for a constant,
	// as stub servers send, rather than an id.
	maxClaims = 256
	clockSlop = int64(2 * time.Second)
)

// maxNoted is how many claims are indexed together. One at a time, each would wait for
// a part of the index that reading has pushed out of the processor's cache.
const maxNoted = 1 << 17

func (c *callIndex) note(key record.Key, h Handle) {
	if last := len(c.noted) - 1; last >= 0 && c.noted[last] == (claim{key, h}) {
		return
	}
	if c.noted = append(c.noted, claim{key, h}); len(c.noted) == maxNoted {
		c.catchUp()
	}
}

func (c *callIndex) catchUp() {
	if c.first == nil {
		c.first, c.claims, c.unsettled = make(map[record.Key]Handle, len(c.noted)), map[record.Key][]Handle{}, map[record.Key]struct{}{}
	}
	for _, claim := range c.noted {
		c.add(claim.key, claim.handle)
	}
	c.noted = c.noted[:0]
}

func (c *callIndex) add(key record.Key, h Handle) {
	first, known := c.first[key]
	switch claims := c.claims[key]; {
	case !known:
		c.first[key] = h
	case len(claims) > maxClaims, len(claims) == 0 && first == h:
	default:
		c.claims[key] = appendNew(appendNew(claims, first), h)
		c.unsettled[key] = struct{}{}
	}
}

// settleCalls picks the record that each contested call is counted at.
func (s *Store) settleCalls() {
	s.calls.catchUp()
	for key := range s.calls.unsettled {
		claims := s.calls.claims[key]
		slices.SortFunc(claims, s.compareClaims)
		var counted []Handle
		for _, h := range claims {
			i := slices.IndexFunc(counted, func(other Handle) bool { return s.repeatsCall(h, other) })
			if i < 0 || len(claims) > maxClaims {
				counted = append(counted, h)
				s.place(h, 0, 0)
			} else {
				s.place(h, counted[i], 0)
			}
		}
	}
	clear(s.calls.unsettled)
}

// compareClaims puts spans before echoes, then the fuller count first, then the
// later start, which is the inner one of two nested spans.
func (s *Store) compareClaims(a, b Handle) int {
	x, y := s.entry(a), s.entry(b)
	return cmp.Or(
		cmp.Compare(s.flags(x)&record.Echo, s.flags(y)&record.Echo),
		cmp.Compare(s.flags(x)&record.Inlined, s.flags(y)&record.Inlined),
		cmp.Compare(y.usage.Tokens(), x.usage.Tokens()),
		cmp.Compare(y.start, x.start),
		cmp.Compare(a, b))
}

func (s *Store) repeatsCall(h, counted Handle) bool {
	x, y := s.entry(h), s.entry(counted)
	if x.usage.Input != y.usage.Input && x.usage.Input != 0 && y.usage.Input != 0 {
		return false
	}
	if s.flags(x).Has(record.Echo) {
		return true
	}
	// Within a trace, nesting tells a wrapper from its call.
	if x.trace == y.trace {
		return false
	}
	xStart, xEnd := x.times(s.flags(x))
	yStart, yEnd := y.times(s.flags(y))
	return xStart == 0 || xEnd == 0 || yStart == 0 || yEnd == 0 || xStart <= yEnd+clockSlop && yStart <= xEnd+clockSlop
}
