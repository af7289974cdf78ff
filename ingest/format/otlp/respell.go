package otlp

import (
	"cmp"

	"github.com/goccy/go-json"
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
)

// requestIn returns the request that a record is, or that Tempo or Jaeger wrapped in it.
func requestIn(record *fastjson.Value) *fastjson.Value {
	for _, v := range [...]*fastjson.Value{record, record.Get("trace"), record.Get("result")} {
		signal := reader.First(v, "resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "resourceMetrics", "resource_metrics")
		scopes := reader.First(v.Get("batches", "0"), "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans")
		if signal != nil || scopes != nil {
			return v
		}
	}
	return nil
}

// renamed has the keys of Tempo and of early versions of the specification.
var renamed = map[string]string{
	"batches": "resourceSpans", "logs": "logRecords",
	"instrumentationLibrary": "scope", "instrumentationLibrarySpans": "scopeSpans", "instrumentationLibraryLogs": "scopeLogs",
}

// respell appends v as strict JSON, with its keys as the specification has them. It is
// the value of a key, or an item in that value.
func (d *jsonDecoder) respell(dst []byte, under string, v *fastjson.Value) []byte {
	switch v.Type() {
	case fastjson.TypeArray:
		dst = append(dst, '[')
		for _, item := range v.GetArray() {
			dst = append(d.respell(dst, under, item), ',')
		}
		return closed(dst, ']')
	case fastjson.TypeObject:
		dst = append(dst, '{')
		add := func(key string, member *fastjson.Value) {
			dst = append(d.respell(append(reader.AppendQuoted(dst, key), ':'), key, member), ',')
		}
		if under == "value" || under == "body" {
			if kind, inner := unwrap(v); inner != nil {
				add(cmp.Or(memberOf[kind], "stringValue"), inner)
			}
			return closed(dst, '}')
		}
		v.GetObject().Visit(func(key []byte, member *fastjson.Value) {
			if name := *d.spellings.Get(reader.View(key)); d.fits(under, name, member) && (under == "values" || !isEmpty(member)) {
				add(name, member)
			}
		})
		return closed(dst, '}')
	case fastjson.TypeNumber:
		if number := d.batch.Value(v).Text; !json.Valid([]byte(number)) {
			return reader.AppendQuoted(dst, number) // such as Python's NaN
		}
	}
	return reader.AppendJSON(dst, v)
}

// memberOf names an AnyValue's member by the initial of whatever it was called.
var memberOf = [256]string{'i': "intValue", 'd': "doubleValue", 'a': "arrayValue", 'k': "kvlistValue"}

// isEmpty spots a member that would only hide the same key in another spelling.
func isEmpty(v *fastjson.Value) bool {
	t := v.Type()
	return t == fastjson.TypeNull || t == fastjson.TypeString && reader.String(v) == "" || t == fastjson.TypeArray && len(v.GetArray()) == 0
}

func closed(list []byte, bracket byte) []byte {
	if last := len(list) - 1; list[last] == ',' {
		list = list[:last]
	}
	return append(list, bracket)
}

// holdsRecords reports whether a key under another is that of a list of resources, scopes or records.
func holdsRecords(under, key string) bool {
	switch key {
	case "resourceSpans", "resourceLogs":
		return under == ""
	case "scopeSpans", "scopeLogs":
		return under == "resourceSpans" || under == "resourceLogs"
	case "spans", "logRecords":
		return under == "scopeSpans" || under == "scopeLogs"
	}
	return false
}

// fits reports any other value that stands in the place of such a list.
func (d *jsonDecoder) fits(under, key string, v *fastjson.Value) bool {
	if t := v.Type(); t != fastjson.TypeArray && t != fastjson.TypeNull && holdsRecords(under, key) {
		d.batch.Skip("OTLP JSON has a value of type %s where a list of resources, scopes or records belongs", t)
		return false
	}
	return true
}

// specKey turns snake_case into camelCase, and an earlier name into today's.
func specKey(key string) string {
	name := make([]byte, 0, len(key))
	for i := 0; i < len(key); i++ {
		c := key[i]
		if c == '_' && i+1 < len(key) && key[i+1]-'a' < 26 {
			c, i = key[i+1]-'a'+'A', i+1
		}
		name = append(name, c)
	}
	return cmp.Or(renamed[string(name)], string(name))
}
