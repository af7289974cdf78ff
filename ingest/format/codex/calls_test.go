package codex_test

import (
	"fmt"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestUsageRecordsBesideTokenCounts(t *testing.T) {
	usageRecord := func(second int, id string, input int) string {
		return line(second, "token_usage_record", fmt.Sprintf(
			`"response_id":%q,"usage":{"input_tokens":%d,"cached_input_tokens":60,"output_tokens":10,"reasoning_output_tokens":4}`, id, input))
	}
	opening := meta(0, "s1", "") + prompt(1, "Hi")
	for name, c := range map[string]struct {
		lines string
		want  string // calls and input
	}{
		"a record, then its count":       {says(2) + usageRecord(3, "r1", 100) + count(3, 1), "1 100"},
		"a count, then its record":       {says(2) + count(3, 1) + usageRecord(3, "r1", 100), "1 100"},
		"a count, then another's record": {says(2) + count(3, 1) + usageRecord(4, "r2", 120), "2 220"},
		"two records of equal usage":     {says(2) + usageRecord(3, "r1", 100) + usageRecord(4, "r2", 100), "2 200"},
		"a record without items":         {usageRecord(3, "r1", 100), "1 100"},
		"items after a record":           {usageRecord(2, "r1", 100) + says(3) + usageRecord(4, "r2", 120), "2 220"},
		"a count before its items":       {count(2, 1) + says(3), "1 100"},
		"items after their count":        {says(2) + count(3, 1) + says(4) + count(5, 2), "2 200"},
	} {
		totals := ingesttest.Text(t, opening+c.lines).Snapshot.Totals()
		if got := fmt.Sprint(totals.Calls, totals.Input); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
