package redact_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestWhatWasReadFromPrivateTextSurvivesInALine(t *testing.T) {
	for _, facts := range []string{
		`"status":"error","error":"GraphInterrupt: PRIVATE"`,
		`"status":"failed: PRIVATE"`,
		`"success":"no"`,
		`"error":{"detail":"no error"}`,
		`"error_message":"PRIVATE"`,
		`"in_tokens":90,"metadata":"{'note': 'PRIVATE', 'usage_object': {'cached_tokens': 80}}"`,
		`"response":"Reply(text='PRIVATE', usage=Usage(prompt_tokens=9))"`,
		`"prompt_token_count":200,"tool_use_prompt_token_count":50`,
	} {
		update := ingesttest.Text(t, `{"trace_id":"t","span_id":"a",`+facts+`}`)
		expectTotals(t, written(t, asLines(update)), update.Snapshot.Totals())
	}
}
