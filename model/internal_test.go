package model

import (
	"testing"
	"unsafe"

	"github.com/tracewalk/tracewalk/model/record"
)

// A million spans must fit in 200 MiB with their trees.
func TestRecordsStaySmall(t *testing.T) {
	if size := unsafe.Sizeof(entry{}); size > 80 {
		t.Errorf("an entry takes %d bytes", size)
	}
	if size := unsafe.Sizeof(node{}); size > 32 {
		t.Errorf("a node takes %d bytes", size)
	}
}

func TestATraceNamesEachOfManyRunsOnce(t *testing.T) {
	const runs = 3 * maxScanned
	s := NewStore(Options{})
	key := s.findOrAddTrace(runs + 1)
	for i := range 2 * runs {
		s.indexForLedger(key, &record.Record{Scope: record.Scope{Run: record.Symbol(1 + i%runs)}}, true)
	}
	named := s.trace(key).links.runs
	if len(named) != runs || len(s.ledger.tracesOfRun[runs]) != 1 {
		t.Errorf("the trace names %d runs, want %d; the last has traces %v", len(named), runs, s.ledger.tracesOfRun[runs])
	}
}

func TestASpanTakesRoomOnlyForTheMeasuresThatItHas(t *testing.T) {
	s := NewStore(Options{})
	for _, r := range []record.Record{{ID: 1}, {ID: 2, Measures: record.Measures{1: 7}}, {ID: 2, Measures: record.Measures{1: 7}}} {
		s.Upsert(&r)
	}
	// Each array has an item at 0 that stands for none.
	if s.measures.Len() != 1+2 || s.rare.Len() != 1 {
		t.Errorf("there are %d words of measures and %d rare parts", s.measures.Len(), s.rare.Len())
	}
}
