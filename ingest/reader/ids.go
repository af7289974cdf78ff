package reader

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/tracewalk/tracewalk/model"
)

// TraceID returns the symbol of a trace id in hex, base64 or any other text. An
// id of zeros is none.
func (b *Batch) TraceID(text string) model.Symbol {
	if text != b.lastTraceText {
		b.lastTrace = b.symbols.Intern(canonicalID(text, 16))
		b.lastTraceBytes = append(b.lastTraceBytes[:0], text...)
		b.lastTraceText = View(b.lastTraceBytes)
	}
	return b.lastTrace
}

// SpanID returns the ID of a span id in hex, base64 or any other text. An id of
// zeros is none.
func (b *Batch) SpanID(text string) model.ID {
	if id, ok := model.HexID(text); ok {
		return id
	}
	if text = canonicalID(text, 8); b.DetailsOnly {
		return model.KeyOf(text).ID()
	}
	return *b.ids.Get(text) // an id soon comes again, in a later part or as a parent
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
	var seen byte
	for i := range len(digits) {
		c := digits[i] | 0x20
		if (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return text
		}
		seen |= c ^ '0'
	}
	if seen == 0 {
		return ""
	}
	return strings.ToLower(digits)
}
