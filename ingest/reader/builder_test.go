package reader_test

import (
	"testing"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// build returns the record that a span with these attributes becomes.
func build(t *testing.T, flat bool, name, attributes string) record.Record {
	t.Helper()
	batch := reader.NewBatch(record.NewSymbols(), false)
	s := batch.Span()
	if flat {
		s.UseEnvelopeKeys()
	}
	s.Set(field.Name, reader.Text(name))
	s.Attributes("", fastjson.MustParse("{"+attributes+"}"))
	if !s.Done() || len(batch.Faults) > 0 {
		t.Fatalf("%s: %v", attributes, batch.Faults)
	}
	return batch.Drafts[0].Record
}

// A meaning for which the Builder has no field makes this test panic.
func TestEveryStoredMeaningCanBeSet(t *testing.T) {
	words := map[field.Meaning]string{field.Kind: "tool", field.LooseKind: "tool", field.Status: "failed"}
	for m := range field.Meanings {
		if !m.IsStored() || m == field.Measured {
			continue
		}
		text, ok := words[m]
		if !ok {
			text = "7"
		}
		s := reader.NewBatch(record.NewSymbols(), false).Span()
		s.Set(m, reader.Text(text))
		if !s.Has(m) {
			t.Errorf("meaning %d was not stored", m)
		}
	}
}

func TestEveryMeasureIsReadUnderItsKey(t *testing.T) {
	for m := range field.MeasureCount {
		value := `7`
		if m.Row().Quantity == field.Word {
			value = `"word"`
		}
		got := build(t, false, "n", `"`+m.Key()+`":`+value)
		var want record.Measures
		want[m] = got.Measures[m]
		if want[m] == 0 || got.Measures != want || got.End != 0 {
			t.Errorf("%s gives %+v", m.Key(), got)
		}
	}
}

func TestKindOfASpanThatStatesNone(t *testing.T) {
	for _, c := range []struct {
		flat             bool
		name, attributes string
		want             record.Kind
	}{
		{false, "execute_tool lookup", ``, record.KindTool},
		{false, "chat room", ``, record.KindNone},
		{false, "chat m", `"model":"m"`, record.KindChat},
		{false, "chat m", `"input_tokens":0`, record.KindChat},
		{false, "chat m", `"output_tokens":0`, record.KindChat},
		{false, "chat m", `"total_tokens":0`, record.KindChat},
		{false, "chat with me", `"model":"m"`, record.KindNone},
		{false, "step", `"tool_name":"lookup"`, record.KindTool},
		{false, "step", `"tool_name":"lookup","input_tokens":5`, record.KindNone},
		{false, "step", `"model":"m","input_tokens":0`, record.KindChat},
		{false, "step", `"model":"m","input_tokens":5`, record.KindNone}, // the store decides
		{false, "step", `"model":"m"`, record.KindNone},
		{false, "step", `"input_tokens":0`, record.KindNone},
		{true, "step", `"model":"m","cost":0.5`, record.KindChat},
		{false, "step", `"model":"m","cost":0.5`, record.KindNone},
		{true, "step", `"model":"m"`, record.KindNone},
		{true, "step", `"cost":0.5`, record.KindNone},
	} {
		if got := build(t, c.flat, c.name, c.attributes).Kind; got != c.want {
			t.Errorf("%q with %s is %v, want %v", c.name, c.attributes, got, c.want)
		}
	}
}

func TestATotalAloneIsInputOnlyForACall(t *testing.T) {
	for _, c := range []struct {
		flat       bool
		attributes string
		want       uint32
	}{
		{false, `"gen_ai.operation.name":"chat"`, 90},
		{false, `"model":"m"`, 90},
		{true, `"level":"info"`, 90},
		{false, `"level":"info"`, 0},
		{true, `"gen_ai.operation.name":"execute_tool"`, 0},
	} {
		if got := build(t, c.flat, "step", `"total_tokens":90,`+c.attributes).Usage.Input; got != c.want {
			t.Errorf("flat %v with %s has input %d, want %d", c.flat, c.attributes, got, c.want)
		}
	}
}

func TestWhetherATimestampIsTheStartOrTheEnd(t *testing.T) {
	const base = 1_790_000_000
	second := func(at int64) int64 { return max(at/int64(time.Second)-base, 0) }
	for attributes, want := range map[string][2]int64{
		`"level":"info"`:          {0, 5},
		`"duration_ms":2000`:      {3, 5},
		`"end_time":1790000008`:   {5, 8},
		`"end_time":1790000005`:   {5, 5},
		`"end_time":1790000003`:   {0, 3},
		`"end_time":null`:         {5, 0},
		`"status":"running"`:      {5, 0},
		`"start_time":1790000001`: {1, 0},
	} {
		r := build(t, true, "step", `"timestamp":1790000005,`+attributes)
		if got := [2]int64{second(r.Start), second(r.End)}; got != want {
			t.Errorf("with %s, start and end are %v, want %v", attributes, got, want)
		}
	}
}
