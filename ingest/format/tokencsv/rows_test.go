package tokencsv_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/record"
)

type rowsCase struct {
	name, text string
	input      int64
	doubt      string // a part of the text of the only doubt, or "" for none
}

func expectRows(t *testing.T, cases []rowsCase) {
	t.Helper()
	for _, c := range cases {
		snapshot := ingesttest.Text(t, c.text).Snapshot
		if got := snapshot.Totals().Input; got != c.input {
			t.Errorf("%s: %d input tokens, want %d", c.name, got, c.input)
		}
		ingesttest.ExpectDoubt(t, c.name, snapshot, c.doubt)
	}
}

func TestARowIsASumByEvidence(t *testing.T) {
	const (
		header = "ts,agent,model,input_tokens,output_tokens\n"
		first  = "2026-12-03 19:02:19,planner,m,100,10\n"
		rows   = first + "2026-12-03 19:02:29,critic,m,200,20\n"
		short  = "agent,input_tokens,output_tokens\n"
	)
	expectRows(t, []rowsCase{
		{"blank", header + rows + ",,,300,30\n", 300, ""},
		{"labelled", header + rows + "Total:,,,300,30\n", 300, ""},
		{"in another language", header + rows + "Gesamt,,,300,30\n", 300, ""},
		{"one column", header + rows + ",,,,30\n", 300, ""},
		{"logged with a time", header + rows + "2026-12-03 19:03:00,TOTAL,m,300,30\n", 300, ""},
		{"logged with a time, as a model", header + rows + "2026-12-03 19:03:00,,all models total,300,30\n", 300, ""},
		{"a subtotal with a time", header + first + ",Total,,100,10\n" + rows + "2026-12-03 19:03:00,Subtotal,m,300,30\n", 400, ""},
		{"with a time, above its rows", header + "2026-12-03 19:03:00,TOTAL,m,300,30\n" + rows, 600, "equals the sum"},
		{"subtotals", header + first + ",planner Total,,100,10\n" + rows + ",Subtotal,,300,30\nGrand total,,,400,40\n", 400, ""},
		{"above its rows", header + "Total,,,300,30\n" + rows, 300, ""},
		{"too large for a call", header + rows + "Total,,,3000000000,30\n", 300, ""},
		{"stale", header + rows + "Total,,,250,25\n", 300, "do not add up"},
		{"blank, of one row", header + first + ",,,100,10\n", 100, "may be another call"},
		{"blank, and no sum", header + rows + ",,,7,7\n", 307, ""},
		{"blank, and more than the sum", header + rows + ",,,400,40\n", 700, "may be a total"},
		{"blank like the calls", header + ",a,,100,10\n,a,,200,20\n,a,,300,30\n", 600, ""},
		{"a call that happens to add up", header + rows + "2026-12-03 19:03:00,writer,m,300,30\n", 600, ""},
		{"an agent called sum", header + rows + "2026-12-03 19:03:00,sum,m,50,5\n", 350, ""},
		{"a retry by such an agent", header + first + "2026-12-03 19:03:00,sum,m,100,10\n", 200, ""},
		{"a run called total", "run_id,model,input_tokens\ntotal,m,5\nr,m,7\n", 12, ""},
		{"only names: labelled", short + "a,100,10\nb,200,20\nsum,300,30\n", 300, ""},
		{"only names: blank", short + "a,100,10\nb,200,20\n,300,30\n", 300, ""},
		{"only names: an agent called sum", short + "a,100,10\nb,200,20\nsum,50,5\n", 350, ""},
		{"only names: above its rows", short + "total,300,30\na,100,10\nb,200,20\n", 600, "equals the sum"},
		{"only counts", "input_tokens,output_tokens\n100,10\n200,20\n300,30\n", 600, ""},
	})
}

func TestAHashBeginsACommentOnlyOutsideAValue(t *testing.T) {
	expectRows(t, []rowsCase{
		{"a run", "run_id,model,input_tokens\n#41,m,1\nr,m,2\n", 3, ""},
		{"a run with a bad count", "run_id,model,input_tokens\n#41,m,x1\nr,m,2\n", 2, "skipped"},
		{"a remark", "run_id,model,input_tokens\n#since 2026, in order\nr,m,2\n", 2, ""},
		{"a row put aside", "run_id,model,input_tokens\n# r,m,1\nr,m,2\n", 2, ""},
		{"a time put aside", "ts,model,input_tokens\n#2026-12-03,m,1\n2026-12-03,m,2\n", 2, ""},
	})
}

func TestCellsThatSpreadsheetsMakeAmbiguous(t *testing.T) {
	expectRows(t, []rowsCase{
		{"a serial day", "date,input_tokens\n46300,1\n", 1, ""},
		{"or seconds", "ts,input_tokens\n46300,1\n", 1, "read as seconds"},
		{"a point between semicolons", "input_tokens;latency_ms\n1;1.500\n", 1, "decimal point"},
		{"a comma there", "input_tokens;latency_ms\n1;1.500,0\n", 1, ""},
	})
}

func TestRowsLongerThanTheHeader(t *testing.T) {
	const header = "agent,input_tokens,output_tokens\n"
	expectRows(t, []rowsCase{
		{"gained a cost", header + "a,100,10,0.007\n", 100, ""},
		{"gained two words", header + "a,100,10,stop,eu\n", 100, ""},
		{"gained a count, or has a thousands mark", header + "a,1,200,10\n", 1, "more cells"},
		{"a comma in a name", header + "a,b,100,10\nc,5,5\n", 5, "skipped"},
		{"text that may have moved", "input_tokens,note,model\n5,a,b,m\n", 5, "more cells"},
	})
}

func TestVendorsExports(t *testing.T) {
	const anthropic = "usage_date_utc,model_version,usage_type,context_window,usage_input_tokens_no_cache," +
		"usage_input_tokens_cache_write_5m,usage_input_tokens_cache_write_1h,usage_input_tokens_cache_read,usage_output_tokens\n"
	const day = "2026-09-02T00:00:00Z"
	for _, c := range []struct {
		name, text, at, doubt string
		usage                 record.Usage
		cost                  float64
	}{
		{
			name: "Anthropic", text: anthropic + "2026-09-02,claude-sonnet-4-5,standard,≤ 200k,1000000,400,200,1000,100\n",
			usage: record.Usage{Input: 1001600, Output: 100, CacheRead: 1000, CacheWrite: 600, CacheWriteHour: 200},
			cost:  3.0045, at: day, doubt: "many requests",
		},
		{
			name: "Anthropic, long requests", text: anthropic + "2026-09-02,claude-sonnet-4-5,standard,200k - 1M,1000000,0,0,0,0\n",
			usage: record.Usage{Input: 1000000}, cost: 6, at: day, doubt: "many requests",
		},
		{
			name: "Cursor",
			text: "Date,Kind,Model,Input (w/ Cache Write),Input (w/o Cache Write),Cache Read,Output Tokens,Cost\n" +
				day + ",Included,auto,60,400,9,7,0.5\n",
			usage: record.Usage{Input: 469, Output: 7, CacheRead: 9, CacheWrite: 60}, cost: 0.5, at: day,
		},
		{
			name: "OpenAI",
			text: "start_time,end_time,num_model_requests,model,input_tokens,output_tokens,input_cached_tokens,input_uncached_tokens\n" +
				"1788220800,1788307200,,,,,,\n1788307200,1788393600,400.0,gpt-4o,2000000.0,0.0,1000000.0,1000000.0\n",
			usage: record.Usage{Input: 2000000, CacheRead: 1000000}, cost: 3.75, at: day, doubt: "many requests",
		},
		{
			name: "OpenRouter",
			text: "created_at,cost_total,byok_usage_inference,tokens_prompt,tokens_completion,tokens_cached,model_permaslug\n" +
				"2026-09-02 00:00:00.000,0.25,1.5,300,20,100,openai/gpt-4.1\n",
			usage: record.Usage{Input: 300, Output: 20, CacheRead: 100}, cost: 1.75, at: day,
		},
	} {
		for _, text := range []string{c.text, strings.ToUpper(c.text[:9]) + c.text[9:]} {
			snapshot := ingesttest.Text(t, text).Snapshot
			ingesttest.ExpectDoubt(t, c.name, snapshot, c.doubt)
			trace := snapshot.Trace(0)
			call := trace.Span(trace.Len() - 1)
			at := time.Unix(0, call.End()).UTC().Format(time.RFC3339)
			costFits := call.Cost() > c.cost-1e-9 && call.Cost() < c.cost+1e-9
			if snapshot.Totals().Calls != 1 || call.Usage() != c.usage || !costFits || at != c.at || call.Duration() != 0 {
				t.Errorf("%s: %d calls, %+v, $%v at %s for %v", c.name, snapshot.Totals().Calls, call.Usage(), call.Cost(), at, call.Duration())
			}
		}
	}
}

func TestCellsAfterASealAreOnlyShown(t *testing.T) {
	expectRows(t, []rowsCase{
		{"a count", "span_id,output_tokens,tracewalk.seal,input_tokens\na,100,chat,500\n", 0, ""},
	})
}
