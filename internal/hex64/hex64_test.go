package hex64

import (
	"strconv"
	"testing"
)

func TestParseAcceptsOnlyLowerCaseHex(t *testing.T) {
	for position := range 16 {
		for c := range 256 {
			text := []byte("0123456789abcdef")
			text[position] = byte(c)
			want, err := strconv.ParseUint(string(text), 16, 64)
			valid := err == nil && (c < 'A' || c > 'F')
			if got, ok := Parse(string(text)); ok != valid || ok && got != want {
				t.Fatalf("%q gives %x, %v", text, got, ok)
			}
		}
	}
}
