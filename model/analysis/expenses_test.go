package analysis_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/modeltest"
)

func TestExpensesRankCarriedResultsAmongCalls(t *testing.T) {
	var spans []span
	add := func(trace, id string, input uint32) {
		s := span{Trace: trace, ID: id, Name: id, Parent: "root", Session: "chat", Start: time.Duration(len(spans)+1) * time.Second}
		s.End = s.Start + time.Millisecond
		if input == 0 {
			s.Tool = id
		} else {
			s.Model = "m"
			s.In = input
		}
		spans = append(spans, s)
	}
	add("before", "a", 100)
	add("before", "of_an_earlier_turn", 0)
	add("before", "b", 1000)
	add("t", "c", 1100)
	add("t", "large", 0)
	add("t", "d", 9000)
	add("t", "sent_once", 0)
	add("t", "e", 9500)
	trace := modeltest.Snapshot(spans...).ByTime()[1]

	var ranked []string
	bill, err := contexts.Read(t.Context(), []model.Trace{trace})
	if err != nil {
		t.Fatal(err)
	}
	for _, expense := range analysis.Analyse(trace).Expenses(bill) {
		ranked = append(ranked, trace.Span(int(expense.Position)).Name())
	}
	expect(t, "the ranking", strings.Join(ranked, " "), "large e d c")
}
