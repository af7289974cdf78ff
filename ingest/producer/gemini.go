package producer

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/count"
)

// describeGeminiUsage handles Gemini's counts. Its own key for the output leaves out the
// reasoning, and libraries that rename its keys often keep the reasoning in the total alone.
func (s *Span) describeGeminiUsage(usage *count.Reported) {
	if s.Clues.hasGeminiOutput {
		usage.ReasoningPlacement = max(usage.ReasoningPlacement, count.LikelyBeside)
	}
	if usage.Total > usage.Input+usage.Output {
		usage.HidesReasoning = strings.Contains(s.Reader.Text(s.Model), "gemini")
	}
}
