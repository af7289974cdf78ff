package query

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// period is the time that a user named: a date is a whole day, and 14:03 a whole minute.
type period struct {
	from, to time.Time
	// everyDay says that no date was given. From and to are then today's.
	everyDay bool
}

var timeLayouts = []struct {
	layout   string
	length   time.Duration
	everyDay bool
}{
	{layout: time.DateOnly, length: Day},
	{layout: "20060102", length: Day},
	{layout: "2006-01-02T15", length: time.Hour},
	{layout: "2006-01-02T15:04", length: time.Minute},
	{layout: "2006-01-02T15:04Z07:00", length: time.Minute},
	{layout: "2006-01-02T15:04:05", length: time.Second},
	{layout: time.RFC3339, length: time.Second},
	{layout: "15:04", length: time.Minute, everyDay: true},
	{layout: time.TimeOnly, length: time.Second, everyDay: true},
}

func parsePeriod(t Token, now time.Time) (period, error) {
	const longestSeconds = math.MaxInt64 / 1e9 // that a time.Duration holds
	text := strings.TrimSpace(t.Text)
	switch word := strings.ToLower(text); word {
	case "now":
		return period{from: now, to: now}, nil
	case "today":
		text = now.Format(time.DateOnly)
	case "yesterday":
		text = now.AddDate(0, 0, -1).Format(time.DateOnly)
	default:
		if day, ok := parseWeekday(word); ok {
			text = lastWeekday(now, day).Format(time.DateOnly)
		}
		if seconds, ok := parseSeconds(word); ok && seconds > 0 && seconds < longestSeconds {
			ago := now.Add(-time.Duration(seconds * float64(time.Second)))
			return period{from: ago, to: ago}, nil
		}
	}
	text = strings.ToUpper(strings.Replace(text, " ", "T", 1))
	for _, form := range timeLayouts {
		from, err := time.ParseInLocation(form.layout, text, now.Location())
		if err != nil {
			continue
		}
		if form.length == Day {
			return period{from: from, to: from.AddDate(0, 0, 1)}, nil
		}
		if form.everyDay {
			from = time.Date(now.Year(), now.Month(), now.Day(), from.Hour(), from.Minute(), from.Second(), 0, now.Location())
		}
		return period{from: from, to: from.Add(form.length), everyDay: form.everyDay}, nil
	}
	return period{}, t.Mistake("%q is not a time; write 14:03, 2026-10-05, 2026-10-05T14:03, today, monday, or how long ago: 7d", t.Text)
}

// parseWeekday reads the name of a day in lower case, or its first three letters.
func parseWeekday(word string) (time.Weekday, bool) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if name := strings.ToLower(day.String()); word == name || word == name[:3] {
			return day, true
		}
	}
	return 0, false
}

// lastWeekday returns noon of the latest such day up to t, which may be t's own. Noon
// exists on every day, whenever the clocks change.
func lastWeekday(t time.Time, day time.Weekday) time.Time {
	daysAgo := int(t.Weekday()-day+7) % 7
	return time.Date(t.Year(), t.Month(), t.Day()-daysAgo, 12, 0, 0, 0, t.Location())
}

// Since selects the spans that began at or after a time, such as 7d or 2026-10-05.
func Since(text string, now time.Time) (*Filter, error) { return boundFilter("since", text, now) }

// Until selects the spans that began before a time, or up to the end of a date.
func Until(text string, now time.Time) (*Filter, error) { return boundFilter("until", text, now) }

func boundFilter(key, text string, now time.Time) (*Filter, error) {
	t, err := boundTerm(key, NewToken(text), now)
	if err != nil {
		return nil, err
	}
	t.text = key + ":" + Quote(text)
	return filterOf(t), nil
}

// BoundTime returns the moment that a text stands for after the key "since" or "until".
func BoundTime(key, text string, now time.Time) (time.Time, error) {
	return boundTime(key, NewToken(text), now)
}

func boundTime(key string, value Token, now time.Time) (time.Time, error) {
	p, err := parsePeriod(value, now)
	isDate := p.to.Sub(p.from) > time.Hour
	if isDate && key == "until" {
		return p.to, err
	}
	return p.from, err
}

// boundTerm makes the term for the key "since" or "until".
func boundTerm(key string, value Token, now time.Time) (term, error) {
	at, err := boundTime(key, value, now)
	if err != nil {
		return term{}, err
	}
	var from, to int64 = math.MinInt64, math.MaxInt64
	if key == "since" {
		from = unixNanos(at)
	} else {
		to = unixNanos(at)
	}
	t := storedTerm(func(span model.Span) bool {
		at := span.Time()
		return at != 0 && at >= from && at < to
	})
	t.figures = record.OnDate
	return t, nil
}

// atTerm selects the spans that were under way in a period or, with an operator such
// as <, those that began before or after it.
func atTerm(c clause, now time.Time) (term, error) {
	periods, err := parseEach(c.values, func(value Token) (period, error) { return parsePeriod(value, now) })
	if err != nil {
		return term{}, err
	}
	return term{figures: record.OnDate, newJudge: func() judge {
		tests := make([]func(model.Span) bool, len(periods))
		for i, p := range periods {
			tests[i] = p.newTest(c.operator())
		}
		inAnyPeriod := anyOf(tests)
		return func(span model.Span) verdict { return verdictOf(span.Time() != 0 && inAnyPeriod(span)) }
	}}, nil
}

// newTest returns a test of a span that has a time. It is for one goroutine.
func (p period) newTest(operator Operator) func(model.Span) bool {
	clock := &WallClock{Zone: p.from.Location()}
	position := func(at int64) int64 {
		if p.everyDay {
			return clock.timeOfDay(at)
		}
		return at
	}
	from := position(unixNanos(p.from))
	length := max(int64(p.to.Sub(p.from)), 1)

	if operator.IsOrdering() {
		return func(span model.Span) bool {
			start := position(span.Time())
			if start >= from && start-from < length {
				return operator.accepts(0)
			}
			return operator.accepts(cmp.Compare(start, from))
		}
	}
	return func(span model.Span) bool {
		start := position(span.Time())
		if p.everyDay && start >= from+length {
			start -= int64(Day) // it began after today's period, but may last into tomorrow's
		}
		took := max(span.End(), span.Time()) - span.Time()
		return start-from < length && start+took >= from
	}
}
