package sessions

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// Limits is one reading of an account's rate limits, as its provider gave it to the agent.
type Limits struct {
	Agent   string
	Name    string // "" for the limits of the whole account; a model may have its own
	ReadAt  int64  // Unix nanoseconds
	Windows []Limit
}

// Age is how old the reading is. Use since then, or on another machine, is not in it.
func (l Limits) Age(now time.Time) time.Duration { return max(now.Sub(time.Unix(0, l.ReadAt)), 0) }

// Limit is the use of a quota within one window of time.
type Limit struct {
	UsedPercent float64
	Length      time.Duration // 0 if it is unknown
	ResetsAt    int64         // Unix nanoseconds, or 0 if it is unknown
}

// HasReset reports whether the window is over, so that its use no longer counts.
func (l Limit) HasReset(now time.Time) bool { return l.ResetsAt != 0 && l.ResetsAt <= now.UnixNano() }

// Reading details takes I/O, so limits are sought only among the newest spans of the newest sessions.
const (
	searchedSessions = 5
	searchedSpans    = 8
)

// recordedLimits returns the newest reading of each of Codex's limits. No other agent records any.
func recordedLimits(newestFirst []Session) []Limits {
	byName := map[string]Limits{}
	searched := 0
	for _, s := range newestFirst {
		if s.Service != codexService || searched == searchedSessions {
			continue
		}
		searched++
		details := s.turns[0].Snapshot().NewDetailReader()
		for _, span := range newestWithLimits(s.turns) {
			detail, _ := details.Read(span) // a log that is gone has no limits to show
			for _, event := range detail.Events {
				if event.Name == record.LimitEvent {
					addReading(byName, s.Agent, event)
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Limits) int { return cmp.Compare(a.Name, b.Name) })
}

// newestWithLimits returns the newest spans that may have limits: calls, and turns that have none.
func newestWithLimits(turns []model.Trace) []model.Span {
	var spans []model.Span
	for _, turn := range slices.Backward(turns) {
		for position := turn.Len() - 1; position >= 0 && len(spans) < searchedSpans; position-- {
			span := turn.Span(position)
			if span.Kind() == record.KindChat || position == 0 && turn.Totals().Calls == 0 {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// addReading adds a window to the reading of its name, unless there is a newer one.
func addReading(byName map[string]Limits, agent string, event record.Event) {
	values := record.Detail{Attributes: event.Attributes}
	number := func(key string) float64 {
		n, _ := strconv.ParseFloat(values.FirstUnder(key), 64)
		return n
	}
	name := values.FirstUnder(record.LimitNameKey)
	limits := byName[name]
	if event.Time < limits.ReadAt {
		return
	}
	if event.Time > limits.ReadAt {
		limits = Limits{Agent: agent, Name: name, ReadAt: event.Time}
	}
	window := Limit{
		UsedPercent: number(record.LimitUsedKey),
		Length:      time.Duration(number(record.LimitMinutesKey)) * time.Minute,
		ResetsAt:    int64(number(record.LimitResetKey)) * int64(time.Second),
	}
	// A line may be written twice within a millisecond.
	limits.Windows = slices.DeleteFunc(limits.Windows, func(w Limit) bool { return w.Length == window.Length })
	limits.Windows = append(limits.Windows, window)
	byName[name] = limits
}
