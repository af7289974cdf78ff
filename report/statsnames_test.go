package report_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// statsOf writes the stats of an unmasked snapshot, as the explorer does.
func statsOf(t *testing.T, log, by string, out report.Output) string {
	t.Helper()
	grouping, _ := stats.ParseGrouping(by, time.UTC)
	summary, err := stats.Summarise(t.Context(), query.All(ingesttest.Text(t, log).Snapshot), grouping, stats.Assumptions{})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	out.Writer = &text
	if err := (report.Stats{Stats: summary}).Write(out); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestATableDropsColumnsBeforeItCutsAName(t *testing.T) {
	const name = "an-agent-with-a-name-that-takes-half-the-line"
	log := `{"agent":"` + name + `","model":"gpt-4o","input_tokens":100,"output_tokens":5,"duration_ms":900}`
	if got := statsOf(t, log, "agent", report.Output{Style: termtext.Style{Width: 80}}); !strings.Contains(got, name+" ") || strings.Contains(got, "p99") {
		t.Errorf("got\n%s", got)
	}
}

func TestSessionsAreToldApartAndKeepTheirSecrets(t *testing.T) {
	var log string
	for _, id := range []string{"01a2d7f9-91d2-7683-8451-65f94583f855", "01a2d7f9-b56b-7b51-9f21-6b72c08378d5", "3f1c9a52-7d0e-4b6a-9c11-52e0b7a4d8c3"} {
		log += `{"parentUuid":null,"uuid":"` + id + `","sessionId":"` + id + `","cwd":"/a/secret","type":"user","message":{"content":"a secret"}}` + "\n"
	}
	onScreen := statsOf(t, log, "session", report.Output{})
	for _, row := range []string{"01a2d7f9-91d2  a secret  secret", "01a2d7f9-b56b  a secret  secret", "3f1c9a52       a secret  secret"} {
		if !strings.Contains(onScreen, row) {
			t.Errorf("no %q in\n%s", row, onScreen)
		}
	}
	if copied := statsOf(t, log, "session", report.Output{Form: report.Markdown}); strings.Contains(copied, "secret") {
		t.Errorf("the copy has a title or a project:\n%s", copied)
	}
}
