package query

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
)

// period is the stretch of time that a user named: a date is a whole day, and
// 14:03 a whole minute.
type period struct {
	from, to time.Time
	daily    bool // no date was given, so from and to are today's
}

const day = 24 * time.Hour

var timeLayouts = []struct {
	layout string
	length time.Duration
}{
	{time.DateOnly, day}, {"20060102", day},
	{"2006-01-02T15", time.Hour},
	{"2006-01-02T15:04", time.Minute}, {"2006-01-02T15:04Z07:00", time.Minute},
	{"2006-01-02T15:04:05", time.Second}, {time.RFC3339, time.Second},
	{"15:04", time.Minute}, {time.TimeOnly, time.Second},
}

func parsePeriod(t Token, now time.Time) (period, error) {
	text := strings.TrimSpace(t.Text)
	switch word := strings.ToLower(text); word {
	case "now":
		return period{from: now, to: now}, nil
	case "today":
		text = now.Format(time.DateOnly)
	case "yesterday":
		text = now.AddDate(0, 0, -1).Format(time.DateOnly)
	default:
		if seconds, ok := parseSeconds(word); ok && seconds > 0 && seconds < math.MaxInt64/1e9 {
			ago := now.Add(-time.Duration(seconds * float64(time.Second)))
			return period{from: ago, to: ago}, nil
		}
	}
	for _, l := range timeLayouts {
		from, err := time.ParseInLocation(l.layout, strings.ToUpper(strings.Replace(text, " ", "T", 1)), now.Location())
		switch {
		case err != nil:
			continue
		case l.length == day:
			return period{from: from, to: from.AddDate(0, 0, 1)}, nil
		case strings.HasPrefix(l.layout, "15"):
			from = time.Date(now.Year(), now.Month(), now.Day(), from.Hour(), from.Minute(), from.Second(), 0, now.Location())
			return period{from, from.Add(l.length), true}, nil
		}
		return period{from: from, to: from.Add(l.length)}, nil
	}
	return period{}, t.Mistake("%q is not a time; write 14:03, 2026-10-05, 2026-10-05T14:03, today, or how long ago: 7d", t.Text)
}

// nanos is UnixNano for any year.
func nanos(t time.Time) int64 { return int64(t.Sub(time.Unix(0, 0))) }

// Since selects the spans that began at or after a time, such as 7d or 2026-10-05.
func Since(text string, now time.Time) (*Filter, error) { return bound("since", text, now) }

// Until selects the spans that began before a time, or up to the end of a date.
func Until(text string, now time.Time) (*Filter, error) { return bound("until", text, now) }

func bound(key, text string, now time.Time) (*Filter, error) {
	t, err := boundTerm(Token{input: text, to: len(text), Text: text}, key, now)
	if err != nil {
		return nil, err
	}
	t.text = key + ":" + Quote(text)
	return &Filter{[]term{t}}, nil
}

func boundTerm(value Token, key string, now time.Time) (term, error) {
	p, err := parsePeriod(value, now)
	from, to := nanos(p.from), int64(math.MaxInt64)
	if key == "until" {
		if from, to = math.MinInt64, nanos(p.from); p.to.Sub(p.from) > time.Hour {
			to = nanos(p.to)
		}
	}
	return storedTerm(func(span model.Span) bool {
		at := span.Time()
		return at != 0 && at >= from && at < to
	}), err
}

// atTerm selects the spans that were under way in a period, or began before or after it.
func atTerm(c clause, now time.Time) (term, error) {
	periods := make([]period, len(c.values))
	for i, value := range c.values {
		var err error
		if periods[i], err = parsePeriod(value, now); err != nil {
			return term{}, err
		}
	}
	return term{stored: func() func(model.Span) verdict {
		tests := make([]func(start, end int64) bool, len(periods))
		for i, p := range periods {
			tests[i] = p.test(c.operator.Text)
		}
		return func(span model.Span) verdict {
			for _, test := range tests {
				if start := span.Time(); start != 0 && test(start, max(start, span.End())) {
					return meets
				}
			}
			return fails
		}
	}}, nil
}

// test returns a test of a span's times, for one goroutine.
func (p period) test(operator string) func(start, end int64) bool {
	wall := &WallClock{Zone: p.from.Location()}
	from, length := nanos(p.from), max(int64(p.to.Sub(p.from)), 1)
	if p.daily {
		from = wall.timeOfDay(from)
	}
	return func(start, end int64) bool {
		if p.daily {
			took := end - start
			start = wall.timeOfDay(start)
			if !IsOrdering(operator) && start >= from+length {
				start -= int64(day) // it may last into tomorrow's
			}
			end = start + took
		}
		if !IsOrdering(operator) {
			return start-from < length && end >= from
		}
		if start >= from && start-from < length {
			return Satisfies(operator, 0)
		}
		return Satisfies(operator, cmp.Compare(start, from))
	}
}

// WallClock reads local times. It remembers the zone's offset for as long as that holds.
type WallClock struct {
	Zone             *time.Location
	from, to, offset int64
}

func (w *WallClock) OffsetAt(at int64) int64 {
	if at < w.from || at >= w.to {
		local := time.Unix(0, at).In(w.Zone)
		_, seconds := local.Zone()
		from, to := local.ZoneBounds()
		if w.from, w.to, w.offset = nanos(from), nanos(to), int64(seconds)*int64(time.Second); to.IsZero() {
			w.to = math.MaxInt64
		}
	}
	return w.offset
}

func (w *WallClock) timeOfDay(at int64) int64 { return (at + w.OffsetAt(at)) % int64(day) }
