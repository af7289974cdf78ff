package query

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// ParseMetric returns the metric that a key names: a built-in one, a score or an attribute.
// An error is a *SyntaxError.
func ParseMetric(key Token) (*Metric, error) {
	canonical := CanonicalKey(key.Text)
	if metric := MetricNamed(canonical); metric != nil {
		return metric, nil
	}
	if name, isScore := ScoreNamed(key.Text); isScore {
		return &Metric{Name: ScorePrefix + name, Unit: Number, Figures: record.OnScores, Score: name, key: key}, nil
	}
	if key.Text == "" || LabelNamed(canonical) != nil {
		return nil, key.Unknown("something a rule can measure", metricNames())
	}
	// A live rule cannot know what is yet to come, so a likely slip is refused at once.
	if meant := Closest(key.Text, metricNames()); meant != "" {
		err := key.Mistake("%q is no built-in key; for an attribute of that name, write %s%[1]s", key.Text, attributePrefix)
		err.Suggestion = meant
		return nil, err
	}
	attribute := newAttributeKey(key.Text)
	return &Metric{Name: key.Text, Unit: Number, Figures: record.OnCount, attribute: &attribute, key: key}, nil
}

// IsBuiltIn reports whether the metric is neither a score nor an attribute.
func (m *Metric) IsBuiltIn() bool { return m.Score == "" && m.attribute == nil }

// ReadsDetails reports whether the metric is an attribute, which means reading the input again.
func (m *Metric) ReadsDetails() bool { return m.attribute != nil }

// ParseLimit reads a number in the metric's unit. An error is a *SyntaxError.
func (m *Metric) ParseLimit(value Token) (float64, error) {
	if m.attribute != nil {
		return m.attribute.parseLimit(value)
	}
	return m.Unit.Parse(value)
}

// Reading is a metric as it applies to the spans of one selection.
type Reading struct {
	// Metric has an OfSpan, unless it is a score.
	*Metric
	// Doubts counts the values that are no numbers, and so are left out.
	Doubts record.Doubts
	// Missing is set if the metric is a score or an attribute that nothing has.
	Missing *SyntaxError
	// Unread says why the attributes of some spans could not be read, or is nil.
	Unread error
}

// Read makes a metric ready for the selected spans. For an attribute it does I/O, until ctx ends.
func (s *Selection) Read(ctx context.Context, m *Metric) Reading {
	switch {
	case m.attribute != nil:
		return s.readAttribute(ctx, m)
	case m.Score != "":
		return s.readScore(m)
	}
	return Reading{Metric: m}
}

func (s *Selection) readScore(m *Metric) Reading {
	reading := Reading{Metric: m}
	var scores, unvalued int
	for matches := range s.Matches() {
		for score := range matches.ScoresNamed(m.Score) {
			scores++
			if _, hasValue := score.Value(); !hasValue {
				unvalued++
			}
		}
	}
	reading.leaveOut(unvalued, "{score has|scores have} a label that neither passes nor fails, and no number")
	if scores == 0 && s.allTraces {
		reading.Missing = NoSuchScore(m.key, s.snapshot)
	}
	return reading
}

// readAttribute reads the value that each span has itself, so that none counts twice.
func (s *Selection) readAttribute(ctx context.Context, m *Metric) Reading {
	values := slices.Repeat([]float64{math.NaN()}, s.size())
	var found, notNumbers atomic.Int64
	unread := s.readDetails(ctx, s.matched, func(number int, detail record.Detail) {
		attribute, ok := m.attribute.find(detail)
		if !ok {
			return
		}
		found.Add(1)
		if value, isNumber := attributeNumber(attribute.Value); isNumber {
			values[number] = value
		} else {
			notNumbers.Add(1)
		}
	})
	bound := *m
	bound.OfSpan = func(span model.Span) (float64, bool) {
		value := values[s.In(span.Trace()).Number(span.Position())]
		return value, !math.IsNaN(value)
	}
	reading := Reading{Metric: &bound, Unread: unread}
	reading.leaveOut(int(notNumbers.Load()), "{span has|spans have} a value that is no number")
	if found.Load() == 0 && !s.Filtered() {
		reading.Missing = m.key.Mistake("no span has an attribute %q", m.attribute.name)
	}
	return reading
}

// attributeNumber reads a finite number, or a boolean as 1 or 0.
func attributeNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	switch strings.ToLower(text) {
	case "true":
		return 1, true
	case "false":
		return 0, true
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && math.Abs(number) <= math.MaxFloat64
}

func (r *Reading) leaveOut(count int, what string) {
	if count > 0 {
		doubt := record.Doubt{Kind: record.Unread, Figures: r.Figures, Text: what + ", which " + r.Name + " leaves out"}
		r.Doubts.Add(record.RaisedDoubt{Doubt: doubt, Count: count})
	}
}

// timeUnit returns the unit of an attribute that is a length of time, as the field table or
// the end of its name says, or else 0.
func (k attributeKey) timeUnit() time.Duration {
	if k.field.Unit != 0 {
		return k.field.Unit
	}
	switch lastWord := k.name[strings.LastIndexAny(k.name, "_.")+1:]; lastWord {
	case "ns", "us", "ms", "s", "sec":
		return timeUnits[lastWord]
	case "seconds":
		return time.Second
	}
	return 0
}
