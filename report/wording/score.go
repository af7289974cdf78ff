package wording

import (
	"math"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Figure writes a score or another number of unknown size: 0.8333, 412.5, 12,345.
func Figure(value float64) string {
	const digits = 4
	if math.Abs(value) >= 1000 {
		return If(value < 0, "-") + strings.TrimSuffix(Decimal(math.Abs(value), 1), ".0")
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return Unrounded(rounded)
}

// ScoreValue writes what a score says: "0.8", "incorrect", "incorrect (0.2)".
func ScoreValue(score model.Score) string {
	r := score.Record()
	label := termtext.Clip(r.Label, badgeWordWidth)
	switch {
	case !r.HasNumber:
		return label
	case label == "":
		return Figure(r.Number)
	}
	return label + " (" + Figure(r.Number) + ")"
}

// scoreBadge is a score's name and value, with a sign if it fails: "☆ correct:fail", "helpful:0.8".
func scoreBadge(score model.Score) termtext.Badge {
	text := termtext.Clip(score.Record().Name, badgeWordWidth) + ":" + ScoreValue(score)
	if score.Fails() {
		return termtext.Badge{Text: SignScore + " " + text, Tone: termtext.Warning}
	}
	return termtext.Badge{Text: text, Tone: termtext.Muted}
}

// spanScoreBadges gives the first few scores of a span, those that fail first, and counts the rest.
func spanScoreBadges(span model.Span) []termtext.Badge {
	const listed = 3
	var badges []termtext.Badge
	rest := 0
	for score := range analysis.ScoresFailingFirst(span) {
		if len(badges) < listed {
			badges = append(badges, scoreBadge(score))
		} else {
			rest++
		}
	}
	if rest > 0 {
		badges = append(badges, termtext.Badge{Text: "+" + Plural(rest, "score"), Tone: termtext.Muted})
	}
	return badges
}

// TraceScoreBadges has a badge for each name among a trace's scores, those that fail first.
// Several scores of one name show as their average.
func TraceScoreBadges(trace model.Trace) []termtext.Badge {
	var failing, others []termtext.Badge
	for _, named := range analysis.ScoresByName(trace) {
		badge := scoreBadge(named.Example)
		if named.Count > 1 && named.Failed == 0 && named.Valued > 0 {
			badge.Text = termtext.Clip(named.Example.Record().Name, badgeWordWidth) + ":" + Mean(named.Summary) + " (avg)"
		}
		if named.Failed > 0 {
			failing = append(failing, badge)
		} else {
			others = append(others, badge)
		}
	}
	return append(failing, others...)
}

// ScoreComment returns a score's comment on one line. It is content.
func ScoreComment(score model.Score) string {
	return termtext.Flatten(score.Record().Comment)
}

// ScoreNote is a score with what it rates and, if wanted, its comment.
func ScoreNote(score model.Score, withComment bool) termtext.Badge {
	note := scoreBadge(score)
	note.Text = termtext.JoinPresent(Dot, note.Text, "of "+scoreSubject(score), If(withComment, ScoreComment(score)))
	return note
}

// scoreSubject names what a score rates: "the trace", or a step.
func scoreSubject(score model.Score) string {
	if score.OfTrace() {
		return "the trace"
	}
	return stepName(score.Span())
}

// scoreClause says a score: "the trace is rated incorrect for correctness".
func scoreClause(score model.Score, value string) string {
	return scoreSubject(score) + " is rated " + value + " for " + termtext.Clip(score.Record().Name, NameWidth)
}

// Mean writes the average of a summary, or "" if it has none.
func Mean(s query.Summary) string { return If(s.Valued > 0, Figure(s.Mean)) }
