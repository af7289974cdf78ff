package braintrust_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestAPageOfRowsWithAnUpdate(t *testing.T) {
	snapshot := ingesttest.Text(t, `{"events":[
{"id":"1","span_id":"a","root_span_id":"a","span_parents":null,"span_attributes":{"name":"answer","type":"task"},"error":null,
 "metrics":{"start":1790000001,"end":1790000005,"prompt_tokens":900,"completion_tokens":90}},
{"id":"2","span_id":"b","root_span_id":"a","span_parents":["a"],"span_attributes":{"name":"Chat","type":"llm"},
 "metrics":{"start":1790000002},"metadata":{"model":"gpt-4o"}},
{"id":"2","span_id":"b","root_span_id":"a","_is_merge":true,
 "metrics":{"end":1790000002.5,"prompt_tokens":900,"completion_tokens":90,"prompt_cached_tokens":800,"prompt_cache_creation_tokens":50}},
{"id":"3","span_id":"c","root_span_id":"a","span_parents":["a"],"span_attributes":{"name":"tidy","type":"function"},
 "metrics":{"start":1790000003,"end":1790000004},"error":"no such file"}]}`).Snapshot
	ingesttest.Expect(t, snapshot, `
answer [workflow] 4s
  Chat [chat] 500ms 900>90
  tidy [span] 1s failed
`)
	if sum := snapshot.Totals(); sum.CacheRead != 800 || sum.CacheWrite != 50 || sum.Unpriced != 0 {
		t.Errorf("totals %+v", sum)
	}
}
