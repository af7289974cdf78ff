package reader_test

import (
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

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

func TestTitleIsOneShortLine(t *testing.T) {
	for text, want := range map[string]string{
		"fix\n\tthe \xff bug\n":  "fix the bug",
		strings.Repeat("注", 100): strings.Repeat("注", 53) + "…",
		strings.Repeat("a", 160): strings.Repeat("a", 160),
	} {
		batch := reader.NewBatch(record.NewSymbols(), false)
		s := batch.Span()
		s.Set(field.Title, reader.Text(text))
		if batch.Text(s.Title) != want {
			t.Errorf("%q gives %q", text, batch.Text(s.Title))
		}
	}
}
