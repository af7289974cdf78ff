package otlp

import (
	"bytes"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
)

// An AnyValue is an object with one member, whose key gives the type: {"intValue": "12"}.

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

// memberOf returns the member of an AnyValue that is set. It also checks the limits,
// which must hold whether or not the value is wanted, so that the drafts are the same.
func (d *jsonDecoder) memberOf(v *jsonValue) (kind valueKind, text raw) {
	consider := func(memberKind valueKind, member raw) {
		if len(member) == 0 || member[0] == 'n' { // missing or null
			return
		}
		if kind != noKind {
			d.sawOddValue = true
		}
		kind = memberKind
		text = member
	}
	consider(plainKind, v.String)
	consider(intKind, v.Int)
	if len(v.Double)+len(v.Bool)+len(v.Bytes)+len(v.Array)+len(v.Map) == 0 {
		return kind, text
	}
	consider(doubleKind, v.Double)
	consider(plainKind, v.Bool)
	consider(plainKind, v.Bytes)
	consider(listKind, v.Array)
	consider(mapKind, v.Map)
	if len(text) > jsontree.MaxDepth && text[0] != '"' && d.limitErr == nil {
		d.limitErr = jsontree.CheckLimits(bytestring.View(text))
	}
	return kind, text
}

// attributeValue is value for an attribute, which ought to have a known member.
func (d *jsonDecoder) attributeValue(kind valueKind, text raw) reader.Value {
	if kind == noKind {
		d.sawOddValue = true
	}
	return d.value(kind, text)
}

// maxShortList is the length up to which a list is likely to come again, as finish reasons do.
const maxShortList = 128

// value returns the member of an AnyValue as text, which is valid until the next call.
func (d *jsonDecoder) value(kind valueKind, text raw) reader.Value {
	switch kind {
	case listKind, mapKind:
		if kind == listKind && len(text) <= maxShortList {
			return reader.Value{Text: *d.shortLists.Get(bytestring.View(text)), Type: field.JSON}
		}
		return reader.Value{Text: d.asPlainJSON(kind, bytestring.View(text)), Type: field.JSON}
	case intKind, doubleKind:
		return reader.Value{Text: d.scalar(text).Text, Type: field.Number}
	}
	return d.scalar(text)
}

// asPlainJSON returns a list or a map as the JSON that it stands for, which is valid until
// the next call.
func (d *jsonDecoder) asPlainJSON(kind valueKind, text string) string {
	member, _ := d.parser.Parse(text)
	d.plainJSON = appendPlainJSON(d.plainJSON[:0], kind, member)
	return bytestring.View(d.plainJSON)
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

// memberInTree is memberOf for an AnyValue that has been parsed. It goes by the first
// letter of the key, which all spellings share. Of several members, the last counts.
func memberInTree(anyValue *fastjson.Value) (kind valueKind, member *fastjson.Value) {
	anyValue.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if len(key) < 2 || v.Type() == fastjson.TypeNull {
			return
		}
		member = v
		switch key[0] {
		case 'i':
			kind = intKind
		case 'd':
			kind = doubleKind
		case 'a':
			kind = listKind
		case 'k':
			kind = mapKind
		default:
			kind = plainKind
		}
	})
	return kind, member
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
