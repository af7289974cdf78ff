package tui

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestScoresShowInEachView(t *testing.T) {
	const spans = `{"trace_id":"t1","span_id":"r","name":"fine","start":1791200001,"end":1791200002}
{"trace_id":"t2","span_id":"r","name":"answer","start":1791200003,"end":1791200009}
{"trace_id":"t2","span_id":"a","parent_id":"r","name":"chat","model":"gpt-4o","input_tokens":9,"output_tokens":2,"prompt":"How long?","completion":"14 days."}
`
	const scores = "trace_id,span_id,name,score,comment\nt1,,helpful,0.9,\nt2,,helpful,0.4,Too short\nt2,a,correct,fail,It is 30 days\n"
	s := open(t, ingesttest.Text(t, spans, scores).Snapshot, 100, 24)
	s.press("1 g").on("helpful:0.9")
	s.press("e").on("☆ correct:fail").lacks("30 days")
	s.press("enter r").on("helpful:0.4 ☆1")
	s.press("e").at("a").on("☆ correct:fail").shows("comment hidden").lacks("30 days")
	s.press("c").shows("It is 30 days")
	s.press("5").inOrder("14 days.", "chat is rated fail for correct · It is 30 days", "helpful:0.4 · of the trace · Too short")
}
