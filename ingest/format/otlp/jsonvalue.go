package otlp

import (
	"bytes"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
)

// An AnyValue is an object with one member, whose key gives the type: {"intValue": "12"}. A request
// keeps each as the valid JSON that was written, since most are not wanted, or are plain to read.

// valueKind says which member of an AnyValue is set.
type valueKind uint8

const (
	noKind    valueKind = iota
	plainKind           // a string, a boolean or bytes, which JSON's own type describes
	intKind
	doubleKind
	listKind
	mapKind
)

// kindOfKey goes by the first letter of a member's key, which all spellings share.
func kindOfKey(first byte) valueKind {
	switch first {
	case 'i', 'I':
		return intKind
	case 'd', 'D':
		return doubleKind
	case 'a', 'A':
		return listKind
	case 'k', 'K':
		return mapKind
	}
	return plainKind
}

// firstMember returns the kind of an AnyValue's first member, and the text from its value up to the
// closing brace. That text is valid JSON only if there is no other member.
func firstMember(anyValue string) (kind valueKind, text string) {
	colon := strings.IndexByte(anyValue, ':')
	if colon < 0 || anyValue[0] != '{' {
		return noKind, ""
	}
	key := skipSpace(anyValue[1:])
	return kindOfKey(key[len(`"`)]), trimSpace(anyValue[colon+1 : len(anyValue)-1])
}

// checkLimits is given each AnyValue, whether or not it is wanted, so that the drafts are the same.
func (d *jsonDecoder) checkLimits(anyValue raw) {
	if len(anyValue) > jsontree.MaxDepth {
		d.checkLongValue(bytestring.View(anyValue))
	}
}

// checkLongValue passes over members that begin and end as a string does, since a string may be full
// of brackets but has no depth. What is too deep between two strings is never read; see memberAmongSeveral.
func (d *jsonDecoder) checkLongValue(text string) {
	_, member := firstMember(text)
	if d.limitErr == nil && !isQuoted(member) && !isQuoted(text) {
		d.limitErr = jsontree.CheckLimits(text)
	}
}

func isQuoted(text string) bool {
	return strings.HasPrefix(text, `"`) && strings.HasSuffix(text, `"`)
}

// maxShortList is the length up to which a list is likely to come again, as finish reasons do.
const maxShortList = 128

// value returns an AnyValue as text, which is valid until the next call.
func (d *jsonDecoder) value(anyValue raw) reader.Value {
	written := bytestring.View(anyValue)
	kind, text := firstMember(written)
	if kind == listKind && len(written) <= maxShortList {
		return *d.shortLists.Get(written)
	}
	switch inside, isPlain := plainString(text); {
	case isPlain && kind == plainKind:
		return reader.Text(inside)
	case isPlain && kind == intKind:
		return reader.Value{Text: inside, Type: field.Number}
	}
	return d.parseValue(written)
}

// parseValue is value for any AnyValue.
func (d *jsonDecoder) parseValue(anyValue string) reader.Value {
	kind, text := firstMember(anyValue)
	if kind == noKind {
		return reader.Value{}
	}
	member, err := d.parser.Parse(text)
	if err != nil {
		kind, member = d.memberAmongSeveral(anyValue)
	}
	switch {
	case member == nil || member.Type() == fastjson.TypeNull:
		return reader.Value{}
	case kind == listKind, kind == mapKind:
		d.plainJSON = appendPlainJSON(d.plainJSON[:0], kind, member)
		return reader.Value{Text: bytestring.View(d.plainJSON), Type: field.JSON}
	case kind == intKind, kind == doubleKind:
		return reader.Value{Text: d.batch.Value(member).Text, Type: field.Number}
	}
	return d.batch.Value(member)
}

// memberAmongSeveral returns the member that counts, of an AnyValue that has more than one. If they
// exceed a limit together, that is the first.
func (d *jsonDecoder) memberAmongSeveral(anyValue string) (valueKind, *fastjson.Value) {
	if whole, err := d.parser.Parse(anyValue); err == nil {
		return memberInTree(whole)
	}
	kind, text := firstMember(anyValue)
	var scanner fastjson.Scanner
	scanner.Init(text)
	scanner.Next()
	return kind, scanner.Value()
}

// plainString returns what is between the quotes, if text is one string that has no escapes.
func plainString(text string) (inside string, ok bool) {
	if len(text) < len(`""`) || text[0] != '"' {
		return "", false
	}
	inside = text[1 : len(text)-1]
	return inside, strings.IndexByte(text[1:], '"') == len(inside) && strings.IndexByte(inside, '\\') < 0
}

// scalar returns a JSON value as text, which is valid until the next call.
func (d *jsonDecoder) scalar(text raw) reader.Value {
	if len(text) == 0 {
		return reader.Value{}
	}
	if text[0] == '"' && bytes.IndexByte(text, '\\') < 0 {
		return reader.Text(bytestring.View(text[1 : len(text)-1]))
	}
	v, _ := d.parser.Parse(bytestring.View(text))
	return d.batch.Value(v)
}

// memberInTree returns the member of an AnyValue that has been parsed. Of several, the last counts,
// unless it repeats the key chosen so far, or is an addition such as "type" that follows the value.
func memberInTree(anyValue *fastjson.Value) (kind valueKind, member *fastjson.Value) {
	var chosenKey string
	anyValue.GetObject().Visit(func(written []byte, v *fastjson.Value) {
		key := bytestring.View(written)
		isUnset := key == "" || v.Type() == fastjson.TypeNull
		isAddition := isValueKey(chosenKey) && !isValueKey(key)
		if isUnset || isAddition || key == chosenKey {
			return
		}
		chosenKey = key
		kind = kindOfKey(key[0])
		member = v
	})
	return kind, member
}

// isValueKey reports whether a key is one that the specification gives an AnyValue, in any spelling.
func isValueKey(key string) bool {
	switch strings.ToLower(strings.ReplaceAll(key, "_", "")) {
	case "stringvalue", "boolvalue", "intvalue", "doublevalue", "arrayvalue", "kvlistvalue", "bytesvalue":
		return true
	}
	return false
}

// appendPlainJSON appends the member of an AnyValue as the JSON that it stands for.
func appendPlainJSON(dst []byte, kind valueKind, member *fastjson.Value) []byte {
	switch {
	case member == nil:
		return append(dst, "null"...)
	case kind == intKind && scalar.TypeOf(jsontree.String(member)) == field.Number:
		return append(dst, jsontree.String(member)...)
	case kind == listKind:
		dst = append(dst, '[')
		for _, item := range member.GetArray("values") {
			dst = appendItem(dst, item)
		}
		return jsontree.Close(dst, ']')
	case kind == mapKind:
		dst = append(dst, '{')
		for _, pair := range member.GetArray("values") {
			dst = jsontree.AppendKey(dst, jsontree.String(pair, "key"))
			dst = appendItem(dst, pair.Get("value"))
		}
		return jsontree.Close(dst, '}')
	}
	return jsontree.Append(dst, member)
}

// appendItem appends an AnyValue of a list or a map as plain JSON, with a comma after it.
func appendItem(dst []byte, anyValue *fastjson.Value) []byte {
	kind, member := memberInTree(anyValue)
	dst = appendPlainJSON(dst, kind, member)
	return append(dst, ',')
}
