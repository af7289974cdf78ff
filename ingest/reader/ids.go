package reader

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/tracewalk/tracewalk/model/record"
)

// TraceID returns the symbol of a trace id in hex, base64 or any other text. An
// id of zeros is none.
func (b *Batch) TraceID(text string) record.Symbol {
	return *b.traces.Get(text)
}

// SpanID returns the ID of a span id in hex, base64 or any other text. An id of
// zeros is none.
func (b *Batch) SpanID(text string) record.ID {
	if id, ok := record.HexID(text); ok {
		return id
	}
	return b.IDs.ID(canonicalID(text, 8))
}

// canonicalID spells an id of size bytes in lower-case hex. Encodings are told
// apart by length, since hex is also valid base64.
func canonicalID(text string, size int) string {
	if len(text) == base64.StdEncoding.EncodedLen(size) && text[len(text)-1] == '=' {
		if raw, err := base64.StdEncoding.DecodeString(text); err == nil && len(raw) == size {
			text = hex.EncodeToString(raw)
		}
	}
	digits := strings.TrimPrefix(text, "0x")
	if len(digits) != 16 && len(digits) != 32 {
		return text
	}
	// Tests of each random digit would be guessed wrong half of the time.
	var seen digitKinds
	for i := range len(digits) {
		seen |= kindOfDigit[digits[i]]
	}
	switch {
	case seen&notHex != 0:
		return text
	case seen&upperCase != 0:
		return strings.ToLower(digits)
	case seen&notZero != 0:
		return digits
	}
	return ""
}

type digitKinds uint8

const (
	notZero digitKinds = 1 << iota
	upperCase
	notHex
)

var kindOfDigit = func() (kinds [256]digitKinds) {
	for c := range kinds {
		switch {
		case c >= '1' && c <= '9', c >= 'a' && c <= 'f':
			kinds[c] = notZero
		case c >= 'A' && c <= 'F':
			kinds[c] = upperCase
		case c != '0':
			kinds[c] = notHex
		}
	}
	return kinds
}()
