package genai

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/model/price/list"
)

// variant is rates that replace some of a model's standard ones when a call asks for them.
type variant struct {
	period
	When map[string]string `json:"when"`
}

// serviceTier returns the tier that the variant is for, or "" if it depends on anything else.
func (v variant) serviceTier() string {
	tier := cmp.Or(v.When["service_tier"], v.When["processing"], v.When["speed"])
	if len(v.When) != 1 || tier == "default" {
		return ""
	}
	return tier
}

// datedRates are rates that apply from a time in Unix seconds.
type datedRates struct {
	since  int64
	prices rateSet
}

// serviceTiers returns the whole schedule of each service tier. It leaves out a tier whose
// rates depend on the hour, so that its calls are reported as having no rate.
func (m listedModel) serviceTiers() (map[string]list.Schedule, error) {
	byTier := map[string]schedule{}
	for _, v := range m.Variants {
		if tier := v.serviceTier(); tier != "" {
			byTier[tier] = append(byTier[tier], v.period)
		}
	}
	standard, err := m.Prices.byDate()
	if err != nil || standard == nil {
		return nil, err
	}
	standard[0].since = 0 // the first period applies whenever no other does
	tiers := map[string]list.Schedule{}
	for tier, periods := range byTier {
		variants, err := periods.byDate()
		if err != nil {
			return nil, err
		}
		if variants != nil {
			tiers[tier] = overlay(standard, variants)
		}
	}
	return tiers, nil
}

// byDate returns the periods with their starts, or nil if one depends on the hour.
func (s schedule) byDate() ([]datedRates, error) {
	var dated []datedRates
	for _, p := range s {
		conditions, err := p.Constraint.conditions()
		if err != nil || conditions.Daily != nil {
			return nil, err
		}
		dated = append(dated, datedRates{conditions.Since, p.Prices})
	}
	return dated, nil
}

// overlay returns rows for each date, from the first variant on, at which a rate changes.
// Of the standard periods that have begun, the last applies. Of the variants, the first
// that has a rate gives it.
func overlay(standard, variants []datedRates) list.Schedule {
	var dates []int64
	for _, rates := range slices.Concat(standard, variants) {
		dates = append(dates, rates.since)
	}
	slices.Sort(dates)
	var rows list.Schedule
	for _, date := range slices.Compact(dates) {
		merged := rateSet{}
		for _, rates := range standard {
			if rates.since <= date {
				clear(merged)
				maps.Copy(merged, rates.prices)
			}
		}
		hasVariant := false
		for _, rates := range slices.Backward(variants) {
			if rates.since <= date {
				maps.Copy(merged, rates.prices)
				hasVariant = true
			}
		}
		if hasVariant {
			rows = append(rows, merged.rows(list.Rates{Since: date})...)
		}
	}
	return rows
}
