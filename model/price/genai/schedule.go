package genai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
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

// constraint is a start date or a time of day. Only the npm package adds a "type" that says which.
type constraint struct {
	StartDate string
	StartTime string
	EndTime   string
	unknown   bool // it is of some other kind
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

func (c *constraint) UnmarshalJSON(data []byte) error {
	var members map[string]any
	if err := json.Unmarshal(data, &members); err != nil {
		return err
	}
	c.StartDate, _ = members["start_date"].(string)
	c.StartTime, _ = members["start_time"].(string)
	c.EndTime, _ = members["end_time"].(string)
	c.unknown = len(members) > 0 && c.StartDate == "" && c.StartTime == ""
	return nil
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

var mediaKeys = [list.MediaKinds]string{
	list.AudioInput:  "input_audio_mtok",
	list.ImageInput:  "input_image_mtok",
	list.VideoInput:  "input_video_mtok",
	list.CachedAudio: "cache_audio_read_mtok",
	list.CachedImage: "cache_image_read_mtok",
	list.AudioOutput: "output_audio_mtok",
	list.ImageOutput: "output_image_mtok",
	list.VideoOutput: "output_video_mtok",
}

// flatten gives one row for each period and size of input, in the order of a [list.Schedule].
func (s schedule) flatten() (list.Schedule, error) {
	if len(s) == 0 {
		return nil, errors.New("no prices")
	}
	// The first period applies whenever no other does, whatever its constraint.
	rows := s[0].Prices.rows(list.Rates{})
	for _, p := range s[1:] {
		conditions, err := p.Constraint.conditions()
		if err != nil {
			return nil, err
		}
		rows = append(rows, p.Prices.rows(conditions)...)
	}
	return rows, nil
}

// otherUnit names the unit of a model that charges, but not for tokens or requests. It
// is "" for any other.
func (s schedule) otherUnit() string {
	keys := slices.Sorted(maps.Keys(s[len(s)-1].Prices))
	if len(keys) == 0 || slices.Equal(keys, []string{"requests_kcount"}) {
		return ""
	}
	if slices.ContainsFunc(keys, func(key string) bool { return strings.HasSuffix(key, "_mtok") }) {
		return ""
	}
	switch key := keys[0]; {
	case strings.HasSuffix(key, "audio_hours"):
		return "seconds of audio"
	case strings.HasSuffix(key, "_kpages"):
		return "pages"
	case strings.HasSuffix(key, "_mchars"):
		return "characters"
	}
	return "units other than tokens"
}

// conditions returns a row without rates that applies while the constraint holds.
func (c constraint) conditions() (list.Rates, error) {
	switch {
	case c.unknown:
		return list.Rates{}, errors.New("a price has an unknown constraint")
	case c.StartDate != "":
		date, err := time.Parse(time.DateOnly, c.StartDate)
		return list.Rates{Since: date.Unix()}, err
	case c.StartTime != "":
		from, fromErr := secondOfDay(c.StartTime)
		until, untilErr := secondOfDay(c.EndTime)
		return list.Rates{Daily: &list.Window{From: from, Until: until}}, cmp.Or(fromErr, untilErr)
	}
	return list.Rates{}, nil
}

// rows returns a copy of row for each size of input, with the rates filled in.
func (s rateSet) rows(row list.Rates) list.Schedule {
	const thousand = 1000
	var rows list.Schedule
	for _, start := range s.tierStarts() {
		row.Above = start
		row.PerMillion = s.perMillion(start)
		for kind, key := range mediaKeys {
			row.MediaPerMillion[kind] = s[key].above(start)
		}
		row.PerRequest = s["requests_kcount"].above(start) / thousand
		row.PerWebSearch = s["web_searches_kcount"].above(start) / thousand
		row.PerFileSearch = s["storage_searches_kcount"].above(start) / thousand
		rows = append(rows, row)
	}
	return rows
}

func secondOfDay(clock string) (int64, error) {
	t, err := time.Parse("15:04:05Z07:00", clock)
	hour, minute, second := t.UTC().Clock()
	return int64(hour*3600 + minute*60 + second), err
}

// tierStarts lists, from zero up, each input size above which a rate changes.
func (s rateSet) tierStarts() []uint32 {
	starts := []uint32{0}
	for _, rate := range s {
		for _, tier := range rate.Tiers {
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
