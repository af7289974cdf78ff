package tui

import (
	"fmt"
	"testing"

	"github.com/charmbracelet/x/exp/golden"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/conversation/conversationtest"
)

func TestContextScreens(t *testing.T) {
	story := func(cache conversationtest.Cache) *conversationtest.Story {
		return conversationtest.New(conversationtest.Options{Steps: 30, Cache: cache, Compact: true})
	}
	for _, c := range []struct{ name, input, keys string }{
		{"idle", story(conversationtest.Idle).Claude(), "6"},
		{"clock", story(conversationtest.Clock).GenAI(), "6 c j j space"},
		{"tree", story(conversationtest.Idle).Counts(), "$"},
	} {
		snapshot := ingesttest.Text(t, c.input).Snapshot
		for _, size := range [][2]int{{80, 24}, {200, 50}, {20, 5}} {
			t.Run(fmt.Sprintf("%s-%dx%d", c.name, size[0], size[1]), func(t *testing.T) {
				golden.RequireEqual(t, open(t, snapshot, size[0], size[1]).press(c.keys).Text())
			})
		}
	}
}

func TestContextLeadsToReadAndTreeAndBack(t *testing.T) {
	story := conversationtest.New(conversationtest.Options{Steps: 30, Cache: conversationtest.Idle})
	s := open(t, ingesttest.Text(t, story.GenAI()).Snapshot, 120, 40).press("6").on("fetch_logs result")
	s.press("enter").shows("[5 Read]").on("←").press("esc").shows("[6 Context]").on("fetch_logs result")
	s.press("2").on("fetch_logs").on("+20k").shows("20k tokens to the context")
	s.press("6 e enter").shows("[2 Tree]", "lost: it expired").on("cache lost").press("j j").on("% cached")
}

func TestCostliestInTreeLeadsWithACarriedResult(t *testing.T) {
	story := conversationtest.New(conversationtest.Options{Steps: 30})
	sent := fmt.Sprintf("this result, sent %d times", story.CallsThatSent(story.Steps[story.Heavy].Result))
	s := open(t, ingesttest.Text(t, story.Counts()).Snapshot, 120, 40)
	s.press("$").on("fetch_logs").shows("Costliest, 1 of", sent).press("$").on("✦").shows("Costliest, 2 of", "this call")
}
