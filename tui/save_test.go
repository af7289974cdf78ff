package tui

import (
	"errors"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
)

const twoTraces = `{"trace_id":"first","span_id":"a","name":"ask","ts":"2026-10-05T09:00:01Z","input_tokens":5,"prompt":"Hello"}
	{"trace_id":"second","span_id":"a","name":"ask","ts":"2026-10-05T09:00:02Z","input_tokens":7}`

func openWith(t *testing.T, options Options, text string) screen {
	s := screen{NewHeadless(options, 80, 24, modeltest.Epoch.Add(time.Minute)), t}
	s.receive(ingesttest.Text(t, text).Snapshot)
	return s
}

func TestTheScreenSaysWhenContentIsNotRecorded(t *testing.T) {
	const notice = "Prompts and answers are lost when you quit. w saves this trace"
	openWith(t, Options{ContentUnrecorded: true}, twoTraces).shows(notice).press("3").shows(notice)
	openWith(t, Options{ContentUnrecorded: true}, `{"trace_id":"t","span_id":"a","error":"No such order"}`).shows(notice)
	openWith(t, Options{ContentUnrecorded: true}, `{"trace_id":"t","span_id":"a"}`).lacks(notice)
	openWith(t, Options{}, twoTraces).lacks(notice)
}

func TestWSavesTheTraceUnderTheCursor(t *testing.T) {
	s := openWith(t, Options{Save: func(trace model.Trace) (string, error) { return trace.ID() + ".jsonl", nil }}, twoTraces)
	s.press("G").on("second").press("w").shows("Saved to second.jsonl")
	s.press("g").on("first").press("w").shows("Saved to first.jsonl")
	s.press("3").press("G").press("w").shows("Saved to second.jsonl")

	failing := Options{Save: func(model.Trace) (string, error) { return "", errors.New("the disk is full") }}
	openWith(t, failing, twoTraces).press("w").shows("Not saved: the disk is full")
}

func TestCSaysWhenATraceHasNoContent(t *testing.T) {
	s := openWith(t, Options{}, twoTraces)
	s.press("G").on("second").press("2").press("c").shows("There is no content here.")
	s.press("1").press("g").on("first").press("2").press("c").shows("Hello").lacks("There is no content")
}
