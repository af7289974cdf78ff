package chart_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/model/conversation/conversationtest"
	"github.com/tracewalk/tracewalk/report/chart"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

func TestThePointerStandsUnderItsCallAtAnyWidth(t *testing.T) {
	story := conversationtest.New(conversationtest.Options{Steps: 60, Cache: conversationtest.Idle})
	bill, err := contexts.Read(t.Context(), ingesttest.Text(t, story.Counts()).Snapshot.ByTime())
	if err != nil {
		t.Fatal(err)
	}
	c := bill.Contexts[0]
	stack := chart.StackOf(c, c.Groups(), wording.ContextWords{})
	stack.Chosen = story.CacheLostAt[0]
	stack.NoLegend = true
	for width := 24; width < 200; width++ {
		lines := stack.Draw(width, 6, termtext.Style{}.Paint).Lines
		mark := slices.Index([]rune(lines[4]), '×')
		if pointer := slices.Index([]rune(lines[5]), '▲'); mark < 0 || pointer != mark {
			t.Fatalf("at width %d:\n%s", width, strings.Join(lines, "\n"))
		}
	}
}
