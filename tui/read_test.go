package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestReadKeepsItsPlaceAcrossTree(t *testing.T) {
	s := open(t, ingesttest.Paths(t, support).Snapshot, 80, 24).press("5 e space k").on("get_customer")
	before := s.Text()
	for _, thereAndBack := range []string{"enter esc", "enter j j esc", "2 5", "1 5", "? esc"} {
		if s.press(thereAndBack).Text() != before {
			t.Fatalf("after %s:\n%s\nwant:\n%s", thereAndBack, s.Text(), before)
		}
	}
	s.press("j 2").on("⚙ lookup_order").press("j 5").on("I am sorry")
}

func TestAPhraseCanBePastedIntoRead(t *testing.T) {
	s := open(t, ingesttest.Paths(t, samples+"/rag-query.json").Snapshot, 80, 24).press("5 o")
	s.Send(tea.PasteMsg{Content: "outbound\ntransfer"})
	s.press("enter").on("regions.md#transfer")
}

func TestASearchHitShowsItsExcerptAndOpensRead(t *testing.T) {
	s := open(t, ingesttest.Paths(t, samples).Snapshot, 100, 24).press("/ weekly enter").lacks("days, and weekly")
	s.press("c").on("days, and weekly ones").press("enter").shows("[5 Read]").on("archive/limits-2023.md").on("weekly")
	s.press("esc").shows("[1 Traces]")
}

func TestSixTabsMakeRoomForTheHeadersSigns(t *testing.T) {
	s := open(t, ingesttest.Paths(t, support).Snapshot, 80, 24).shows("6 Context", "● following")
	s.press("/ kind:tool,chat enter").shows("6 Context", "/ kind:tool,chat").lacks("followi")
	s.app.alerts.raise("a loop", s.app.env.Now)
	s.shows("[2 Tree] 3  4  5  6 ", "/ kind:tool,chat  ! 1 alert  ● following")
}

func TestADiffNamesTheFirstMessageThatDiffers(t *testing.T) {
	s := open(t, ingesttest.Paths(t, samples+"/filtered-answer.jsonl").Snapshot, 120, 50)
	s.press("d j d").shows("The runs first part at the user's message", "Add --content")
	s.press("esc c k d j d").shows("The runs first part").lacks("Add --content")
}
