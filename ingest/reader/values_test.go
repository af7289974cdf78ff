package reader_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestTime(t *testing.T) {
	var calendar reader.Calendar
	zone := time.FixedZone("", 2*3600)
	want := time.Date(2026, 10, 25, 14, 3, 22, 0, time.UTC).UnixNano()
	for text, extra := range map[string]time.Duration{
		"2026-10-25T14:03:22Z": 0, "2026-10-25T14:03:22.5+00:00": 500 * time.Millisecond, "2026-10-25T09:03:22-05:00": 0,
		"2026-10-25 19:33:22 +0530": 0, "2026-10-25 16:03:22,012": 12 * time.Millisecond, "2026-10-25 14:03:22 UTC": 0,
		"2026-10-25T14:03:22.1234567891z": 123456789, "2026-10-25T16:03": -22 * time.Second, "2026/10/25 4:03:22 PM": 0,
		"25/10/2026 16:03:22": 0, "10/25/26 4:03:22 pm": 0, "Sun, 25 Oct 2026 14:03:22 GMT": 0, "October 25, 2026 16:03:22": 0,
		"1792937002": 0, "1792937002.25": 250 * time.Millisecond, "1792937002001": time.Millisecond, "1.792937002e9": 0,
		"1792937002000001": time.Microsecond, "1792937002000000001": 1,
	} {
		if got, err := calendar.Time(text, 0, zone); got != want+int64(extra) || err != nil {
			t.Errorf("%s is off by %v: %v", text, time.Duration(got-want)-extra, err)
		}
	}
	for _, text := range []string{"", "soon", "-5", "2026-13-01", "2026-02-30", "2026-10-25T25:00", "2026-10-25T14:03:22 CEST", "01/02/2026", "99999999999999999999", "2026-"} {
		if got, err := calendar.Time(text, 0, zone); err == nil {
			t.Errorf("%q reads as %d", text, got)
		}
	}
}

func TestTimeAgreesWithTheCalendar(t *testing.T) {
	var calendar reader.Calendar
	for at := time.Unix(1, 0).UTC(); at.Year() < 2200; at = at.Add(1000003 * time.Second) {
		if got, err := calendar.Time(at.Format(time.RFC3339), 0, time.UTC); got != at.UnixNano() || err != nil {
			t.Fatalf("%v reads as %d: %v", at, got, err)
		}
	}
}

func TestCount(t *testing.T) {
	for text, want := range map[string]uint32{
		"0": 0, "1922": 1922, "1922.0": 1922, "412.000": 412, "412,0": 412, "1,922": 1922, "1.922": 1922, "1 922": 1922,
		"1'000'000": 1e6, "1.000.000": 1e6, "2,000": 2000, "1,922.00": 1922, "1.5e3": 1500, " 7 ": 7,
	} {
		if got, err := reader.Count(text); got != want || err != nil {
			t.Errorf("%q reads as %d: %v", text, got, err)
		}
	}
	for _, text := range []string{"-1", "1.5", "0.125", "12,34", "1e10", "18446744073709551617", "many", ".", "Infinity"} {
		if got, err := reader.Count(text); err == nil {
			t.Errorf("%q reads as %d", text, got)
		}
	}
}

func TestIDsInEveryEncoding(t *testing.T) {
	symbols := record.NewSymbols()
	batch := reader.NewBatch(symbols, false)
	for text, want := range map[string]string{
		"0xB074922538DD9215": "b074922538dd9215", "sHSSJTjdkhU=": "b074922538dd9215", "ffff922538dd9215": "ffff922538dd9215",
		"0000000000000000": "", "": "", "Span-1": "Span-1",
	} {
		id := batch.SpanID(text)
		symbols.Keep(batch.IDs)
		if got := symbols.IDText(id); got != want {
			t.Errorf("%q reads as %q", text, got)
		}
	}
	if batch.TraceID("v7+NmvSMKekAWKV62Z8jwg==") != batch.TraceID("0xbfbf8d9af48c29e90058a57ad99f23c2") {
		t.Error("base64 and hex give different traces")
	}
}

func TestAppendJSONIsValidAfterStringsWereRead(t *testing.T) {
	const text = `{"a":["\u0001é\"<\n",{},[],1.50,null],"b\\":{"c":true}}`
	v := fastjson.MustParse(text)
	for range 2 {
		if got := reader.AppendJSON(nil, v); string(got) != text || !json.Valid(got) {
			t.Errorf("%s", got)
		}
	}
}

func TestTypeOf(t *testing.T) {
	for want, texts := range map[field.Type][]string{
		field.Number: {"0", "-12", "0.25", "1e-3", "2E+6"},
		field.Bool:   {"true", "False"},
		field.Text:   {"", "-", "1.", "12e", "2026-10-01", "3 apples", "gpt-4", "inf", "NaN"},
	} {
		for _, text := range texts {
			if got := reader.TypeOf(text); got != want {
				t.Errorf("%q has type %v, want %v", text, got, want)
			}
		}
	}
}

func TestTitleIsOneShortLine(t *testing.T) {
	for text, want := range map[string]string{
		"fix\n\tthe \xff bug\n":  "fix the bug",
		strings.Repeat("注", 100): strings.Repeat("注", 53) + "…",
		strings.Repeat("a", 160): strings.Repeat("a", 160),
	} {
		batch := reader.NewBatch(record.NewSymbols(), false)
		s := batch.Span()
		if s.Set(field.Title, reader.Text(text)); batch.Text(s.Title) != want {
			t.Errorf("%q gives %q", text, batch.Text(s.Title))
		}
	}
}
