package record

import (
	"strconv"
	"testing"
)

func TestHexIDAcceptsOnlyLowerCaseHex(t *testing.T) {
	for position := range 16 {
		for c := range 256 {
			text := []byte("0123456789abcdef")
			text[position] = byte(c)
			want, err := strconv.ParseUint(string(text), 16, 64)
			valid := err == nil && (c < 'A' || c > 'F')
			if got, ok := HexID(string(text)); ok != valid || ok && uint64(got) != want {
				t.Fatalf("%q gives %x, %v", text, got, ok)
			}
		}
	}
}
