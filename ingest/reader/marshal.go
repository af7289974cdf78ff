package reader

import (
	"bytes"
	"encoding/json"

	"github.com/valyala/fastjson"
)

// AppendJSON appends v as compact JSON. It gives the same bytes whichever of v's
// strings have been read; fastjson's own MarshalTo does not, and quotes those that
// have by Go's rules, which are not JSON's.
func AppendJSON(dst []byte, v *fastjson.Value) []byte {
	separate := func(opener byte) {
		if dst[len(dst)-1] != opener {
			dst = append(dst, ',')
		}
	}
	switch v.Type() {
	case fastjson.TypeString:
		return AppendQuoted(dst, String(v))
	case fastjson.TypeArray:
		dst = append(dst, '[')
		for _, item := range v.GetArray() {
			separate('[')
			dst = AppendJSON(dst, item)
		}
		return append(dst, ']')
	case fastjson.TypeObject:
		dst = append(dst, '{')
		v.GetObject().Visit(func(key []byte, member *fastjson.Value) {
			separate('{')
			dst = AppendJSON(append(AppendQuoted(dst, View(key)), ':'), member)
		})
		return append(dst, '}')
	}
	return v.MarshalTo(dst)
}

// AppendQuoted appends text as a JSON string.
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
	return append(append(append(dst, '"'), text...), '"')
}
