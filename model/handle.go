package model

// Handle names a span for as long as its store lives, whatever arrives later.
// The zero Handle is "none".
type Handle uint32

// The handle of a stored span is its index among the store's entries. A stand-in is a span
// that linking makes up to be a parent. It is not stored, so its handle has one of these
// tags, and names something that is.
const (
	parentOfTag Handle = 1 << 31 // the parent of the stored span in the low bits
	rootOfTag   Handle = 1 << 30 // the made-up root of the trace in the low bits
	handleTags         = parentOfTag | rootOfTag
)

func (h Handle) isStored() bool { return h&handleTags == 0 }

// entryIndex returns where the span's entry is. That of a stand-in is the empty one at 0.
func (h Handle) entryIndex() Handle {
	if h&handleTags != 0 {
		return 0
	}
	return h
}
