package scores_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

const (
	traceID = "4bf92f3577b34da6a3ce929d0e0e4736"
	callID  = "00f067aa0ba902b7"

	spans = `{"trace_id":"` + traceID + `","span_id":"root","name":"answer","session_id":"s1","run_id":"r1","duration_ms":900}
{"trace_id":"` + traceID + `","span_id":"` + callID + `","parent_id":"root","name":"chat","model":"gpt-4o","input_tokens":9,"output_tokens":2,"response_id":"resp-1"}
`
)

// withIDs puts the ids of the trace and its call in place of TRACE and CALL.
var withIDs = strings.NewReplacer("TRACE", traceID, "CALL", callID).Replace

func otlpAttributes(pairs ...string) string {
	var items []string
	for pair := range slices.Chunk(pairs, 2) {
		items = append(items, fmt.Sprintf(`{"key":%q,"value":{"stringValue":%q}}`, pair[0], pair[1]))
	}
	return `"attributes":[` + strings.Join(items, ",") + "]"
}

func evaluationLog(ids string, pairs ...string) string {
	return `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{` + ids + `"eventName":"gen_ai.evaluation.result",` + otlpAttributes(pairs...) + `}]}]}]}`
}

func TestScoresApartFromTheirTrace(t *testing.T) {
	const name, label = "gen_ai.evaluation.name", "gen_ai.evaluation.score.label"
	for title, c := range map[string]struct {
		text  string
		want  []string
		doubt string
	}{
		"CSV": {text: "trace_id,span_id,name,score,label,comment\nTRACE,,helpful,0.8,,\nTRACE,CALL,correct,,Fail,\"old, wrong\"\n",
			want: []string{"trace: helpful 0.8", `chat: correct Fail FAILS "old, wrong"`}},
		"spreadsheet": {text: "\ufeffScores for May\r\n\r\nTrace ID;Metric;Score\r\nTRACE;a;0,5\r\n;;\r\nTrace ID;Metric;Score\r\nTRACE;b;85 %\r\nTRACE;c;FALSE\r\nAverage;;0,7\r\n",
			want: []string{"trace: a 0.5", "trace: b 0.85", "trace: c false FAILS"}},
		"no names":      {text: "trace_id,score\ntr-TRACE,0\n", want: []string{"trace: overall 0"}},
		"only a span":   {text: "context.span_id,annotation_name,result.label\nCALL,a,correct\n", want: []string{"chat: a correct"}},
		"a run":         {text: "run_id,name,score\nr1,a,1\n", want: []string{"trace: a 1"}},
		"a session":     {text: "session_id,name,score\ns1,a,1\n", want: []string{"trace: a 1"}},
		"two raters":    {text: "trace_id,name,score,rater\nTRACE,a,1,x\nTRACE,a,1,y\n", want: []string{"trace: a 1", "trace: a 1"}},
		"two values":    {text: "trace_id,name,score\nTRACE,a,1\nTRACE,a,2\nTRACE,a,2.0\n", want: []string{"trace: a 1", "trace: a 2"}},
		"two spellings": {text: "trace_id,span_id,name,score\nTRACE,CALL,a,1\n,CALL,a,1\n", want: []string{"chat: a 1"}},
		"updated":       {text: "id,trace_id,name,score,updated_at\n7,TRACE,a,2,2026-10-06\n7,TRACE,a,1,2026-10-05\n", want: []string{"trace: a 2"}},
		"absent trace":  {text: "trace_id,name,score\nother,a,1\n", doubt: "cannot be counted"},
		"absent span":   {text: "trace_id,span_id,name,score\nTRACE,x,a,1\nTRACE,y,a,1\n", want: []string{"trace: a 1", "trace: a 1"}, doubt: "whole trace"},
		"no value":      {text: "trace_id,name,score\nTRACE,a,NaN\n", doubt: "skipped"},
		"stray comma":   {text: "trace_id,name,score\nTRACE,a,0,5\n", doubt: "skipped"},
		"JSON lines": {text: `{"trace_id":"TRACE","name":"a","score":false}` + "\n" + `{"traceId":"TRACE","name":"b","label":"no"}`,
			want: []string{"trace: a false FAILS", "trace: b no"}},
		"Phoenix": {text: `{"data":[{"id":"1","span_id":"CALL","name":"a","annotator_kind":"LLM","result":{"label":"hallucinated","score":1}},
			{"id":"2","span_id":"CALL","name":"note","annotator_kind":"HUMAN","result":{"label":null,"explanation":"hm"}}]}`,
			want: []string{"chat: a 1 hallucinated FAILS"}},
		"LangSmith": {text: `{"id":"f","run_id":"CALL","session_id":"p","key":"a","score":0.5,"value":null,"feedback_source":{"type":"api"}}`,
			want: []string{"chat: a 0.5"}},
		"LangSmith's other feedback": {text: `{"id":"1","run_id":"CALL","key":"a","score":true,"start_time":"2026-10-05T09:00:00","feedback_source":null}
{"id":"2","run_id":null,"session_id":"p","key":"f1","score":0.7,"feedback_source":{"type":"model"}}
{"id":"3","run_id":"CALL","key":"b","score":null,"correction":{"answer":"30"},"feedback_source":{"type":"app"}}`,
			want: []string{"chat: a true"}},
		"Phoenix with no result": {text: `{"id":"1","span_id":"CALL","name":"a","annotator_kind":"LLM","result":null}`, doubt: "skipped"},
		"MLflow's judge failed": {text: `{"info":{"trace_id":"tr-TRACE","assessments":[{"assessment_name":"a","feedback":{"value":null,"error":{}}}]},"data":{"spans":[]}}`,
			doubt: "skipped"},
		"Langfuse v2": {text: `{"data":[{"id":"1","traceId":"TRACE","name":"a","value":0,"stringValue":"False","dataType":"BOOLEAN","source":"API"},
			{"id":"2","traceId":"TRACE","name":"b","value":0,"stringValue":"terse","dataType":"CATEGORICAL","source":"API"},
			{"id":"3","datasetRunId":"d","name":"c","value":1,"dataType":"NUMERIC","source":"API"}]}`,
			want: []string{"trace: a false FAILS", "trace: b terse"}},
		"Langfuse v3": {text: `{"data":[{"id":"1","subject":{"kind":"observation","id":"CALL","traceId":"TRACE"},"name":"a","value":true,"dataType":"BOOLEAN","source":"API"},
			{"id":"2","subject":{"kind":"trace","id":"TRACE"},"name":"b","value":"Say this","dataType":"CORRECTION","source":"API"},
			{"id":"3","subject":{"kind":"session","id":"s1"},"name":"c","value":3,"dataType":"NUMERIC","source":"API"}]}`,
			want: []string{"trace: c 3", "chat: a true"}},
		"OTLP log": {text: evaluationLog(`"traceId":"TRACE","spanId":"CALL",`, name, "a", label, "fail"), want: []string{"chat: a fail FAILS"}},
		"named by attribute": {text: strings.Replace(evaluationLog(`"traceId":"TRACE","spanId":"CALL",`, "event.name", "gen_ai.evaluation.result", name, "a", label, "pass"),
			`"eventName":"gen_ai.evaluation.result",`, "", 1), want: []string{"chat: a pass"}},
		"a response":      {text: evaluationLog("", name, "a", label, "pass", "gen_ai.response.id", "resp-1"), want: []string{"chat: a pass"}},
		"judge's own log": {text: evaluationLog(`"traceId":"ab","spanId":"cd",`, name, "a", label, "pass", "gen_ai.response.id", "resp-1"), want: []string{"chat: a pass"}},
		"judge failed":    {text: evaluationLog(`"traceId":"TRACE",`, name, "a", "error.type", "timeout"), doubt: "skipped"},
	} {
		t.Run(title, func(t *testing.T) {
			text := withIDs(c.text)
			for _, files := range [][]string{{spans, text}, {text, spans}, {text, spans, text}} {
				snapshot := ingesttest.Text(t, files...).Snapshot
				ingesttest.ExpectScores(t, snapshot, c.want...)
				ingesttest.ExpectDoubt(t, title, snapshot, c.doubt)
				if totals := snapshot.Totals(); totals.Traces != 1 || totals.Spans != 2 {
					t.Errorf("the scores changed the totals to %+v", totals)
				}
			}
		})
	}
}

func TestScoresInsideTheirTrace(t *testing.T) {
	const times = `"start_time":"2026-10-05T09:00:00Z","end_time":"2026-10-05T09:00:01Z"`
	otlpSpan := func(rest string) string {
		return `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"TRACE","spanId":"CALL","name":"chat",` + rest + `}]}]}]}`
	}
	event := func(name string) string {
		return `{"name":"gen_ai.evaluation.result",` + otlpAttributes(
			"gen_ai.evaluation.name", name, "gen_ai.evaluation.score.value", "4", "gen_ai.evaluation.explanation", "fine") + `}`
	}
	for title, c := range map[string]struct {
		text string
		want []string
	}{
		"span events": {otlpSpan(`"events":[` + event("a") + "," + event("b") + "]"), []string{`chat: a 4 "fine"`, `chat: b 4 "fine"`}},
		"OpenInference": {otlpSpan(otlpAttributes(
			"evaluations.0.evaluation.name", "a", "trace.annotations.0.annotation.name", "b",
			"evaluations.0.evaluation.score", "1", "trace.annotations.0.annotation.label", "not relevant")),
			[]string{"chat: a 1", "trace: b not relevant FAILS"}},
		"Phoenix": {`{"name":"chat","span_kind":"CHAIN","context":{"trace_id":"TRACE","span_id":"CALL"},` + times + `,
			"annotations":[{"name":"a","result":{"score":0.5}}]}`, []string{"chat: a 0.5"}},
		"Langfuse": {`{"id":"t","scores":["s",{"id":"s","name":"a","value":1,"dataType":"NUMERIC"}],
			"observations":[{"id":"o","name":"chat","startTime":"2026-10-05T09:00:00Z"}]}`, []string{"trace: a 1"}},
		"MLflow": {`{"info":{"trace_id":"tr-TRACE","assessments":[
			{"assessment_id":"1","assessment_name":"safety","feedback":{"value":"yes"},"valid":false},
			{"assessment_id":"2","assessment_name":"safety","feedback":{"value":"no"},"overrides":"1","rationale":"rude"},
			{"assessment_id":"3","assessment_name":"facts","expectation":{"value":"x"}},
			{"assessment_id":"4","assessment_name":"speed","span_id":"CALL","feedback":{"value":3}}]},
			"data":{"spans":[{"span_id":"CALL","name":"chat"}]}}`, []string{`trace: safety fail FAILS "rude"`, "chat: speed 3"}},
		"MLflow's DataFrame": {`{"trace_id":"tr-TRACE","assessments":[
			{"assessment_id":"1","assessment_name":"a","feedback":{"value":{"tone":2,"safe":"no"}}},
			{"assessment_id":"2","assessment_name":"b","feedback":{"value":["x","x"]}}],
			"spans":[{"span_id":"CALL","name":"chat","attributes":{"mlflow.traceRequestId":"\"tr-TRACE\""}}]}`,
			[]string{"trace: a.safe fail FAILS", "trace: a.tone 2", "trace: b x", "trace: b x"}},
		"MLflow, overridden twice": {`{"info":{"trace_id":"tr-TRACE","assessments":[{"assessment_id":"1","name":"a","feedback":{"value":1}}]},"data":{"spans":[]}}
{"info":{"trace_id":"tr-TRACE","assessments":[{"assessment_id":"2","name":"a","feedback":{"value":2},"overrides":"1"},
			{"assessment_id":"3","name":"a","feedback":{"value":3},"overrides":"2"}]},"data":{"spans":[{"span_id":"CALL","name":"chat"}]}}`, []string{"trace: a 3"}},
		"LangSmith's votes": {`{"id":"r","name":"chat","run_type":"chain",` + times + `,"feedback_stats":{"a":{"avg":null,"values":{"good":2,"bad":1}}}}`,
			[]string{"chat: a bad FAILS", "chat: a good", "chat: a good"}},
		"Braintrust's scorers": {`{"root_span_id":"t","span_id":"s","span_attributes":{"name":"eval"},"scores":{"a":0.2},"classifications":{"c":[{"id":"1","label":"billing"}]}}
{"root_span_id":"t","span_id":"x","span_parents":["s"],"span_attributes":{"name":"a","type":"score"},"scores":{"a":0.2}}
{"root_span_id":"t","span_id":"y","span_parents":["s"],"span_attributes":{"name":"b","type":"score"},"scores":{"b":1}}`,
			[]string{"eval: a 0.2", "eval: b 1", "eval: c billing"}},
		"LangSmith": {`{"id":"r","name":"chat","run_type":"chain",` + times + `,"feedback_stats":{"a":{"n":2,"avg":0.5},"b":{"avg":null,"values":{"bad":1}}}}`,
			[]string{"chat: a 0.5", "chat: b bad FAILS"}},
		"LangSmith with its feedback": {`{"id":"r","name":"chat","run_type":"chain",` + times + `,"feedback_stats":{"a":{"n":2,"avg":0.5}}}
{"id":"1","run_id":"r","trace_id":"r","key":"a","score":0}
{"id":"2","run_id":"r","trace_id":"r","key":"a","score":1}`, []string{"chat: a 0", "chat: a 1"}},
		"Braintrust": {`{"root_span_id":"t","span_id":"s","span_attributes":{"name":"chat"},"scores":{"a":0.2,"b":null}}
{"root_span_id":"t","span_id":"s","_is_merge":true,"scores":{"a":0.4}}`, []string{"chat: a 0.4"}},
		"promptfoo":             {`{"success":true,"provider":{"id":"x"},"latencyMs":5,"response":{"cached":true},"score":0.9,"namedScores":{"tone":1}}`, []string{"test: overall 0.9", "test: tone 1"}},
		"a span with a score":   {`{"trace_id":"t","span_id":"s","name":"rerank","score":0.9,"latency_ms":4}`, nil},
		"an event with a value": {`{"trace_id":"t","span_id":"s","name":"queue","value":3}`, nil},
	} {
		t.Run(title, func(t *testing.T) {
			text := withIDs(c.text)
			snapshot := ingesttest.Text(t, text, text).Snapshot
			ingesttest.ExpectScores(t, snapshot, c.want...)
			ingesttest.ExpectDoubt(t, title, snapshot, "")
			if snapshot.Len() != 1 {
				t.Errorf("%d traces", snapshot.Len())
			}
		})
	}
}

func TestAScoreOfARunFollowsItsRowsToTheirSpans(t *testing.T) {
	const ledger = "run_id,model,input_tokens,output_tokens\nr1,gpt-4o,9,2\n"
	snapshot := ingesttest.Text(t, "run_id,name,score\nr1,a,1\n", ledger, spans).Snapshot
	ingesttest.ExpectScores(t, snapshot, "trace: a 1")
}
