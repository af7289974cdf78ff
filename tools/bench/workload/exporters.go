package workload

import (
	"cmp"
	"fmt"
	"iter"
)

// pythonConsole is an agent's output with the Python SDK's console exporter.
func pythonConsole(o *output, traces iter.Seq[trace]) {
	prefixed := func(id string) string { return "0x" + id }
	for s := range spansOf(traces) {
		o.indented("", "    ", fmt.Sprintf(`{"name":"%s","context":{"trace_id":"0x%s","span_id":"0x%s","trace_state":"[]"},"kind":"SpanKind.INTERNAL","parent_id":%s,"start_time":"%s","end_time":"%s","status":{"status_code":%s},"attributes":{%s},"events":[],"links":[],"resource":{"attributes":{"telemetry.sdk.language":"python","telemetry.sdk.name":"opentelemetry","telemetry.sdk.version":"1.38.0","service.name":"%s"},"schema_url":""}}`,
			s.name, s.trace, s.id, s.parentJSON(prefixed), timestamp(s.start), timestamp(s.end),
			s.okOrFailed(`"UNSET"`, `"ERROR","description":"`+FailureMessage+`"`), joined(s.attributes(), (*attribute).member), service))
		o.line("\n[%s] finished %s", s.agent, s.name)
	}
}

func goStdout(o *output, traces iter.Seq[trace]) {
	typed := func(a *attribute) string {
		return `{"Key":"` + a.key + `","Value":{"Type":"` + [...]string{"STRING", "INT64", "STRINGSLICE"}[a.form] + `","Value":` + a.json() + `}}`
	}
	const context = `{"TraceID":"%s","SpanID":"%s","TraceFlags":"01","TraceState":"","Remote":false}`
	for s := range spansOf(traces) {
		o.line(`{"Name":"%s","SpanContext":`+context+`,"Parent":`+context+`,"SpanKind":1,"StartTime":"%s","EndTime":"%s","Attributes":[%s],"Events":null,"Links":null,"Status":{"Code":"%s","Description":"%s"},"DroppedAttributes":0,"DroppedEvents":0,"DroppedLinks":0,"ChildSpanCount":0,"Resource":[%s],"InstrumentationScope":{"Name":"agent","Version":"","SchemaURL":""}}`,
			s.name, s.trace, s.id, s.trace, cmp.Or(s.parent, "0000000000000000"), timestamp(s.start), timestamp(s.end), joined(s.attributes(), typed),
			s.okOrFailed("Unset", "Error"), s.okOrFailed("", FailureMessage), typed(&attribute{key: "service.name", text: service}))
	}
}

// jaeger is the answer to a search: one document, on one line.
func jaeger(o *output, traces iter.Seq[trace]) {
	tag := func(a *attribute) string {
		if a.form == number {
			return `{"key":"` + a.key + `","type":"int64","value":` + a.text + `}`
		}
		return `{"key":"` + a.key + `","type":"string","value":"` + a.flattened() + `"}`
	}
	render := func(s *span) string {
		var reference string
		if s.parent != "" {
			reference = `{"refType":"CHILD_OF","traceID":"` + s.trace + `","spanID":"` + s.parent + `"}`
		}
		return fmt.Sprintf(`{"traceID":"%s","spanID":"%s","operationName":"%s","references":[%s],"startTime":%d,"duration":%d,"tags":[%s%s],"logs":[],"processID":"p1","warnings":null}`,
			s.trace, s.id, s.name, reference, s.start.UnixMicro(), s.duration().Microseconds(), joined(s.attributes(), tag),
			s.okOrFailed("", `,{"key":"error","type":"bool","value":true}`))
	}
	before := `{"data":[`
	for t := range traces {
		o.printf(`%s{"traceID":"%s","spans":[%s],"processes":{"p1":{"serviceName":"%s","tags":[]}},"warnings":null}`, before, t.root().trace, joined(t, render), service)
		before = ","
	}
	o.line(`],"total":0,"limit":0,"offset":0,"errors":null}`)
}

// zipkin has a trace on each line.
func zipkin(o *output, traces iter.Seq[trace]) {
	tag := func(a *attribute) string { return `"` + a.key + `":"` + a.flattened() + `"` }
	for t := range traces {
		o.line("[%s]", joined(t, func(s *span) string {
			return fmt.Sprintf(`{"traceId":"%s","id":"%s","parentId":%s,"name":"%s","timestamp":%d,"duration":%d,"localEndpoint":{"serviceName":"%s"},"tags":{%s%s}}`,
				s.trace, s.id, s.parentJSON(asIs), s.name, s.start.UnixMicro(), s.duration().Microseconds(), service, joined(s.attributes(), tag),
				s.okOrFailed("", `,"error":"`+FailureMessage+`"`))
		}))
	}
}

// flattened returns the value for a format that has no lists.
func (a *attribute) flattened() string {
	if a.form == list {
		return escape(a.json())
	}
	return a.text
}
