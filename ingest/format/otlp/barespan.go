package otlp

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// BareSpan is a span in OTLP's JSON with no request around it, as Phoenix's API lists them.
var BareSpan = &reader.Format{
	Name:   "OTLP JSON",
	Keys:   []string{"start_time_unix_nano", "startTimeUnixNano"},
	Match:  isBareSpan,
	Decode: func(b *reader.Batch, span *fastjson.Value) { DecodeSpans(b, []*fastjson.Value{span}, nil) },
}

// isBareSpan goes by the attributes, which no other format has as a list of typed values.
func isBareSpan(span *fastjson.Value) bool {
	attributes := jsontree.First(span, "attributes")
	if attributes == nil || attributes.Type() != fastjson.TypeArray {
		return false
	}
	return len(attributes.GetArray()) == 0 || attributes.GetObject("0", "value") != nil
}

// DecodeSpans reads spans that have no request around them. Shared holds text attributes
// that apply to all of them, each a key and then its value.
func DecodeSpans(b *reader.Batch, spans []*fastjson.Value, shared [][2]string) {
	var arena fastjson.Arena
	object := func(key string, value *fastjson.Value) *fastjson.Value {
		v := arena.NewObject()
		v.Set(key, value)
		return v
	}
	list := func(items ...*fastjson.Value) *fastjson.Value {
		v := arena.NewArray()
		for i, item := range items {
			v.SetArrayItem(i, item)
		}
		return v
	}
	var attributes []*fastjson.Value
	for _, pair := range shared {
		attribute := object("key", arena.NewString(pair[0]))
		attribute.Set("value", object("stringValue", arena.NewString(pair[1])))
		attributes = append(attributes, attribute)
	}
	resource := object("scopeSpans", list(object("spans", list(spans...))))
	resource.Set("resource", object("attributes", list(attributes...)))
	decodeRespelled(b, object("resourceSpans", list(resource)))
}
