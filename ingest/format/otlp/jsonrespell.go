package otlp

import (
	"cmp"

	"github.com/goccy/go-json"
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
)

// requestIn returns the request that a record is, or that Tempo or Jaeger wrapped in it.
// It returns nil if there is none.
func requestIn(record *fastjson.Value) *fastjson.Value {
	for _, v := range [...]*fastjson.Value{record, record.Get("trace"), record.Get("result")} {
		resources := jsontree.First(v, "resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "resourceMetrics", "resource_metrics")
		tempoScopes := jsontree.First(v.Get("batches", "0"), "scopeSpans", "scope_spans", "instrumentationLibrarySpans", "instrumentation_library_spans")
		if resources != nil || tempoScopes != nil {
			return v
		}
	}
	return nil
}

// appendRespelled appends v as strict JSON, with its keys as the specification has them.
// parentKey is the key of v, or of the list that v is in.
func (d *jsonDecoder) appendRespelled(dst []byte, parentKey string, v *fastjson.Value) []byte {
	switch v.Type() {
	case fastjson.TypeArray:
		dst = append(dst, '[')
		for _, item := range v.GetArray() {
			dst = d.appendRespelled(dst, parentKey, item)
			dst = append(dst, ',')
		}
		return jsontree.Close(dst, ']')
	case fastjson.TypeObject:
		dst = append(dst, '{')
		dst = d.appendMembers(dst, parentKey, v)
		return jsontree.Close(dst, '}')
	case fastjson.TypeNumber:
		if number := d.batch.Value(v).Text; !json.Valid([]byte(number)) {
			return jsontree.AppendQuoted(dst, number) // such as Python's NaN
		}
	}
	return jsontree.Append(dst, v)
}

// keyOfKind has the key under which each kind of AnyValue is read.
var keyOfKind = [...]string{
	plainKind: "stringValue", intKind: "intValue", doubleKind: "doubleValue", listKind: "arrayValue", mapKind: "kvlistValue",
}

func (d *jsonDecoder) appendMembers(dst []byte, parentKey string, object *fastjson.Value) []byte {
	if isAnyValue := parentKey == "value" || parentKey == "body"; isAnyValue {
		if kind, member := memberInTree(object); member != nil {
			dst = d.appendMember(dst, keyOfKind[kind], member)
		}
		return dst
	}
	object.GetObject().Visit(func(written []byte, member *fastjson.Value) {
		key := *d.specKeys.Get(bytestring.View(written))
		switch t := member.Type(); {
		case t != fastjson.TypeArray && t != fastjson.TypeNull && holdsRecords(parentKey, key):
			d.batch.Skip("OTLP JSON has a value of type %s where a list of resources, scopes or records belongs", t)
		case parentKey != "values" && isEmpty(member):
			// It says nothing, and would hide the same key in another spelling.
		default:
			dst = d.appendMember(dst, key, member)
		}
	})
	return dst
}

func (d *jsonDecoder) appendMember(dst []byte, key string, v *fastjson.Value) []byte {
	dst = jsontree.AppendKey(dst, key)
	dst = d.appendRespelled(dst, key, v)
	return append(dst, ',')
}

func isEmpty(v *fastjson.Value) bool {
	switch v.Type() {
	case fastjson.TypeString:
		return jsontree.String(v) == ""
	case fastjson.TypeArray:
		return len(v.GetArray()) == 0
	}
	return v.Type() == fastjson.TypeNull
}

// holdsRecords reports whether a key is that of a list of resources, scopes or records.
func holdsRecords(parentKey, key string) bool {
	switch key {
	case "resourceSpans", "resourceLogs":
		return parentKey == ""
	case "scopeSpans", "scopeLogs":
		return parentKey == "resourceSpans" || parentKey == "resourceLogs"
	case "spans", "logRecords":
		return parentKey == "scopeSpans" || parentKey == "scopeLogs"
	}
	return false
}

// renamedKeys has the keys of Tempo and of early versions of the specification.
var renamedKeys = map[string]string{
	"batches":                     "resourceSpans",
	"logs":                        "logRecords",
	"instrumentationLibrary":      "scope",
	"instrumentationLibrarySpans": "scopeSpans",
	"instrumentationLibraryLogs":  "scopeLogs",
}

// specKey turns snake_case into camelCase, and an earlier name into today's.
func specKey(key string) string {
	camel := make([]byte, 0, len(key))
	for i := range len(key) {
		c := key[i]
		if i > 0 && key[i-1] == '_' && c >= 'a' && c <= 'z' {
			camel[len(camel)-1] = c - 'a' + 'A' // in place of the underscore
		} else {
			camel = append(camel, c)
		}
	}
	return cmp.Or(renamedKeys[string(camel)], string(camel))
}
