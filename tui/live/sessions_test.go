package live_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/exp/golden"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/tui"
	"github.com/tracewalk/tracewalk/tui/view"
)

const codexLog = `{"timestamp":"2026-10-05T13:47:00Z","type":"session_meta","payload":{"id":"c1","cwd":"/home/a/docs"}}
{"timestamp":"2026-10-05T13:47:00Z","type":"turn_context","payload":{"model":"gpt-5"}}
{"timestamp":"2026-10-05T13:47:00Z","type":"event_msg","payload":{"type":"user_message","message":"Rewrite the intro"}}
{"timestamp":"2026-10-05T13:48:00Z","type":"response_item","payload":{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done."}]}}
{"timestamp":"2026-10-05T13:48:00Z","type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":36000},"last_token_usage":{"input_tokens":36000,"cached_input_tokens":30000,"output_tokens":900},"model_context_window":258400},"rate_limits":{"primary":{"used_percent":97.0,"window_minutes":300,"resets_at":1791212400},"secondary":{"used_percent":61.0,"window_minutes":10080,"resets_at":1791500000}}}}
`

// claudeLog is a session whose tool began 40 seconds before two o'clock.
func claudeLog(session int) string {
	return fmt.Sprintf(`{"parentUuid":null,"uuid":"u%[1]d","type":"user","sessionId":"s%[1]d","cwd":"/home/a/shop","timestamp":"2026-10-05T13:59:1%[1]dZ","message":{"role":"user","content":"Repair the rounding of invoices"}}
{"parentUuid":null,"uuid":"a%[1]d","type":"assistant","sessionId":"s%[1]d","cwd":"/home/a/shop","timestamp":"2026-10-05T13:59:20Z","message":{"id":"m%[1]d","model":"claude-haiku-4-5","content":[{"type":"tool_use","id":"t%[1]d","name":"Bash","input":{}}],"stop_reason":"tool_use","usage":{"cache_read_input_tokens":142000,"input_tokens":0,"output_tokens":90}}}
`, session)
}

func openBoard(t *testing.T, width, height, claudeSessions int) *screen {
	logs := []string{codexLog}
	for session := range claudeSessions {
		logs = append(logs, claudeLog(session))
	}
	s := &screen{Headless: tui.NewHeadless(tui.Options{}, width, height, time.Date(2026, 10, 5, 14, 0, 0, 0, time.UTC)), t: t}
	s.Press("3")
	s.Send(tui.Update{Status: view.Status{Snapshot: ingesttest.Text(t, logs...).Snapshot, Loaded: true, Following: true}})
	return s
}

func TestTheBoardOfSessionsHeadsTheView(t *testing.T) {
	for _, width := range []int{80, 150} {
		t.Run(fmt.Sprint(width), func(t *testing.T) { golden.RequireEqual(t, openBoard(t, width, 24, 1).Text()) })
	}
}

func TestTheBoardLeavesRoomForTheCalls(t *testing.T) {
	openBoard(t, 80, 24, 9).want("3 more sessions", "claude-haiku-4-5")
	if tiny := openBoard(t, 80, 8, 9).Text(); strings.Contains(tiny, "running for") {
		t.Errorf("the board is on a screen with no room:\n%s", tiny)
	}
}
