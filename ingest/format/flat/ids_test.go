package flat_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestWhenABareIDIsTheSpans(t *testing.T) {
	for line, want := range map[string]bool{
		`{"id": "x", "input_tokens": 1}`:                                     false,
		`{"id": "x", "input_tokens": 1, "parent_id": "p"}`:                   true,
		`{"id": "x", "input_tokens": 1, "parent_id": "p", "span_id": "s"}`:   false,
		`{"id": "x", "input_tokens": 1, "trace_id": "t"}`:                    false,
		`{"id": "x", "input_tokens": 1, "name": "n"}`:                        false,
		`{"id": "x", "input_tokens": 1, "parent_id": null}`:                  false,
		`{"id": "x", "input_tokens": 1, "trace_id": "t", "name": "n"}`:       true,
		`{"id": "x", "input_tokens": 1, "trace_id": "t", "parent_id": null}`: true,
		`{"id": "x", "input_tokens": 1, "name": "n", "parent_id": null}`:     true,

		`{"trace_id": "t", "spans": [{"id": "x", "input_tokens": 1}]}`:                        true,
		`{"id": "x", "name": "n", "spans": [{"name": "child"}]}`:                              true,
		`{"id": "x", "input_tokens": 1, "spans": [{"name": "child"}]}`:                        false,
		`{"id": "x", "input_tokens": 1, "parent_id": "p", "message": {"role": "user"}}`:       false,
		`{"trace_id": "t", "spans": [{"id": "x", "name": "n", "message": {"role": "user"}}]}`: true,
	} {
		snapshot := ingesttest.Text(t, line).Snapshot
		found := false
		for trace := range snapshot.Traces() {
			for span := range trace.Spans() {
				found = found || span.ID() == "x"
			}
		}
		if found != want || snapshot.Len() != 1 {
			t.Errorf("%s: %d traces; a span has the id: %v", line, snapshot.Len(), found)
		}
	}
}

func TestWhenARunHangsUnderItsParentRun(t *testing.T) {
	const child = `{"run_id": "b", "parent_run_id": "a", "name": "child"}` + "\n"
	const linked = `"parent_run_id": null, "name": "parent"`
	for members, want := range map[string]bool{
		linked:                                                          true,
		linked + `, "model": "m"`:                                       true,
		linked + `, "input_tokens": 1`:                                  true,
		`"name": "parent"`:                                              false,
		linked + `, "span_id": "s"`:                                     false,
		linked + `, "trace_id": "t"`:                                    false,
		linked + `, "request_id": "q"`:                                  false,
		`"parent_run_id": null, "name": ""`:                             false,
		`"parent_run_id": null, "action": "parent"`:                     false,
		linked + `, "input_tokens": 1, "model": "m"`:                    false,
		linked + `, "input_tokens": 1, "type": "llm"`:                   false,
		linked + `, "input_tokens": 1, "gen_ai.operation.name": "chat"`: false,
	} {
		snapshot := ingesttest.Text(t, child+`{"run_id": "a", `+members+"}").Snapshot
		if got := ingesttest.Named(t, snapshot, "child").Depth() > 0; got != want {
			t.Errorf("%s:\n%s", members, ingesttest.Outline(snapshot))
		}
	}
}
