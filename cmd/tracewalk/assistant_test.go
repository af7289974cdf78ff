package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestTheAssistantsPageHasOnlyCommandsThatRun(t *testing.T) {
	w := newWorkshop(t)
	placeholders := strings.NewReplacer(
		"GOOD_ID", "92bf2f7382e7ddc95f0b4a7f5d02b200", "BAD_ID", "acf7af1538dfffb70696f56184dd01fa",
		"GOOD", "sample-traces/before.jsonl", "BAD", "sample-traces/after.jsonl", "INPUT", "sample-traces",
		"SPAN_ID", "a4b66f8c", "ID", "87751d", "words from the answer", "I am sorry", "--since 1d", "",
	)
	commands := regexp.MustCompile(`(?m)^  tracewalk .*$`).FindAllString(newAssistantTopic().Long, -1)
	if len(commands) < 10 {
		t.Fatalf("found only %d commands", len(commands))
	}
	w.runBlock(placeholders.Replace(strings.Join(commands, "\n")))
}
