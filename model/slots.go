package model

// slots is an open-addressing index over items kept elsewhere. It takes about
// eight bytes an item, where a map would take five times that.
type slots []uint32

// A slot holds its item plus one, under a few bits of the item's hash. They spare
// most look-ups a visit to items that only lie in the way.
const (
	itemBits = 27
	itemMask = 1<<itemBits - 1
)

func tagOf(hash uint64) uint32 { return uint32(hash>>32) &^ itemMask }

// find returns the item with this hash that is accepts.
func (s slots) find(hash uint64, is func(item uint32) bool) (uint32, bool) {
	if len(s) == 0 {
		return 0, false
	}
	mask := uint64(len(s) - 1)
	for i := hash & mask; s[i] != 0; i = (i + 1) & mask {
		if item := s[i]&itemMask - 1; s[i]&^itemMask == tagOf(hash) && is(item) {
			return item, true
		}
	}
	return 0, false
}

// first returns the slot where a search for this hash begins.
func (s slots) first(hash uint64) uint32 { return s[hash&uint64(len(s)-1)] }

// extend indexes the newest of the items 0 to count-1, or all of them when the
// index has to grow.
func (s *slots) extend(count uint32, hashOf func(item uint32) uint64) {
	from := count - 1
	if int(count)*2 > len(*s) {
		size := max(len(*s), 64)
		for int(count)*2 > size {
			size *= 2
		}
		*s, from = fresh[uint32](size), 0
	}
	table, mask := *s, uint64(len(*s)-1)
	for item := from; item < count; item++ {
		hash := hashOf(item)
		i := hash & mask
		for table[i] != 0 {
			i = (i + 1) & mask
		}
		table[i] = tagOf(hash) | (item + 1)
	}
}

// sieve remembers ids well enough to say of most others that they are new.
type sieve [4]uint64

func (s *sieve) add(id ID) { s[mix(uint64(id))>>62] |= 1 << (mix(uint64(id)) % 64) }

func (s *sieve) mayHold(id ID) bool { return s[mix(uint64(id))>>62]&(1<<(mix(uint64(id))%64)) != 0 }
