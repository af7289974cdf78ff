package flat_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/redact"
)

func TestShortKeysForIDs(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"trace and span": {`
{"trace": "t1", "span": "b", "parent": "a", "name": "ask", "input_tokens": 5}
{"trace": "t1", "span": "a", "name": "first", "input_tokens": 5}
{"trace": 1790000000123, "span": "a", "name": "second"}`, `
first [span]
  ask [chat] 5>0
second [span]
`},
		"steps whose ids start again": {`
{"run_id": "r", "step_id": "plan", "parent_step_id": null, "name": "request"}
{"run_id": "r", "step_id": "ask", "parent_step_id": "plan", "name": "ask", "input_tokens": 5}
{"run_id": "r", "step_id": "plan", "parent_step_id": null, "name": "request"}
{"run_id": "r", "step_id": "ask", "parent_step_id": "plan", "name": "ask", "input_tokens": 7}`, `
request [span]
  ask [chat] 5>0
request [span]
  ask [chat] 7>0
`},
		"two calls in one step": {`
{"run_id": "r", "step_id": 1, "name": "ask", "input_tokens": 5}
{"run_id": "r", "step_id": 1, "name": "ask", "input_tokens": 7}`, `
ask [span]
  ask [chat] 5>0
  ask [chat] 7>0
`},
		"values that are no ids": {`
{"trace": "1"}
{"run_id": "r", "trace": "PRIVATE failed in line 3", "span": "PRIVATE", "name": "ask", "input_tokens": 5}
{"run_id": "r", "trace": true, "span": "555-0100-199", "name": "ask", "input_tokens": 7}`, `
r [workflow]
  ask [chat] 5>0
  ask [chat] 7>0
`},
	} {
		t.Run(name, func(t *testing.T) {
			ingesttest.Expect(t, ingesttest.Live(t, c.text), c.want)
			ingesttest.Expect(t, ingesttest.Text(t, c.text, c.text).Snapshot, c.want)

			update := ingesttest.Text(t, c.text)
			var copied strings.Builder
			safe := redact.Copy{Selection: query.All(update.Snapshot), Lines: &redact.Lines{Replay: update.Replay, AppendJSON: reader.AppendJSON}}
			if err := safe.Write(&copied); err != nil || strings.Contains(copied.String(), "PRIVATE") || strings.Contains(copied.String(), "555") {
				t.Errorf("%v in the copy:\n%s", err, &copied)
			}
			ingesttest.Expect(t, ingesttest.Text(t, copied.String()).Snapshot, c.want)
		})
	}
}
