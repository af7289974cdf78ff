package wording

import (
	"fmt"
	"time"

	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report/termtext"
)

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
		text += ", resets " + nearClock(resets, now)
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
	period := If(!window.End.IsZero(), "in this 5 h window, ") + "since " + nearClock(window.Start, now)
	return style.Paint(termtext.Strong, "claude") + " " + Cost(window.Spent) + " " + period + " " +
		style.Paint(termtext.Muted, "(spend, not quota)")
}
