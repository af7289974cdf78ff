// Package hashindex finds items that are kept elsewhere by their hash.
package hashindex

// Index is an open-addressing table of item numbers. It takes about eight bytes an
// item, where a map would take five times that. The zero value is empty.
type Index []uint32

// A slot holds its item plus one, under a few bits of the item's hash. Those bits spare
// most look-ups a visit to items that only lie in the way.
const (
	itemBits = 27
	itemMask = 1<<itemBits - 1
)

func tagOf(hash uint64) uint32 { return uint32(hash>>32) &^ itemMask }

// Find returns the item with this hash for which matches is true.
func (x Index) Find(hash uint64, matches func(item uint32) bool) (uint32, bool) {
	if len(x) == 0 {
		return 0, false
	}
	mask := uint64(len(x) - 1)
	for i := hash & mask; x[i] != 0; i = (i + 1) & mask {
		item := x[i]&itemMask - 1
		if x[i]&^itemMask == tagOf(hash) && matches(item) {
			return item, true
		}
	}
	return 0, false
}

// New returns an empty index with room for count items.
func New(count uint32) Index {
	size := 64
	for int(count)*2 > size {
		size *= 2
	}
	return make(Index, size)
}

// Insert indexes an item, for which there must be room.
func (x Index) Insert(item uint32, hash uint64) {
	mask := uint64(len(x) - 1)
	i := hash & mask
	for x[i] != 0 {
		i = (i + 1) & mask
	}
	x[i] = tagOf(hash) | (item + 1)
}

// Extend indexes the newest of the items 0 to count-1, or all of them when the
// table has to grow.
func (x *Index) Extend(count uint32, hashOf func(item uint32) uint64) {
	from := count - 1
	if int(count)*2 > len(*x) {
		*x = New(count)
		from = 0
	}
	for item := from; item < count; item++ {
		x.Insert(item, hashOf(item))
	}
}
