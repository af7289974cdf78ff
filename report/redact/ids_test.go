package redact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/redact"
)

// Whoever guesses the original can work out the plain hash, so a copy must not have it.
func TestACopyHasNoPlainHashOfWhatItLeavesOut(t *testing.T) {
	const header = "run_id,model,input_tokens,output_tokens,"
	const log = `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"timeUnixNano":"1790000000000000001",` +
		`"eventName":"gen_ai.client.inference.operation.details","attributes":[` +
		`{"key":"gen_ai.usage.input_tokens","value":{"intValue":5}},{"key":"prompt","value":{"stringValue":"pin 4821"}}]}]}]}]}`
	for _, c := range []struct {
		name, input string
		isHidden    bool
	}{
		{"a line's prompt", `{"run_id":"r","input_tokens":5,"prompt":"pin 4821"}`, true},
		{"the prompt of a line with no trace", `{"span_id":"s","input_tokens":5,"prompt":"pin 4821"}`, true},
		{"a line's agent", `{"trace_id":"t","input_tokens":5,"agent":"kim@example.com"}`, true},
		{"a line's title", `{"trace_id":"t","ts":1790000000.5,"action":"pin 4821","duration_ms":5}`, true},
		{"a row's boolean", header + "hiv_positive\nr,m,5,1,true", true},
		{"a row's number", header + "age\nr,m,5,1,47", true},
		{"a row's user", header + "user_id\nr,m,5,1,kimberly", true},
		{"a row's session", header + "session_id\nr,m,5,1,kim@example.com", true},
		{"a log's prompt", log, true},
		{"a line that is known by its time", `{"run_id":"r","ts":1790000000.5,"input_tokens":5,"user_id":"kimberly","prompt":"pin 4821"}`, false},
		{"a line with counts and a title", `{"trace_id":"t","input_tokens":5,"action":"pin 4821"}`, false},
		{"a row of safe cells", header + "attempt,cache_hit,age\nr,m,5,1,2,true,", false},
	} {
		update := ingesttest.Text(t, c.input+"\n")
		plain := asOTLP(update)
		plain.Privacy = privacy.Policy{Content: true}
		hash := madeUpHash(t, written(t, plain))
		if copied := written(t, asOTLP(update)); strings.Contains(copied, hash) == c.isHidden {
			t.Errorf("%s: the hash is %s, and the copy is %s", c.name, hash, copied)
		}
	}
}

// madeUpHash returns the key of the last call in a copy, or else the id of its last span.
func madeUpHash(t *testing.T, copied string) string {
	t.Helper()
	if _, key, found := strings.Cut(copied, " call="); found {
		return key[:strings.IndexAny(key, ` "`)]
	}
	return lastSpan(t, copied).ID()
}

func TestARecordingHasNoPlainHashOfText(t *testing.T) {
	const hash = 0x1234567890abcdef
	symbols := record.NewSymbols()
	r := record.Record{Trace: symbols.Intern("t"), ID: hash, Call: hash}
	r.Flags = record.Anonymous | record.HashesText
	encoder := redact.NewEncoder(symbols, privacy.Policy{})
	encoder.Add(&r, record.Detail{})
	if lines := string(encoder.Lines()); strings.Contains(lines, fmt.Sprintf("%x", hash)) {
		t.Error(lines)
	}
}

func TestACopyWithKeyedIDsIsInDoubtBesideItsOriginal(t *testing.T) {
	const original = `{"run_id":"r","input_tokens":5,"prompt":"a"}` + "\n" + `{"run_id":"r","input_tokens":7,"prompt":"b"}` + "\n"
	both := ingesttest.Text(t, original, written(t, asOTLP(ingesttest.Text(t, original))))
	if doubts := both.Snapshot.InputDoubts(); len(doubts) != 1 || doubts[0].Doubt != count.AlteredCopy {
		t.Errorf("%+v", doubts)
	}
}
