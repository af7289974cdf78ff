// Package digits scans decimal and hexadecimal digits faster than a plain loop does.
// Reading numbers and ids is a large part of a load.
package digits

import "encoding/binary"

// eachByte, multiplied by a byte, repeats it in all eight bytes of a word.
const eachByte = 0x0101010101010101

// Is reports whether c is a decimal digit.
func Is(c byte) bool { return c-'0' < 10 }

// Prefix returns the value and the length of the run of decimal digits that text
// begins with. The value is meaningful only if the length is at most 19.
func Prefix(text string) (value uint64, length int) {
	// Times have up to 19 digits, so they are read eight at once, one in each byte of a word.
	for len(text)-length >= 8 {
		word := binary.LittleEndian.Uint64([]byte(text[length:length+8])) ^ ('0' * eachByte)
		// A byte is below 10 if its high half is zero, and stays so when 6 is added.
		if (word|(word+6*eachByte))&(0xF0*eachByte) != 0 {
			break
		}
		pairs := (word*10 + word>>8) & 0x00FF00FF00FF00FF
		fours := (pairs*100 + pairs>>16) & 0x0000FFFF0000FFFF
		eight := (fours*10000 + fours>>32) & 0xFFFFFFFF
		value = value*1e8 + eight
		length += 8
	}
	for length < len(text) && Is(text[length]) {
		value = value*10 + uint64(text[length]-'0')
		length++
	}
	return value, length
}

// Billionths reads the digits after a decimal point, and returns the text after them.
// Digits beyond the ninth are dropped.
func Billionths(text string) (billionths int, rest string) {
	length := 0
	for ; length < len(text) && Is(text[length]); length++ {
		if length < len(billionthsOfDigit) {
			billionths += int(text[length]-'0') * billionthsOfDigit[length]
		}
	}
	return billionths, text[length:]
}

var billionthsOfDigit = [...]int{1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1}

// maxExactDigits is the length up to which every whole number is exact as a float.
const maxExactDigits = 15

// Decimal reads digits with at most one point among them, such as 33.953. It refuses any other
// text, and a number that is too long for one division to give the nearest float.
func Decimal(text string) (float64, bool) {
	if text == "" || len(text) > maxExactDigits {
		return 0, false
	}
	var value int64
	decimals := 0
	for i := range len(text) {
		if digit := text[i] - '0'; digit < 10 {
			value = value*10 + int64(digit)
			continue
		}
		if text[i] != '.' || decimals != 0 || i == len(text)-1 {
			return 0, false
		}
		decimals = len(text) - 1 - i
	}
	return float64(value) / powersOfTen[decimals], true
}

var powersOfTen = [maxExactDigits]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// HexClass says what sort of hexadecimal number a text is.
type HexClass uint8

// The classes of text.
const (
	NotHex   HexClass = iota
	AllZeros          // or empty
	LowerHex          // has no upper-case digit
	UpperHex          // has at least one upper-case digit
)

// ClassifyHex returns the class of text. It uses a table, because the processor would
// mispredict half of the branches on a random id.
func ClassifyHex(text string) HexClass {
	var seen uint8
	for i := range len(text) {
		seen |= byteClasses[text[i]]
	}
	switch {
	case seen&otherByte != 0:
		return NotHex
	case seen&upperDigit != 0:
		return UpperHex
	case seen&lowerDigit != 0:
		return LowerHex
	}
	return AllZeros
}

// The classes of a byte other than '0'.
const (
	lowerDigit = 1 << iota // 1 to 9, or a to f
	upperDigit
	otherByte
)

var byteClasses = func() (classes [256]uint8) {
	for c := range classes {
		switch {
		case c >= '1' && c <= '9', c >= 'a' && c <= 'f':
			classes[c] = lowerDigit
		case c >= 'A' && c <= 'F':
			classes[c] = upperDigit
		case c != '0':
			classes[c] = otherByte
		}
	}
	return classes
}()
