package list

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// MaxRate is a dollar a token: far above any price, and low enough that no sum of costs overflows.
const MaxRate = 1e6

// check returns the first fault that would make a look-up fail or a cost absurd.
func (l *List) check() error {
	if len(l.Models()) == 0 {
		return errors.New("it has no models")
	}
	for _, p := range l.providers {
		if err := errors.Join(p.urls.check(), p.names.check(), p.models.check()); err != nil {
			return fmt.Errorf("provider %s: %w", p.id, err)
		}
		for line := range strings.Lines(p.lines) {
			id, prices, match := splitLine(line)
			if err := checkModel(prices, match); err != nil {
				return fmt.Errorf("provider %s: model %s: %w", p.id, id, err)
			}
		}
	}
	return nil
}

func checkModel(text string, match rule) error {
	if match == "" {
		return errors.New("no rule says which names it has")
	}
	var prices Prices
	if err := json.Unmarshal([]byte(text), &prices); err != nil {
		return err
	}
	if len(prices.Standard) == 0 || prices.Standard[0].hasConditions() {
		return errors.New("no standard rates")
	}
	rows := slices.Clone(prices.Standard)
	for _, tier := range prices.ServiceTiers {
		rows = append(rows, tier...)
	}
	for _, r := range rows {
		all := slices.Concat(r.PerMillion[:], r.MediaPerMillion[:], []float64{r.PerRequest, r.PerWebSearch, r.PerFileSearch})
		if slices.Min(all) < 0 || slices.Max(all) > MaxRate {
			return errors.New("a rate is negative or absurd")
		}
	}
	return match.check()
}

func (r *Rates) hasConditions() bool { return r.Since != 0 || r.Daily != nil || r.Above != 0 }

func (r rule) check() error {
	if r == "" {
		return nil
	}
	for condition := range strings.SplitSeq(strings.ReplaceAll(string(r), And, "\t"), "\t") {
		if condition == "" {
			return errors.New("a condition is empty")
		}
		switch condition[0] {
		case Equals, StartsWith, EndsWith, Contains:
		case Matches, MatchesNot:
			if _, err := regexp.Compile(condition[1:]); err != nil {
				return err
			}
		default:
			return fmt.Errorf("unknown condition %q", condition)
		}
	}
	return nil
}
