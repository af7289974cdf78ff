package csvscan

import "encoding/binary"

// windowSize is how many bytes specialBytes looks at: one for each bit of its result.
const windowSize = 64

// specialBytes has bit i set if data[i] may end a cell or need care: if it is the separator,
// or a quote or any byte below that, such as a space or a line end. The separator is ASCII.
//
// It tests eight bytes at a time with no branches. Looking for the end of each cell in turn
// is much slower, because the processor cannot predict their lengths.
func specialBytes(data []byte, separator byte) (marks uint64) {
	if len(data) < windowSize {
		var padded [windowSize]byte
		copy(padded[:], data)
		return specialBytes(padded[:], separator) & (1<<len(data) - 1)
	}
	const (
		eachByte = 0x0101010101010101
		lowBits  = 0x7F * eachByte
		topBits  = 0x80 * eachByte
		// Multiplying by gather moves the top bits of the eight bytes into the highest byte.
		gather      = 0x0002040810204081
		highestByte = 0xFF << 56
	)
	separators := uint64(separator) * eachByte
	window := (*[windowSize]byte)(data)
	for at := 0; at < windowSize; at += 8 {
		word := binary.LittleEndian.Uint64(window[at:])
		ascii := word & lowBits
		// In each of these, the answer for a byte is its top bit.
		notSeparator := (ascii ^ separators) + lowBits
		aboveQuote := ascii + (0x7F-'"')*eachByte
		ordinary := notSeparator&aboveQuote | word
		special := ^ordinary & topBits
		marks = marks>>8 | special*gather&highestByte
	}
	return marks
}
