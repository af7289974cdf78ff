package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/record"
)

// A reader uses the memory of a block's details again, once a few more blocks have been read.
func TestDetailsThatWereReadOutlastLaterReads(t *testing.T) {
	var lines strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&lines, `{"trace_id":"t%d","span_id":"s","name":"step","mine":"t%[1]d","padding":"%2000s"}`+"\n", i, "x")
		fmt.Fprintf(&lines, `{"trace_id":"t%d","span_id":"s","level":"info","message":"t%[1]d"}`+"\n", i)
	}
	snapshot := ingesttest.Text(t, lines.String()).Snapshot
	reader, details := snapshot.NewDetailReader(), map[string]record.Detail{}
	for trace := range snapshot.Traces() {
		detail, err := reader.Read(trace.Root())
		if err != nil {
			t.Fatal(err)
		}
		details[trace.ID()] = detail
	}
	for i := range 2000 {
		id := fmt.Sprint("t", i)
		isOwn := func(a record.Attribute) bool { return a.Value == id }
		if d := details[id]; !slices.ContainsFunc(d.Attributes, isOwn) || len(d.Events) != 1 || !slices.ContainsFunc(d.Events[0].Attributes, isOwn) {
			t.Fatalf("%s has the details %.20v", id, d)
		}
	}
}
