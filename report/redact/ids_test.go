package redact_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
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

// hashedInputs have no ids of their own, and none but private text to make them from.
var hashedInputs = map[string]string{
	"a nested document": `{"name":"job","steps":[{"name":"ask","model":"m","input_tokens":5,"prompt":"pin 4821"},{"name":"ask","input_tokens":7}]}`,
	"a nested root":     `{"trace_id":"t","name":"job","input":"pin 4821","input_tokens":5,"spans":[{"span_id":"s","model":"m","input_tokens":5}]}`,
	"a trajectory": `{"schema_version":"ATIF-v1.2","agent":{"name":"a"},"steps":[{"source":"user","message":"pin 4821"},` +
		`{"source":"agent","timestamp":"2026-10-05T09:00:01Z","metrics":{"prompt_tokens":5}}]}`,
	"a promptfoo result": `{"evalId":"e","results":{"version":3,"timestamp":"2026-10-05T09:00:01Z","results":[{"success":true,"provider":{"id":"openai:m"},` +
		`"prompt":{"raw":"pin 4821"},"response":{"output":"ok","tokenUsage":{"prompt":5,"completion":1}}}]}}`,
	"an error":     `{"error":{"message":"pin 4821","type":"invalid_request_error"}}`,
	"an embedding": `{"object":"list","model":"m","data":[{"embedding":[0.4821]}],"usage":{"prompt_tokens":5}}`,
}

func TestACopyHasNoIDThatDependsOnPrivateText(t *testing.T) {
	idsOf := func(input string) map[string]bool {
		ids := map[string]bool{}
		for trace := range ingesttest.Text(t, input).Snapshot.Traces() {
			ids[trace.ID()] = true
			for span := range trace.Spans() {
				ids[span.ID()] = true
			}
		}
		return ids
	}
	for name, input := range hashedInputs {
		hashes := idsOf(input)
		for id := range idsOf(strings.ReplaceAll(input, "4821", "4822")) {
			delete(hashes, id)
		}
		if len(hashes) == 0 {
			t.Errorf("%s: no id depends on its text", name)
		}
		copied := written(t, asOTLP(ingesttest.Text(t, input)))
		for hash := range hashes {
			if strings.Contains(copied, hash) {
				t.Errorf("%s: %s is in %s", name, hash, copied)
			}
		}
	}
}

func TestACopyWithNewIDsAddsNothingToItsOriginal(t *testing.T) {
	inputs := maps.Clone(hashedInputs)
	inputs["lines"] = `{"input_tokens":5,"prompt":"a"}` + "\n" + `{"input_tokens":5}` + "\n" + `{"input_tokens":5,"agent":"kim@example.com"}`
	inputs["a private trace"] = `{"trace_id":"kim@example.com","span_id":"s","input_tokens":5}`
	for name, original := range inputs {
		alone := ingesttest.Text(t, original)
		copies := map[string]string{"OTLP": written(t, asOTLP(alone))}
		if hashedInputs[name] == "" {
			copies = copiesOf(t, alone)
		}
		for shape, copied := range copies {
			for _, texts := range [][]string{{original, copied}, {copied, original}, {copied, original, copied}} {
				if got := ingesttest.Text(t, texts...).Snapshot; got.Totals() != alone.Snapshot.Totals() {
					t.Errorf("%s, %s: got\n%s", name, shape, ingesttest.Outline(got))
				}
			}
		}
	}
}

func TestACopyBesideAnotherFileIsInDoubtOnlyIfTheInputCannotTell(t *testing.T) {
	const early, late = `"ts":"2026-10-05T09:00:01Z",`, `"ts":"2026-10-05T09:00:02Z",`
	line := func(members string, input int) string {
		return fmt.Sprintf(`{%s"kind":"llm","input_tokens":%d,"prompt":"p"}`+"\n", members, input)
	}
	const shared = `{"trace_id":"t","span_id":"s","input_tokens":9}` + "\n"
	for name, c := range map[string]struct {
		copied, other string
		calls         int32
		doubt         string
	}{
		"a time":                {line(early, 5), line(early, 5), 1, ""},
		"two different calls":   {line("", 5) + line("", 7), line("", 5) + line("", 7), 2, ""},
		"a span in common":      {shared + line("", 5), shared + line("", 5), 2, ""},
		"a file that has grown": {line(early, 5), line(early, 5) + line(late, 5), 2, ""},
		"only counts":           {line("", 5), line("", 5), 1, "counted once"},
		"another time":          {line(early, 5), line(late, 5), 2, ""},
		"another run":           {line(`"run_id":"a",`, 5), line(`"run_id":"b",`, 5), 2, ""},
		"another model":         {line(`"model":"a",`, 5), line(`"model":"b",`, 5), 2, ""},
		"one equal call":        {line("", 5) + line("", 7), line("", 5) + line("", 8), 4, ""},
		"a timed call of two":   {line(early, 5) + line(late, 7), line(early, 5), 3, "both are counted"},
		"two calls of three":    {line("", 5) + line("", 7) + line("", 8), line("", 5) + line("", 7), 5, "both are counted"},
	} {
		for shape, copied := range copiesOf(t, ingesttest.Text(t, c.copied)) {
			both := ingesttest.Text(t, c.other, copied).Snapshot
			doubts := both.InputDoubts().Lines()
			if both.Totals().Calls != c.calls || (doubts == "") != (c.doubt == "") || !strings.Contains(doubts, c.doubt) {
				t.Errorf("%s, %s: %d calls, and doubts %q", name, shape, both.Totals().Calls, doubts)
			}
		}
	}
}

func TestAKeyShapedPromotedNameIsNotPassedOn(t *testing.T) {
	const key = "xKqPzRtLmWvBnYcD"
	for _, name := range []string{key, "execute_tool " + key} {
		for shape, copied := range copiesOf(t, ingesttest.Text(t, `{"run_id":"r","input_tokens":5,"operation":"`+name+`"}`)) {
			if strings.Contains(copied, key) {
				t.Errorf("%s: %s", shape, copied)
			}
		}
	}
}
