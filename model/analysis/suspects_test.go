package analysis

import (
	"fmt"
	"testing"

	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

func TestDifferentTitlesNeedNoReading(t *testing.T) {
	for titles, want := range map[int]int{1: 5, 5: 0} {
		var spans []modeltest.Span
		for i := range 5 {
			spans = append(spans, modeltest.Span{ID: fmt.Sprint(i), Kind: record.KindTool, Tool: "bash", Title: fmt.Sprint("cat ", i%titles)})
		}
		if got := len(loopSuspects(modeltest.Snapshot(spans...).Trace(0))); got != want {
			t.Errorf("with %d titles, %d calls would be read", titles, got)
		}
	}
}
