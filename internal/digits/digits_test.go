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

func TestDecimalAgreesWithStrconv(t *testing.T) {
	for _, text := range []string{"0", "33.953", "0.1", ".5", "007.250", "999999999999999", "1.0000000000001", "123456.78901234"} {
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := digits.Decimal(text); !ok || got != want {
			t.Errorf("Decimal(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", ".", "1.", "1.2.3", "-1", "1e3", "1,5", "1234567890123456"} {
		if got, ok := digits.Decimal(text); ok {
			t.Errorf("Decimal(%q) = %v; want a refusal", text, got)
		}
	}
}
