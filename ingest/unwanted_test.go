package ingest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func allUnwanted() (unwanted record.Unwanted) {
	for m := range field.Meanings {
		unwanted[m] = m.IsFact() || m.IsContent()
	}
	return unwanted
}

func expectInputsForeseen(t *testing.T, loaded reader.Decoded, details []record.Detail) {
	isInput := func(a record.Attribute) bool { return a.Direction() == record.Inward }
	hasInput := func(e record.Event) bool { return slices.ContainsFunc(e.Attributes, isInput) }
	for _, d := range details {
		if !loaded.MayHoldInputs && (slices.ContainsFunc(d.Attributes, isInput) || slices.ContainsFunc(d.Events, hasInput)) {
			t.Fatalf("loading saw no input in %v", d)
		}
	}
}

func expectOnlyUnwantedLeftOut(t *testing.T, syntax reader.Syntax, block []byte, whole []record.Detail) {
	batch, unwanted := reader.NewBatch(record.NewSymbols(), true), allUnwanted()
	batch.DetailsOnly, batch.Unwanted = true, unwanted
	spared, _ := batch.Decode(syntax, block, reader.Decoded{})
	wanted := func(d record.Detail) string {
		isUnwanted := func(a record.Attribute) bool { return unwanted[field.Lookup(a.Key).Meaning] }
		return fmt.Sprint(slices.DeleteFunc(slices.Clone(d.Attributes), isUnwanted), d.Events)
	}
	if !slices.EqualFunc(spared.Details, whole, func(a, b record.Detail) bool { return wanted(a) == wanted(b) }) {
		t.Fatalf("all details:\n%v\nwithout the unwanted:\n%v", whole, spared.Details)
	}
}

func TestUnwantedAttributesAreSparedButLogsComeWhole(t *testing.T) {
	const span = `{"trace_id":"t","span_id":"s","name":"step","prompt":"hello","top_k":3}` + "\n"
	read := func(text string) record.Detail {
		snapshot := ingesttest.Text(t, text).Snapshot
		detail, err := snapshot.NewDetailReaderWithout(allUnwanted()).Read(ingesttest.Named(t, snapshot, "step"))
		if err != nil {
			t.Fatal(err)
		}
		return detail
	}
	if got := read(span).Attributes; len(got) != 1 || got[0].Key != "top_k" {
		t.Errorf("the attributes are %v", got)
	}
	if got := read(span + `{"trace_id":"t","span_id":"s","agent":"critic","level":"info"}`); got.First(field.Agent) != "critic" {
		t.Errorf("the log has lost its agent: %v", got)
	}
}

func TestLoadingTellsWhetherInputsWereRecorded(t *testing.T) {
	for member, want := range map[string]bool{`"top_k":3`: false, `"arguments":"Oslo"`: true, `"arguments":{"city":"Oslo"}`: true} {
		snapshot := ingesttest.Text(t, `{"trace_id":"t","span_id":"s","tool":"weather",`+member+`}`).Snapshot
		if got := snapshot.MayHoldInputs(); got != want {
			t.Errorf("with %s, MayHoldInputs is %t", member, got)
		}
	}
}
