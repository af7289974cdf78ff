package producer

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/count"
)

// describeGeminiUsage handles Gemini's counts. Its own key for the output leaves out the
// reasoning, and libraries that rename its keys often keep the reasoning in the total alone.
// What its own tools returned is input, counted apart unless the total has no room for that.
func (s *Span) describeGeminiUsage(usage *count.Reported) {
	if s.Clues.hasGeminiOutput {
		usage.ReasoningPlacement = max(usage.ReasoningPlacement, count.LikelyBeside)
	}
	toolUse := s.Clues.geminiToolUse
	if usage.Total == 0 || usage.Total >= usage.Input+usage.Output+toolUse {
		usage.Input += toolUse
	}
	if usage.Total > usage.Input+usage.Output {
		usage.HidesReasoning = strings.Contains(s.Reader.Text(s.Model), "gemini")
	}
}
