package producer

import (
	"strings"

	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/record"
)

// isVercel5 reports whether a user agent is that of version 5 of the Vercel AI SDK.
func isVercel5(userAgent string) bool { return strings.HasPrefix(userAgent, "ai/5.") }

func (s *Span) adjustVercel() {
	if s.Kind == record.KindTool && s.name() == "ai.toolCall" {
		s.addToName(s.Tool)
	}
}

// describeVercelUsage handles version 5, which passes on Anthropic's input as it is,
// without the cache. Later versions add the cache to it.
func (s *Span) describeVercelUsage(usage *count.Reported) {
	if s.Clues.isVercel5 && strings.Contains(s.Reader.Text(s.Provider), "anthropic") {
		usage.CachePlacement = count.Beside
	}
}
