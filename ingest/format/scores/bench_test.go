package scores_test

import (
	"fmt"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func BenchmarkAScoreForEachCall(b *testing.B) {
	ingesttest.Throughput(b, func(i int) string {
		return fmt.Sprintf(`{"trace_id":"t%d","span_id":"s","model":"gpt-4o","input_tokens":9,"output_tokens":2}
{"trace_id":"t%[1]d","name":"correct","label":"pass"}
`, i)
	})
}
