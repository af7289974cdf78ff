package gemini_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/modeltest"
)

func TestAReplyKeepsItsControlCharacters(t *testing.T) {
	snapshot := ingesttest.Text(t, `{"id":"m1","timestamp":"2026-05-07T18:28:05Z","type":"gemini","content":"\u001b[1m\"done\"","thoughts":[{"subject":"Plan","description":"Look"}],"tokens":{"input":9,"output":2}}`).Snapshot
	detail, err := snapshot.ByTime()[0].Span(1).Detail()
	const want = `[{"role":"assistant","content":[{"type":"reasoning","text":"Plan\nLook"},{"type":"text","text":"\u001b[1m\"done\""}]}]`
	if got, _ := modeltest.Attribute(detail, reader.OutputKey); got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
