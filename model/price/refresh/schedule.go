package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model/price/list"
)

// schedule is a model's upstream prices: one rate set, or several with constraints.
type schedule []period

// period is the rates that apply while a constraint holds.
type period struct {
	Constraint constraint `json:"constraint"`
	Prices     rateSet    `json:"prices"`
}

type constraint struct {
	Type      string `json:"type"`
	StartDate string `json:"start_date"`
	StartTime string `json:"start_time"`
	EndTime   string `json:"end_time"`
}

// rateSet holds rates by their upstream keys, such as "input_mtok".
type rateSet map[string]rate

// rate is a number, or a base with tiers.
type rate struct {
	Base  float64 `json:"base"`
	Tiers []struct {
		Start uint32  `json:"start"`
		Price float64 `json:"price"`
	} `json:"tiers"`
}

func (s *schedule) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*[]period)(s))
	}
	*s = schedule{{}}
	return json.Unmarshal(data, &(*s)[0].Prices)
}

func (r *rate) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("{")) {
		type tiered rate
		return json.Unmarshal(data, (*tiered)(r))
	}
	return json.Unmarshal(data, &r.Base)
}

// rateKeys names each part's upstream rate, and the part whose rate it takes
// when it has none. That part always comes earlier.
var rateKeys = [list.Parts]struct {
	key    string
	within int
}{
	list.Input:          {"input_mtok", list.Input},
	list.CacheRead:      {"cache_read_mtok", list.Input},
	list.CacheWrite:     {"cache_write_mtok", list.Input},
	list.CacheWriteHour: {"cache_write_1h_mtok", list.CacheWrite},
	list.Output:         {"output_mtok", list.Output},
	list.Reasoning:      {"output_reasoning_mtok", list.Output},
}

// flatten gives one row for each period and tier, in the order that
// [list.InForce] expects.
func (s schedule) flatten() ([]list.Rates, error) {
	if len(s) == 0 {
		return nil, errors.New("no prices")
	}
	var rows []list.Rates
	for i, p := range s {
		var row list.Rates
		// The first period applies whenever no other does, whatever its constraint.
		if i > 0 {
			if err := p.Constraint.apply(&row); err != nil {
				return nil, err
			}
		}
		for _, start := range p.Prices.tierStarts() {
			row.Above = start
			row.PerMillion = p.Prices.perMillion(start)
			row.Fee = p.Prices["requests_kcount"].above(start) / 1000 // it is given for a thousand requests
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// apply gives a row the constraint as its condition.
func (c constraint) apply(row *list.Rates) error {
	switch c.Type {
	case "":
		return nil
	case "start_date":
		date, err := time.Parse(time.DateOnly, c.StartDate)
		row.Since = date.Unix()
		return err
	case "time_of_date":
		from, fromErr := secondOfDay(c.StartTime)
		until, untilErr := secondOfDay(c.EndTime)
		row.Daily = &list.Window{From: from, Until: until}
		return cmp.Or(fromErr, untilErr)
	}
	return fmt.Errorf("unknown constraint %q", c.Type)
}

func secondOfDay(clock string) (int64, error) {
	t, err := time.Parse("15:04:05Z07:00", clock)
	hour, minute, second := t.UTC().Clock()
	return int64(hour*3600 + minute*60 + second), err
}

// tierStarts lists, from zero up, each input size above which a rate changes.
func (s rateSet) tierStarts() []uint32 {
	starts := []uint32{0}
	for _, part := range rateKeys {
		for _, tier := range s[part.key].Tiers {
			starts = append(starts, tier.Start)
		}
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

// perMillion returns each part's rate in the tier that begins above this much input.
func (s rateSet) perMillion(above uint32) (rates [list.Parts]float64) {
	for i, part := range rateKeys {
		if r, ok := s[part.key]; ok {
			rates[i] = r.above(above)
		} else {
			rates[i] = rates[part.within]
		}
	}
	return rates
}

// above is the rate for a call with just more than this much input.
func (r rate) above(input uint32) float64 {
	price := r.Base
	highest := uint32(0)
	for _, tier := range r.Tiers {
		if highest <= tier.Start && tier.Start <= input {
			price = tier.Price
			highest = tier.Start
		}
	}
	return price
}
