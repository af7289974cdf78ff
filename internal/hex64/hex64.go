// Package hex64 reads 64-bit numbers that are written as exactly 16 hex digits.
package hex64

import "encoding/binary"

// Parse returns the value of 16 lower-case hex digits. It reports false for any other text.
func Parse(text string) (uint64, bool) {
	if len(text) != 16 {
		return 0, false
	}
	high, highOK := parseEight(binary.BigEndian.Uint64([]byte(text[:8])))
	low, lowOK := parseEight(binary.BigEndian.Uint64([]byte(text[8:])))
	return high<<32 | low, highOK && lowOK
}

// parseEight reads eight digits at once, one in each byte of word. A loop would branch on
// each random digit, and be guessed wrong half of the time.
func parseEight(word uint64) (uint64, bool) {
	const ones = 0x0101010101010101
	// A digit's value is its low four bits, plus 9 for a letter, which has bit 6 set.
	values := (word&(15*ones) + word>>6&ones*9) & (15 * ones)

	// The word is valid if spelling those values out gives it back.
	isLetter := (values + 6*ones) >> 4 & ones
	valid := values+'0'*ones+isLetter*('a'-'0'-10) == word

	// Close the gaps between the values: pairs, then fours, then all eight.
	values = (values | values>>4) & 0x00FF00FF00FF00FF
	values = (values | values>>8) & 0x0000FFFF0000FFFF
	return (values | values>>16) & 0xFFFFFFFF, valid
}
