package jsontree

import (
	"bytes"
	"encoding/json"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
)

// Append appends v as compact JSON. Use it in place of fastjson's MarshalTo, which
// quotes any string that has been read by Go's rules, and so writes invalid JSON.
func Append(dst []byte, v *fastjson.Value) []byte {
	switch v.Type() {
	case fastjson.TypeString:
		return AppendQuoted(dst, String(v))
	case fastjson.TypeArray:
		dst = append(dst, '[')
		for _, item := range v.GetArray() {
			dst = Append(dst, item)
			dst = append(dst, ',')
		}
		return Close(dst, ']')
	case fastjson.TypeObject:
		dst = append(dst, '{')
		v.GetObject().Visit(func(key []byte, member *fastjson.Value) {
			dst = AppendKey(dst, bytestring.View(key))
			dst = Append(dst, member)
			dst = append(dst, ',')
		})
		return Close(dst, '}')
	}
	return v.MarshalTo(dst)
}

// AppendKey appends the key of an object's member, with its colon.
func AppendKey(dst []byte, key string) []byte {
	dst = AppendQuoted(dst, key)
	return append(dst, ':')
}

// Close ends an array or an object whose items were each followed by a comma.
func Close(dst []byte, bracket byte) []byte {
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, bracket)
}

// AppendQuoted appends text as a JSON string. It escapes no more than JSON requires.
func AppendQuoted(dst []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			buffer := bytes.NewBuffer(dst)
			encoder := json.NewEncoder(buffer)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(text) // a string always encodes
			return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
		}
	}
	dst = append(dst, '"')
	dst = append(dst, text...)
	return append(dst, '"')
}
