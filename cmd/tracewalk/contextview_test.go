//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/conversation/conversationtest"
	"github.com/tracewalk/tracewalk/tui/ptytest"
)

func TestContextViewFollowsARunAndLeadsToItsLargestResult(t *testing.T) {
	story := conversationtest.New(conversationtest.Options{Steps: 30, Cache: conversationtest.Idle})
	lines := strings.SplitAfter(story.Claude(), "\n")
	const opening = 3 // the prompt, the first call and its tool's result
	folder := folderWith(t, "s.jsonl", strings.Join(lines[:opening], ""))
	term := ptytest.Start(t, explorerIn(folder, "s.jsonl"), 100, 30)
	term.WaitFor("● following", "[2 Tree]")
	term.Type("6")
	term.WaitFor("[6 Context]", "over 1 call ")

	log, err := os.OpenFile(filepath.Join(folder, "s.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if _, err := log.WriteString(strings.Join(lines[opening:], "")); err != nil {
		t.Fatal(err)
	}
	term.WaitFor("over 30 calls", "▶   █ fetch_logs result", "it expired", "Cut it to a tenth")
	term.Type("\r")
	term.WaitFor("[5 Read]", "→ fetch_logs")
	term.Type("q")
	expectExit(t, term, 0)
}
