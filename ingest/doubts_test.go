package ingest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestAnUnknownKeyRaisesADoubtOnlyWhereItsFactIsLacking(t *testing.T) {
	const (
		span = `{"trace_id": "t", "span_id": "a", `
		call = span + `"model": "m", "input_tokens": 5, `
		full = call + `"output_tokens": 5, `
	)
	for text, want := range map[string]string{
		call + `"replyTok": 9}`:                       "replyTok=output_tokens",
		call + `"replyTok": "9"}`:                     "replyTok=output_tokens",
		call + `"replyTok": 0}`:                       "",
		call + `"replyTok": "many"}`:                  "",
		call + `"replyTok": 9, "total_tokens": 14}`:   "",
		call + `"max_reply_tokens": 9}`:               "",
		call + `"reply_tokens_per_s": 9}`:             "",
		call + `"tokens_burnt": 9}`:                   "tokens_burnt=total_tokens",
		full + `"tokens_burnt": 9}`:                   "",
		full + `"tokens_from_cache": 3}`:              "tokens_from_cache=cache_read_tokens",
		full + `"usd_equiv": 0.5}`:                    "usd_equiv=cost",
		full + `"usd_equiv": 0.5, "cost": 0.5}`:       "",
		full + `"input_price": 2.5}`:                  "",
		full + `"cost_ms": 250}`:                      "",
		full + `"by": {"ann@example.com cost": 0.5}}`: "",
		span + `"name": "x", "asked_tokens_in": 9}`:   "asked_tokens_in=input_tokens",
		span + `"kind": "tool", "replyTok": 9}`:       "",
		span + `"name": "order", "price": 20}`:        "",

		// The calls below have what this span only sums.
		span + `"name": "x", "replyTok": 9}` + "\n" + `{"trace_id": "t", "span_id": "b", "parent_id": "a", "input_tokens": 5}`: "",
		// Only the unknown key keeps the second line from being a call.
		full + `"name": "x"}` + "\n" + `{"model": "m", "replyTok": 9}`: "replyTok=output_tokens",
	} {
		ingesttest.ExpectDoubt(t, text, ingesttest.Text(t, text).Snapshot, want)
	}
}

func TestTheFirstNumberSettlesAUnitForItsWholeFile(t *testing.T) {
	const rows = 30_000 // for several blocks
	for name, c := range map[string]struct{ first, later string }{
		"JSON": {
			`{"duration": 250, "note": "no span"}` + "\n" + `{"trace_id": "t", "input_tokens": 1, "duration": 0}` + "\n" +
				`{"trace_id": "t", "input_tokens": 1, "duration": 0.5}` + "\n",
			`{"trace_id": "t", "input_tokens": 1, "duration": 120, "n": %d}` + "\n",
		},
		"CSV": {"input_tokens,duration,n\n1,0,\n1,0.5,\n", "1,120,%020d\n"},
	} {
		var text strings.Builder
		text.WriteString(c.first)
		for i := range rows {
			fmt.Fprintf(&text, c.later, i)
		}
		// The second file makes its own guess.
		snapshot := ingesttest.Text(t, text.String(), `{"trace_id": "u", "input_tokens": 1, "duration": 1500}`).Snapshot
		var sum time.Duration
		for trace := range snapshot.Traces() {
			for span := range trace.Spans() {
				if span.IsCall() {
					sum += span.Duration()
				}
			}
		}
		if want := rows*120*time.Second + 2*time.Second; sum != want {
			t.Errorf("%s: the calls took %v, want %v", name, sum, want)
		}
		if doubts := snapshot.Doubts(); len(doubts) != 2 || doubts[0].Count != 1 || doubts[1].Count != rows+1 {
			t.Errorf("%s: %v", name, doubts)
		}
	}
}

func TestTimesAndTheirUnits(t *testing.T) {
	for _, c := range []struct {
		members string
		took    time.Duration
		doubt   string
	}{
		{`"latency": "1.5s"`, 1500 * time.Millisecond, ""},
		{`"latency": 1500000000`, 1500 * time.Millisecond, "read as nanoseconds"},
		{`"latency": 9, "latency_ms": 7`, 7 * time.Millisecond, ""},
		{`"latency": 9, "start": 1790000000, "end": 1790000002000`, 2 * time.Second, ""},
		{`"start": 0, "end": 1.5`, 1500 * time.Millisecond, "--field end=end_ms"},
		{`"start": 99000000000, "end": 101000000000`, 2 * time.Second, "read as nanoseconds"},
		{`"start_ns": 500000000, "end_ns": 1500000000`, time.Second, ""},
		{`"start": 1790000000, "timestamp_ms": 1790000009, "duration_s": 1`, time.Second, ""},
		{`"time": 1.5, "ts": 1790000000`, 0, ""},
		{`"start": 20261203140300, "end": 20261203140405`, 65 * time.Second, ""},
		{`"start": 20261231, "end": "20270101"`, 24 * time.Hour, ""},
		{`"start": 20261231.0, "end": 2.0270101e7`, 24 * time.Hour, ""},
		{`"start": "soon"`, 0, "could not be read"},
	} {
		snapshot := ingesttest.Text(t, `{"trace_id": "t", "span_id": "a", "input_tokens": 1, `+c.members+"}").Snapshot
		if took := snapshot.Trace(0).Root().Duration(); took != c.took {
			t.Errorf("%s: took %v", c.members, took)
		}
		ingesttest.ExpectDoubt(t, c.members, snapshot, c.doubt)
	}
}

func TestUsageThatIsLacking(t *testing.T) {
	const span = `{"trace_id": "t", "span_id": "a", `
	for text, want := range map[string]string{
		span + `"kind": "chat"}`:                   "no usage",
		span + `"kind": "chat", "error": "boom"}`:  "",
		span + `"kind": "chat", "cost": 0.5}`:      "",
		span + `"model": "m", "total_tokens": 9}`:  "only a total",
		span + `"kind": "embedding", "tokens": 9}`: "",
		span + `"kind": "tool", "tokens": 9}`:      "",

		span + `"tokens": 9}` + "\n" + span + `"input_tokens": 5, "output_tokens": 4}`: "",

		span + `"input_tokens": null, "output_tokens": 4}`:                              "the count of input or",
		span + `"output_tokens": 4}`:                                                    "the count of input or",
		span + `"output_tokens": 4}` + "\n" + span + `"input_tokens": 3}`:               "",
		span + `"input_tokens": 4, "output_tokens": "NaN"}`:                             "the count of input or",
		span + `"input_tokens": 4, "output_tokens": null, "total_tokens": 4}`:           "",
		span + `"input_tokens": 4, "output_tokens": null, "error": "boom"}`:             "",
		span + `"input_tokens": 4, "output_tokens": null, "model": "nomic-embed-text"}`: "",
	} {
		ingesttest.ExpectDoubt(t, text, ingesttest.Text(t, text).Snapshot, want)
	}
}

func TestWhatAClaudeCodeSessionLacks(t *testing.T) {
	line := func(kind, rest string) string {
		return `{"type": "` + kind + `", "sessionId": "s", "parentUuid": null, "timestamp": "2026-10-05T14:03:00Z", ` + rest + "}\n"
	}
	reply := func(stop string, output int, block string) string {
		return line("assistant", fmt.Sprintf(`"uuid": "r%d", "message": {"id": "m", "model": "x", "stop_reason": %s, `+
			`"usage": {"input_tokens": 5, "output_tokens": %[1]d}, "content": [%[3]s]}`, output, stop, block))
	}
	const (
		text    = `{"type": "text", "text": "A sentence that is far longer than one token."}`
		stopped = `"tool_use"`
	)
	prompt := line("user", `"uuid": "p", "message": {"content": "hello"}`)
	task := reply(stopped, 50, `{"type": "tool_use", "id": "t", "name": "Task", "input": {"prompt": "look"}}`)
	result := func(failed bool) string {
		return line("user", fmt.Sprintf(`"uuid": "q", "message": {"content": [{"type": "tool_result", "tool_use_id": "t", "is_error": %v}]}`, failed))
	}
	subAgent := line("user", `"uuid": "z", "isSidechain": true, "agentId": "g", "message": {"content": "look"}`)
	for name, c := range map[string]struct{ text, doubt string }{
		"an early count":           {reply("null", 1, text), "early count"},
		"a count that has grown":   {reply("null", 1, text) + reply("null", 90, text), ""},
		"a short reply that stops": {reply("null", 1, text) + reply(`"end_turn"`, 12, text), ""},
		"a count that fits":        {reply("null", 12, text), ""},
		"a compaction":             {line("system", `"uuid": "c", "subtype": "compact_boundary"`), "compaction"},
		"an absent sub-agent":      {task + result(false), "sub-agent's log"},
		"a sub-agent that runs":    {task, ""},
		"one that did not start":   {task + result(true), ""},
		"one that is there":        {task + subAgent + result(false), ""},
	} {
		ingesttest.ExpectDoubt(t, name, ingesttest.Text(t, prompt+c.text).Snapshot, c.doubt)
	}
}
