package otlp

import (
	"bytes"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
)

// drainValue returns the one member of an AnyValue that is set, and its kind's initial.
func (d *jsonDecoder) drainValue(v *jsonValue) (kind byte, text raw) {
	take := func(initial byte, member *raw) {
		if len(*member) == 0 {
			return
		}
		if written := drain(member); written[0] != 'n' {
			kind, text, d.unclear = initial, written, d.unclear || kind != 0
		}
	}
	take('s', &v.String)
	take('i', &v.Int)
	if len(v.Double)|len(v.Bool)|len(v.Bytes)|len(v.Array)|len(v.Map) == 0 {
		return kind, text
	}
	take('d', &v.Double)
	take('b', &v.Bool)
	take('b', &v.Bytes)
	take('a', &v.Array)
	take('k', &v.Map)
	// The limits hold whether or not the value is wanted, so that the drafts are the same.
	if len(text) > reader.MaxDepth && text[0] != '"' && d.fault == nil {
		d.fault = reader.CheckLimits(reader.View(text))
	}
	return kind, text
}

// shortList is the length up to which a list is likely to come again, as finish reasons do.
const shortList = 128

// value returns an AnyValue's member as text, which lasts until the next call.
func (d *jsonDecoder) value(kind byte, text raw) reader.Value {
	switch {
	case kind == 'a' && len(text) <= shortList:
		return reader.Value{Text: *d.lists.Get(reader.View(text)), Type: field.JSON}
	case kind == 'a' || kind == 'k':
		return reader.Value{Text: reader.View(d.plain(kind, reader.View(text))), Type: field.JSON}
	}
	value := d.scalar(text)
	if kind == 'i' || kind == 'd' {
		value.Type = field.Number
	}
	return value
}

// scalar returns a JSON value as text, which lasts until the next call.
func (d *jsonDecoder) scalar(text raw) reader.Value {
	switch {
	case len(text) == 0:
		return reader.Value{}
	case text[0] == '"' && bytes.IndexByte(text, '\\') < 0:
		return reader.Text(reader.View(text[1 : len(text)-1]))
	}
	v, _ := d.parser.Parse(reader.View(text))
	return d.batch.Value(v)
}

// plain returns an AnyValue's list or map as the JSON that it stands for.
func (d *jsonDecoder) plain(kind byte, text string) []byte {
	inner, _ := d.parser.Parse(text)
	d.scratch = appendPlain(d.scratch[:0], kind, inner)
	return d.scratch
}

// unwrap is drainValue for an AnyValue inside a list or a map.
func unwrap(anyValue *fastjson.Value) (kind byte, inner *fastjson.Value) {
	anyValue.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if len(key) > 1 && v.Type() != fastjson.TypeNull {
			kind, inner = key[0], v
		}
	})
	return kind, inner
}

func appendPlain(dst []byte, kind byte, inner *fastjson.Value) []byte {
	switch {
	case inner == nil:
		return append(dst, "null"...)
	case kind == 'i' && reader.TypeOf(reader.String(inner)) == field.Number:
		return append(dst, reader.String(inner)...)
	case kind != 'a' && kind != 'k':
		return reader.AppendJSON(dst, inner)
	}
	brackets := "[]"
	if kind == 'k' {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for _, item := range inner.GetArray("values") {
		if kind == 'k' {
			dst, item = append(reader.AppendQuoted(dst, reader.String(item, "key")), ':'), item.Get("value")
		}
		itemKind, itemInner := unwrap(item)
		dst = append(appendPlain(dst, itemKind, itemInner), ',')
	}
	return closed(dst, brackets[1])
}
