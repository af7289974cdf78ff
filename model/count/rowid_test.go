package count

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func rowColumnsNamed(names ...string) []RowColumn {
	var fields []field.Field
	for _, name := range names {
		fields = append(fields, field.Lookup(name))
	}
	return NewRowColumns(names, fields)
}

func TestColumnsWhoseValuesAreInTheRecord(t *testing.T) {
	want := map[string]bool{
		"name": true, "run_id": true, "session_id": true, "project": true, "user_id": true, "agent": true, "tool_name": true,
		"service.name": true, "model": true, "gen_ai.request.model": true, "provider": true, "server.address": true,
		"finish_reason": true, "duration": true, "cost": true, "timestamp": true, "output_tokens": true,
		"input_cost": false, "status": false, "remark": false,
	}
	for measure := range field.MeasureCount {
		want[measure.Key()] = true
	}
	var names []string
	for name := range want {
		names = append(names, name)
	}
	for i, column := range rowColumnsNamed(names...) {
		if column.InRecord != want[names[i]] {
			t.Errorf("%s: in the record: %v", names[i], column.InRecord)
		}
	}
}

func TestOnlyTheBestColumnOfAFactIsInTheRecord(t *testing.T) {
	for _, c := range []struct {
		ranks [2]uint8
		want  int
	}{{[2]uint8{1, 2}, 0}, {[2]uint8{2, 1}, 1}, {[2]uint8{1, 1}, 0}} {
		fields := []field.Field{{Meaning: field.Model, Rank: c.ranks[0]}, {Meaning: field.Model, Rank: c.ranks[1]}}
		columns := NewRowColumns([]string{"a", "b"}, fields)
		if !columns[c.want].InRecord || columns[1-c.want].InRecord {
			t.Errorf("ranks %v: %+v", c.ranks, columns)
		}
	}
}

func TestCellKeys(t *testing.T) {
	columns := rowColumnsNamed("score_1", "Score 1", "score_2", "grade_1", "Unnamed: 0")
	score := &columns[0]
	for _, c := range []struct {
		name string
		a, b record.Key
		same bool
	}{
		{"another spelling of the column", score.TextKey("x"), columns[1].TextKey("x"), true},
		{"another digit in the column", score.TextKey("x"), columns[2].TextKey("x"), false},
		{"other letters in the column", score.TextKey("x"), columns[3].TextKey("x"), false},
		{"row numbers", columns[4].NumberKey(7), 0, true},
		{"TRUE", score.TextKey("TRUE"), score.TextKey("true"), true},
		{"True", score.TextKey("True"), score.TextKey("true"), true},
		{"FALSE", score.TextKey("FALSE"), score.TextKey("false"), true},
		{"False", score.TextKey("False"), score.TextKey("false"), true},
		{"the case of other words", score.TextKey("A"), score.TextKey("a"), false},
		{"the last digits of a small number", score.NumberKey(0.123456789012), score.NumberKey(0.123456789), true},
		{"the first digits of a tiny one", score.NumberKey(1e-7), score.NumberKey(2e-7), false},
		{"the sixth decimal", score.NumberKey(-1), score.NumberKey(-1.000001), true},
		{"the fifth", score.NumberKey(1000), score.NumberKey(1000.00001), false},
	} {
		if (c.a == c.b) != c.same {
			t.Errorf("%s: keys %x and %x", c.name, c.a, c.b)
		}
	}
}

func TestTheIDOfARowIsThatOfRecordings(t *testing.T) {
	symbols := record.NewSymbols()
	r := parseRecord(t, symbols, `0 run=r agent=a model=m reason=stop name=n session=s project=p user=u tool=t service=v
		requested=q provider=o address=h in=100 out=20 read=30 write=10 hour=4 reasoning=5
		start=1790000000000000000 end=1790000002000000000`)
	r.Cost = 0.5
	r.Measures[field.LoadTime] = record.SecondsAmount(0.25)
	r.Measures[field.PromptTime] = record.SecondsAmount(0.5)
	r.Measures[field.GenerateTime] = record.SecondsAmount(1)
	others := rowColumnsNamed("remark", "small", "large")
	cells := others[0].TextKey("x") + others[1].NumberKey(0.25) + others[2].NumberKey(12.5)
	values := RowValues{Timestamp: 1790000001e9, Duration: 2 * time.Second, TotalTokens: 120, Cells: cells}
	if got, want := RowID(&r, values, symbols), record.ID(0x55ca0a3c5dba8c99); got != want {
		t.Errorf("id %#x, want %#x", got, want)
	}
}

func TestEachNameAndMeasureTellsRowsApart(t *testing.T) {
	symbols := record.NewSymbols()
	rows := map[record.ID]string{}
	add := func(name string, r record.Record) {
		id := RowID(&r, RowValues{}, symbols)
		if other, found := rows[id]; found {
			t.Errorf("a row with %s is taken for one with %s", name, other)
		}
		rows[id] = name
	}
	add("nothing", record.Record{})
	for _, key := range []string{
		"run", "agent", "model", "reason", "name", "session", "project", "user", "tool", "service", "requested", "provider", "address",
	} {
		add(key, parseRecord(t, symbols, "0 "+key+"=x"))
	}
	for measure := range field.MeasureCount {
		var r record.Record
		r.Measures[measure] = record.Amount(symbols.Intern("x"))
		add(measure.Row().Name, r)
	}
}

func TestMeasuresOfAnyNameAndQuantity(t *testing.T) {
	if measureFactor("searches") == measureFactor("tier") {
		t.Error("two measures have one factor")
	}
	symbols := record.NewSymbols()
	word := record.Amount(symbols.Intern("flex"))
	if got := stableAmount(word, field.Word, symbols); got != uint64(record.KeyOf("flex")) {
		t.Errorf("a word stands as %d, which depends on the order of reading", got)
	}
	if got := stableAmount(7, field.Count, symbols); got != 7 {
		t.Errorf("a count of 7 stands as %d", got)
	}
}
