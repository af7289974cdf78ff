package promptfoo_test

import (
	"testing"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
)

func TestEveryKindOfResult(t *testing.T) {
	const head = `{"testIdx":0,"latencyMs":"400","provider":{"id":"openai:chat:gpt-4o-mini"},`
	const response = `"response":{"tokenUsage":{"prompt":40,"completion":2,"total":42}}`
	for rest, want := range map[string]string{
		`"success":false,"failureReason":2,"error":"RateLimitError: slow down"}`: `
test [workflow] 400ms
  chat gpt-4o-mini [chat] 400ms 0>0 failed:RateLimitError
`,
		`"success":false,"error":"API error"}`: `
test [workflow] 400ms
  chat gpt-4o-mini [chat] 400ms 0>0 failed
`,
		`"success":false,"failureReason":1,"error":"Expected 56","gradingResult":{"tokensUsed":{"prompt":0}},` + response + `}`: `
test [workflow] 400ms failed:assertion_failed
  chat gpt-4o-mini [chat] 400ms 40>2
`,
		`"success":true,"gradingResult":{"tokensUsed":{"prompt":90,"completion":9}},"response":{"cached":true,"tokenUsage":{"total":42}}}`: `
test [workflow] 400ms
  cached reply [span] 400ms
  grading [chat] 90>9
`,
	} {
		whole := `{"results":{"timestamp":"2026-09-12T10:00:00Z","results":[` + head + rest + `],"stats":{"tokenUsage":{"prompt":40}}}}`
		ingesttest.Expect(t, ingesttest.Text(t, whole, whole).Snapshot, want)
		if alone, listed := ingesttest.Text(t, head+rest), ingesttest.Text(t, whole); alone.Snapshot.Totals() != listed.Snapshot.Totals() {
			t.Errorf("%s reads differently as a line of its own", rest)
		}
	}
}

func TestAProvidersIDNamesItsModel(t *testing.T) {
	for id, want := range map[string]string{
		"anthropic:messages:claude-haiku-4-5": "anthropic claude-haiku-4-5",
		"ollama:llama3:8b":                    "ollama llama3:8b",
		"file://agent.py":                     " ",
	} {
		snapshot := ingesttest.Text(t, `{"testIdx":0,"latencyMs":1,"success":true,"provider":{"id":"`+id+`"}}`).Snapshot
		got := ""
		for span := range snapshot.ByTime()[0].Spans() {
			got = span.Provider() + " " + span.Model()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", id, got, want)
		}
	}
}
