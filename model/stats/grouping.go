package stats

import (
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model/query"
)

// Grouping is a list of keys to group spans by. The zero Grouping makes one group.
type Grouping struct {
	keys []query.Token
	zone *time.Location
	// Measured are the numbers to summarise for each group, besides its totals and scores.
	Measured []*query.Metric
}

// ParseGrouping reads keys with commas between them, such as "run,agent". A key that is
// not built in names an attribute. Days and hours are those of zone.
func ParseGrouping(text string, zone *time.Location) (Grouping, error) {
	grouping := Grouping{zone: zone}
	s := query.NewScanner(text)
	for {
		key, err := scanKey(s)
		if err != nil {
			return Grouping{}, err
		}
		grouping.keys = append(grouping.keys, key)
		if !s.More() {
			return grouping, nil
		}
		if !s.Skip(",") {
			return Grouping{}, s.Here().Mistake("put a comma between keys, as in run,agent")
		}
	}
}

// scanKey takes a key. A label gets its canonical name; an attribute keeps its spelling.
func scanKey(s *query.Scanner) (query.Token, error) {
	s.SkipSpace()
	key, err := s.Word(",")
	if err != nil {
		return key, err
	}
	if key.Text == "" {
		return key, key.Mistake("a key is missing; use an attribute or one of %s", strings.Join(query.LabelNames(), ", "))
	}
	if name := query.CanonicalKey(key.Text); query.LabelNamed(name) != nil {
		key.Text = name
	}
	return key, nil
}

// DefaultGrouping groups by model, or by name if the selection has no model call.
func DefaultGrouping(selection *query.Selection) Grouping {
	key := "name"
	for matches := range selection.Matches() {
		// A trace's totals are ready, whereas those of its matches must be summed.
		if matches.Trace().Totals().Calls > 0 && matches.Totals().Calls > 0 {
			key = "model"
			break
		}
	}
	return Grouping{keys: []query.Token{query.NewToken(key)}}
}

// Keys lists the names of the keys.
func (g Grouping) Keys() []string {
	names := make([]string, len(g.keys))
	for i, key := range g.keys {
		names[i] = key.Text
	}
	return names
}

// Has reports whether one of the keys has this name.
func (g Grouping) Has(key string) bool { return slices.Contains(g.Keys(), key) }

// String returns the grouping as it would be typed.
func (g Grouping) String() string {
	names := g.Keys()
	for i, name := range names {
		names[i] = query.Quote(name)
	}
	return strings.Join(names, ",")
}

// ReadsDetails reports whether the input must be read again: for a key that is an attribute, or for
// the lengths of tools' results.
func (g Grouping) ReadsDetails() bool {
	isAttribute := func(key query.Token) bool {
		_, isScore := query.ScoreNamed(key.Text)
		return !isScore && query.LabelNamed(key.Text) == nil
	}
	return g.Has("tool") || slices.ContainsFunc(g.keys, isAttribute) || slices.ContainsFunc(g.Measured, (*query.Metric).ReadsDetails)
}

// IsTime reports whether the ith key is a period of time, such as day.
func (g Grouping) IsTime(i int) bool {
	label := query.LabelNamed(g.keys[i].Text)
	return label != nil && label.IsTime
}

// Filter selects the spans that have these values for the keys. Its text masks user ids.
func (g Grouping) Filter(values []query.Value) *query.Filter {
	var filter *query.Filter
	for i, value := range values {
		filter = filter.And(query.Equals(g.keys[i].Text, value, g.zone))
	}
	return filter
}
