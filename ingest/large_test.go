package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/model/modeltest"
)

const largeSpans = 2500

// largeList makes about 9 MB of records, with what could mislead a count of brackets.
func largeList(format, separator string) string {
	padding := strings.Repeat(`]} \" \\`, 450)
	records := make([]string, largeSpans)
	for i := range records {
		records[i] = fmt.Sprintf(format, i+1, padding)
	}
	return strings.Join(records, separator)
}

func TestLargeDocumentsAreReadInPieces(t *testing.T) {
	const otlpSpan = `{"traceId": "t", "spanId": "%016x", "attributes": [
	  {"key": "input_tokens", "value": {"intValue": 2}}, {"key": "note", "value": {"stringValue": "%s"}}]}`
	const flatSpan = `{"trace_id": "t", "span_id": "s%d", "service": "shop", "input_tokens": 2, "note": "%s"}`
	const after = "\n" + `{"trace_id": "t", "span_id": "last", "input_tok` + "\n"
	for name, text := range map[string]string{
		"the resource follows the spans": `Exported: {"resourceSpans": [{"scopeSpans": [{"spans": [` + largeList(otlpSpan, ",\n") +
			`]}], "resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "shop"}}]}}]}`,
		"an array on one line": "[" + largeList(flatSpan, ",") + "]",
	} {
		text += after
		path := filepath.Join(t.TempDir(), "large.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, update := range []pipeline.Update{ingesttest.Paths(t, path), ingesttest.Text(t, text)} {
			if totals := update.Snapshot.Totals(); totals.Spans != largeSpans || totals.Input != 2*largeSpans {
				t.Fatalf("%s: %+v, %v", name, totals, update.Problems)
			}
			if len(update.Problems) != 1 || update.Problems[0].Line != strings.Count(text, "\n") {
				t.Errorf("%s: %v", name, update.Problems)
			}
			span := update.Snapshot.Trace(0).Span(largeSpans / 2)
			detail, err := span.Detail()
			if note, _ := modeltest.Attribute(detail, "note"); err != nil || !strings.HasPrefix(note, `]} " \`) || span.Service() != "shop" {
				t.Errorf("%s: service %q, note %.20q, %v", name, span.Service(), note, err)
			}
		}
	}
}

func TestCutOffLargeDocumentKeepsItsWholeRecords(t *testing.T) {
	update := ingesttest.Text(t, `{"data": [`+largeList(`{"span_id": "s%d", "input_tokens": 2, "note": "%s"}`, ",\n")+`, {"span_id": "x", "inp`)
	if totals := update.Snapshot.Totals(); totals.Spans != largeSpans || update.Skipped != 1 {
		t.Errorf("%+v, %v", totals, update.Problems)
	}
}
