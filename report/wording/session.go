package wording

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Elapsed writes a length of time that is still growing, no finer than is worth watching:
// "40s", "12m", "3h05m", "2d".
func Elapsed(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd", d/day)
}

// NearClock writes a local time as briefly as it can be understood now: "14:00" for today,
// "Mon 14:00" within the week, and else "Oct 05 14:00".
func NearClock(at, now time.Time) string {
	switch {
	case at.Local().Format(time.DateOnly) == now.Local().Format(time.DateOnly):
		return at.Local().Format("15:04")
	case at.Sub(now).Abs() < 6*day:
		return at.Local().Format("Mon 15:04")
	}
	return at.Local().Format("Jan 02 15:04")
}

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

// Quotas has a painted line for each reading of an account's limits, and one for Claude's window.
func Quotas(board *sessions.Board, now time.Time, style termtext.Style) []string {
	var lines []string
	if reported := board.Reported; len(reported) > 0 {
		lines = append(lines, style.Paint(termtext.Strong, "claude")+" "+limitsText(reported, now, style))
	}
	if board.Window.IsOpen(now) {
		lines = append(lines, windowLine(board.Window, now, style))
	}
	for _, limits := range board.Limits {
		lines = append(lines, limitsLine(limits, now, style))
	}
	return lines
}

// limitsLine is such as "codex 5 h 97%, resets 14:00 · week 61% (as of 3m ago)".
func limitsLine(limits sessions.Limits, now time.Time, style termtext.Style) string {
	return termtext.JoinPresent(" ",
		style.Paint(termtext.Strong, limits.Agent),
		termtext.Clip(limits.Name, NameWidth),
		limitsText(limits.Windows, now, style),
		style.Paint(termtext.Muted, "(as of "+Elapsed(limits.Age(now))+" ago)"))
}

func limitsText(limits []sessions.Limit, now time.Time, style termtext.Style) (text string) {
	for _, limit := range limits {
		text = termtext.JoinPresent(Dot, text, limitText(limit, now, style))
	}
	return text
}

func limitText(limit sessions.Limit, now time.Time, style termtext.Style) string {
	used := usedBadge(limit.UsedPercent)
	name := windowName(limit.Length)
	if limit.HasReset(now) {
		return style.Paint(termtext.Muted, name+" reset, was "+used.Text)
	}
	text := name + " " + style.Paint(used.Tone, used.Text)
	resets := time.Unix(0, limit.ResetsAt)
	resetMatters := resets.Sub(now) < day || used.Tone != termtext.Plain
	if limit.ResetsAt != 0 && resetMatters {
		text += ", resets " + NearClock(resets, now)
	}
	return text
}

// windowName names a window by its length. Codex has given those a minute short.
func windowName(length time.Duration) string {
	switch hours := length.Round(time.Hour); {
	case length == 0:
		return "limit"
	case hours == 0:
		return Elapsed(length)
	case hours == 7*day:
		return "week"
	case hours%day == 0:
		return fmt.Sprintf("%d d", hours/day)
	default:
		return fmt.Sprintf("%d h", hours/time.Hour)
	}
}

// windowLine is such as "claude $4.12 in this 5 h window, since 09:00 (spend, not quota)".
func windowLine(window sessions.Window, now time.Time, style termtext.Style) string {
	period := If(!window.End.IsZero(), "in this 5 h window, ") + "since " + NearClock(window.Start, now)
	return style.Paint(termtext.Strong, "claude") + " " + Cost(window.Spent) + " " + period + " " +
		style.Paint(termtext.Muted, "(spend, not quota)")
}

// BoardPeriod names the period that a board covers: "today", or "since Mon 09:00".
func BoardPeriod(board *sessions.Board, now time.Time) string {
	if board.Since.Equal(sessions.Today(now)) {
		return "today"
	}
	return "since " + NearClock(board.Since, now)
}
