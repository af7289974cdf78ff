package digits_test

import (
	"strconv"
	"testing"

	"github.com/tracewalk/tracewalk/internal/digits"
)

func TestPrefixStopsAtEveryOtherByteInEveryPlace(t *testing.T) {
	const number = "9081726354918273645"
	for length := range len(number) + 1 {
		want, _ := strconv.ParseUint(number[:length], 10, 64)
		for c := range 256 {
			if c >= '0' && c <= '9' {
				continue
			}
			text := number[:length] + string([]byte{byte(c)}) + "12345678"
			if value, n := digits.Prefix(text); value != want || n != length {
				t.Fatalf("%q gives %d of length %d", text, value, n)
			}
		}
	}
}

func TestClassifyHex(t *testing.T) {
	for text, want := range map[string]digits.HexClass{
		"": digits.AllZeros, "0000": digits.AllZeros, "0190": digits.LowerHex, "00af": digits.LowerHex,
		"aF01": digits.UpperHex, "0g": digits.NotHex, "AG": digits.NotHex, "0 1": digits.NotHex,
	} {
		if got := digits.ClassifyHex(text); got != want {
			t.Errorf("%q has class %d, want %d", text, got, want)
		}
	}
}
