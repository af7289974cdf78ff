package wording

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// SessionStatus says what a session is doing: "Bash running for 40s".
func SessionStatus(status sessions.Status) termtext.Badge {
	const longestWord = 20
	elapsed := Elapsed(status.For)
	// An MCP tool is named mcp__SERVER__TOOL.
	nameParts := strings.Split(status.Tool, "__")
	tool := termtext.Clip(nameParts[len(nameParts)-1], longestWord)
	switch status.State {
	case sessions.Thinking:
		return termtext.Badge{Text: "thinking for " + elapsed, Tone: termtext.Accent}
	case sessions.Running:
		return termtext.Badge{Text: tool + " running for " + elapsed, Tone: termtext.Accent}
	case sessions.Asking:
		return termtext.Badge{Text: "asking you, " + elapsed, Tone: termtext.Warning}
	case sessions.Waiting:
		return termtext.Badge{Text: "waiting for you, " + elapsed, Tone: termtext.Good}
	case sessions.Failed:
		cause := termtext.Clip(cmp.Or(status.Error, "error"), longestWord)
		return termtext.Badge{Text: SignError + " " + cause + ", " + elapsed, Tone: termtext.Error}
	case sessions.Stalled:
		return termtext.Badge{Text: termtext.JoinPresent(" ", tool, "silent for "+elapsed), Tone: termtext.Muted}
	}
	return termtext.Badge{Text: "idle" + If(status.Since != 0, " for "+elapsed), Tone: termtext.Muted}
}

// ContextFill is the share of its window that a context takes, or its tokens if the window is unknown.
func ContextFill(context sessions.Context) termtext.Badge {
	fill, known := context.Fill()
	if !known {
		return termtext.Badge{Text: If(context.Tokens > 0, Tokens(context.Tokens))}
	}
	return usedBadge(100 * fill)
}

// usedBadge is a whole percentage, with a tone that warns as it nears 100.
func usedBadge(percent float64) termtext.Badge {
	const (
		high       = 70
		nearlyFull = 90
	)
	badge := termtext.Badge{Text: Unrounded(math.Round(percent)) + "%"}
	switch {
	case percent >= nearlyFull:
		badge.Tone = termtext.Error
	case percent >= high:
		badge.Tone = termtext.Warning
	}
	return badge
}

// CacheStatus says whether a context is still cached, and for how long: "warm 4m". Its text is
// "" if there is no cache.
func CacheStatus(context sessions.Context, now time.Time) termtext.Badge {
	switch cache, left := context.Cache(now); cache {
	case sessions.NoCache:
		return termtext.Badge{}
	case sessions.Warm:
		return termtext.Badge{Text: "warm " + Elapsed(left), Tone: termtext.Good}
	default:
		return termtext.Badge{Text: string(cache), Tone: termtext.Muted}
	}
}

// BoardPeriod names the period that a board covers: "today", or "since Mon 09:00".
func BoardPeriod(board *sessions.Board, now time.Time) string {
	if board.Since.Equal(sessions.Today(now)) {
		return "today"
	}
	return "since " + nearClock(board.Since, now)
}
