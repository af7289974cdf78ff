package tokencsv_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/field"
)

const clean = `ts,run_id,agent,model,input_tokens,output_tokens,cached_input_tokens,eval_s,total_s,done_reason
2026-10-05 09:00:03,run-1,planner,llama3.2,412,41,0,2.1,2.5,stop
2026-10-25 13:00:12,run-1,critic,llama3.2,2000,80,400,4.0,6.95,length
`

func TestFormsThatPeopleSave(t *testing.T) {
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	header, rows, _ := strings.Cut(clean, "\n")
	first, second, _ := strings.Cut(rows, "\n")
	dates := func(a, b string) string { return replaced("2026-10-05 09:00:03", a, "2026-10-25 13:00:12", b) }
	for name, text := range map[string]string{
		"clean":               clean,
		"BOM":                 "\ufeff" + clean,
		"UTF-16":              utf16,
		"CRLF":                replaced("\n", "\r\n"),
		"doubled CR":          replaced("\n", "\r\r\n"),
		"CR":                  replaced("\n", "\r"),
		"no last line end":    strings.TrimSpace(clean),
		"tabs":                replaced(",", "\t"),
		"spaces":              replaced(",", " , "),
		"semicolons":          "sep=;\n" + replaced(",", ";", "llama3.2", "llama3.2", ".", ",", "2000", "2.000"),
		"quoted":              `"` + strings.TrimSuffix(replaced(",", `","`, "\n", "\"\n\""), `"`),
		"thousands":           replaced("2000", `"2,000"`),
		"floats":              replaced(",412,", ",412.0,", ",41,", ",41.000,", ",2000,", ",2e3,", ",0,", ",NaN,"),
		"pandas index":        "," + header + "\n0," + first + "\n1," + second,
		"re-cased header":     "TS,Run ID,Agent,MODEL,Input Tokens,outputTokens,Cached-Input-Tokens,Eval (s),Total_S,Done Reason\n" + rows,
		"title and remarks":   "Token usage, October 2026\n,,,\n" + header + "\n,,,,tokens,tokens,,s,s,\n\n" + rows + ",,,,,\nTotal,,,,2412,121,400,,,\nSaved on 2026-10-26,,\n",
		"repeated header":     header + "\n" + first + "\n\ufeff" + header + "\n" + second,
		"changed header":      header + "\n" + first + "\ndone_reason;out_tokens;in_tokens;cached_tokens;total_s;eval_s;model;agent;run;time\nlength;80;2000;400;6,95;4;llama3.2;critic;run-1;2026-10-25 13:00:12\n",
		"month first":         dates("10/5/2026 9:00:03 AM", "10/25/2026 1:00:12 PM"),
		"day first":           dates("05/10/2026 09:00:03", "25/10/2026 13:00:12"),
		"dotted dates":        dates("05.10.2026 09:00:03", "25.10.26 13:00:12"),
		"named months":        dates("5-Oct-2026 09:00:03", `"Oct 25, 2026 13:00:12"`),
		"spreadsheet serials": dates("46300.3750347", "46320.5418056"),
		"a quoted line break": replaced("done_reason", "done_reason,note", "stop", "stop,\"a,\n\"\"b\"\"\""),
		"trailing separators": replaced("stop", "stop,,", "length", "length,"),
		"year first, slashed": dates("2026/10/05 9:00:03", "2026/10/25 13:00:12"),
	} {
		t.Run(name, func(t *testing.T) {
			update := ingesttest.Text(t, text)
			if len(update.Problems) > 0 || update.Snapshot.Len() != 1 {
				t.Fatalf("%d traces, %v", update.Snapshot.Len(), update.Problems)
			}
			var got strings.Builder
			for span := range update.Snapshot.Trace(0).Spans() {
				if span.IsCall() {
					fmt.Fprintln(&got, time.Unix(0, span.End()).Format(time.DateTime), span.Run(), span.Agent(), span.Name(),
						span.Usage(), span.Measures()[field.GenerateTime].Seconds(), span.Duration(), span.Finish(), span.PriceSource())
				}
			}
			const want = `2026-10-05 09:00:03 run-1 planner chat llama3.2 {412 41 0 0 0 0} 2.1 2.5s stop local
2026-10-25 13:00:12 run-1 critic chat llama3.2 {2000 80 400 0 0 0} 4 6.95s length local
`
			if got.String() != want {
				t.Errorf("got:\n%s", &got)
			}
			calls := int32(2)
			if strings.Contains(text, "note") {
				calls++ // that row says more than the clean one
			}
			if both := ingesttest.Text(t, clean, text).Snapshot.Totals(); both.Calls != calls {
				t.Errorf("beside the clean file: %d calls", both.Calls)
			}
		})
	}
}

func TestBadRowsLoseNothingElse(t *testing.T) {
	for row, want := range map[string]string{
		"2026-10-05 09:00:04,run-1,planner,m,41":                         "input1:4: the row has 5 cells where the header has 10",
		"2026-10-05 09:00:04,run-1,planner,m,1,1,0,1":                    "input1:4: the row has 8 cells where the header has 10",
		"2026-10-05 09:00:04,run-1,planner,m,-1,1,0,1,1,stop\n":          `input1:4: input_tokens "-1" is negative`,
		"2026-10-05 09:00:04,run-1,planner,m,1,99999999999,0,1,1,stop\n": `input1:4: output_tokens "99999999999" is more than a billion`,
		"2026-10-05 09:00:04,run-1,planner,m,1.5,1,0,1,1,stop\n":         `input1:4: input_tokens "1.5" is not a whole number`,
		"2026-10-05 09:00:04,run-1,planner,m,my secret,1,0,1,1,stop\n":   `input1:4: input_tokens is not a whole number`,
		"2026-10-05 09:00:04,run-1,\"planner,m,1,1,0,1,1,stop\n":         "input1:4: a quote is never closed",
	} {
		update := ingesttest.Text(t, clean+row)
		if fmt.Sprint(update.Problems) != "["+want+"]" || update.Skipped != 1 || update.Snapshot.Totals().Input != 2412 {
			t.Errorf("%s: %v, %+v", row, update.Problems, update.Snapshot.Totals())
		}
	}
}

func TestAmbiguousDateIsNamedAndTheCallKept(t *testing.T) {
	update := ingesttest.Text(t, "ts,input_tokens\n01/02/2027 09:00,5\n")
	if !strings.Contains(fmt.Sprint(update.Problems), "day/month or month/day") || update.Skipped != 0 || update.Snapshot.Totals().Input != 5 {
		t.Errorf("%v, %+v", update.Problems, update.Snapshot.Totals())
	}
}

func TestIdenticalRowsAreTwoCallsAndACopyAddsNothing(t *testing.T) {
	twice := clean + clean
	if totals := ingesttest.Text(t, twice, strings.ReplaceAll(twice, "\n", "\r\n"), clean).Snapshot.Totals(); totals.Calls != 4 {
		t.Errorf("%+v", totals)
	}
}

func TestRowsOfTwoFilesAreOneOnlyIfAllTheirCellsAgree(t *testing.T) {
	const header, row = "ts,model,input_tokens,output_tokens,", "2026-10-05 09:00:03,m,412,41,"
	for _, c := range []struct {
		first, second string
		calls         int32
	}{
		{header + "worker\n" + row + "1", header + "worker\n" + row + "2", 2},
		{header + "worker\n" + row + "a", header + "worker\n" + row + "b", 2},
		{header + "agent\n" + row + "a", header + "agent\n" + row + "b", 2},
		{header + "agent\n" + row + "a", header + "user\n" + row + "a", 2},
		{header + "input_cost\n" + row + "0.5", header + "input_cost\n" + row + "0.25", 2},
		{header + "sent\n" + row + "1759672982.12", header + "sent\n" + row + "1759672999.55", 2},
		{header + "user_id,account_id\n" + row + "a,b", header + "user_id,account_id\n" + row + "a,c", 2},
		{header + "user_id,account_id\n" + row + "a,b", header + "user_id,account_id\n" + row + "c,b", 2},
		{header + "user_id,account_id\n" + row + "a,b", header + "account_id,user_id\n" + row + "b,a", 1},
		{"date,time,input_tokens\n2026-10-05,09:00:01,5", "date,time,input_tokens\n2026-10-05,17:30:00,5", 2},
		{"date,time,input_tokens\n2026-10-05,09:00:01,5", "time,date,input_tokens\n09:00:01,2026-10-05,5", 1},
		{header + "a,b\n" + row + "1,2", header + "a,b\n" + row + "2,1", 2},
		{header + "id\n" + row + "12345678901234567890", header + "id\n" + row + "12345678901234567891", 2},
		{"ts,input_tokens\n01/02/2027 09:00,5", "ts,input_tokens\n01/03/2027 09:00,5", 2},
		{header + "a,b\n" + row + "1,2", header + "B,A\n" + row + "2.0,1.0", 1},
		{header + "tokens_per_s,ok\n" + row + "19.523809523809526,True", header + "Tokens Per S,ok\n" + row + "19.52380952,TRUE", 1},
		{header + "note\n" + row, "Unnamed: 0," + header + "note\n7," + row + "NaN", 1},
	} {
		if got := ingesttest.Text(t, c.first+"\n", c.second+"\n").Snapshot.Totals().Calls; got != c.calls {
			t.Errorf("%q beside %q: %d calls", c.first, c.second, got)
		}
	}
}

func TestHeaderChangesFarIntoAFile(t *testing.T) {
	var text strings.Builder
	for i := range 60_000 {
		switch i {
		case 0:
			text.WriteString("input_tokens,output_tokens,step\n")
		case 30_000:
			text.WriteString("output_tokens,input_tokens,step\n")
		}
		fmt.Fprintf(&text, "3,1,%012d\n", i)
	}
	if totals := ingesttest.Text(t, text.String()).Snapshot.Totals(); totals.Input != 120_000 || totals.Output != 120_000 {
		t.Errorf("%+v", totals)
	}
}
