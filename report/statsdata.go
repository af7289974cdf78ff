package report

import (
	"math"
	"reflect"
	"strings"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/privacy"
	"github.com/tracewalk/tracewalk/report/wording"
)

// groupJSON is a group's numbers, for JSON and CSV alike. None is ever null.
type groupJSON struct {
	totalsJSON
	Share           float64 `json:"share"`
	InputShare      float64 `json:"input_share"`
	OutputShare     float64 `json:"output_share"`
	CacheHitRate    float64 `json:"cache_hit_rate"`
	Seconds         float64 `json:"seconds"`
	PromptSeconds   float64 `json:"prompt_seconds"`
	GenerateSeconds float64 `json:"generate_seconds"`
	TokensPerSecond float64 `json:"tokens_per_second"`
	latencyJSON
	ErrorRate     float64 `json:"error_rate"`
	SpanErrorRate float64 `json:"span_error_rate"`
	LengthRate    float64 `json:"length_rate"`
	FilteredRate  float64 `json:"filtered_rate"`

	HostedCost *float64 `json:"hosted_cost,omitempty"`
	WattHours  *float64 `json:"energy_wh,omitempty"`
	Grams      *float64 `json:"carbon_g,omitempty"`
}

type latencyJSON struct {
	Timed int     `json:"timed"`
	P50   float64 `json:"p50_seconds"`
	P95   float64 `json:"p95_seconds"`
	P99   float64 `json:"p99_seconds"`
	Max   float64 `json:"max_seconds"`
}

func newLatencyJSON(l stats.Latency) latencyJSON {
	return latencyJSON{l.Count, l.P50, l.P95, l.P99, l.Max}
}

func (s Stats) numbers(g *stats.Group) groupJSON {
	a := s.Assumptions
	return groupJSON{
		totalsJSON: newTotalsJSON(g.Totals),
		Share:      s.Share(g), InputShare: s.InputShare(g), OutputShare: s.OutputShare(g), CacheHitRate: g.CacheHitRate(),
		Seconds: g.Latency.Sum, PromptSeconds: toMicros(g.PromptSeconds), GenerateSeconds: toMicros(g.GenerateSeconds),
		TokensPerSecond: g.TokensPerSecond(), latencyJSON: newLatencyJSON(g.Latency),
		ErrorRate: g.ErrorRate(), SpanErrorRate: g.SpanErrorRate(), LengthRate: g.LengthRate(), FilteredRate: g.FilteredRate(),
		HostedCost: assumed(a.Hosted != nil, g.HostedCost),
		WattHours:  assumed(a.HasEnergy, a.WattHours(g.Totals)),
		Grams:      assumed(a.HasGrid, a.Grams(g.Totals)),
	}
}

func assumed(given bool, value float64) *float64 {
	if given {
		return &value
	}
	return nil
}

type assumptionsJSON struct {
	PriceAs  string   `json:"price_as,omitempty"`
	InputWh  *float64 `json:"wh_per_1k_input,omitempty"`
	OutputWh *float64 `json:"wh_per_1k_output,omitempty"`
	Grid     *float64 `json:"grid_g_per_kwh,omitempty"`
}

func (s Stats) assumptions() assumptionsJSON {
	a := s.Assumptions
	return assumptionsJSON{a.HostedName, assumed(a.HasEnergy, a.InputWh), assumed(a.HasEnergy, a.OutputWh), assumed(a.HasGrid, a.Grid)}
}

func (s Stats) json(policy privacy.Policy) any {
	type keyed struct {
		Key    string   `json:"key"`
		Values []string `json:"values"`
		groupJSON
	}
	groups := make([]keyed, len(s.Groups))
	for i, g := range s.Groups {
		groups[i] = keyed{policy.GroupKey(s.By, g), policy.GroupValues(s.By, g), s.numbers(g)}
	}
	return struct {
		Totals         groupJSON       `json:"totals"`
		TraceLatency   latencyJSON     `json:"trace_latency"`
		By             []string        `json:"by"`
		Zone           string          `json:"time_zone,omitempty"`
		ShareOf        string          `json:"share_of"`
		Groups         []keyed         `json:"groups"`
		UnpricedModels []string        `json:"unpriced_models,omitempty"`
		Assumptions    assumptionsJSON `json:"assumptions,omitzero"`
		Charts         any             `json:"charts,omitempty"`
		Skipped        int             `json:"skipped_records"`
	}{
		s.numbers(&s.Total), newLatencyJSON(s.TraceLatency), s.By.Keys(), wording.Zone(s.Latest), s.Measure().String(), groups,
		s.UnpricedModels, s.assumptions(), chartsJSON(s.Charts), s.Skipped,
	}
}

func chartsJSON(c *stats.Charts) any {
	if c == nil {
		return nil
	}
	type object = map[string]any
	latency, series, sizes := []object{}, []object{}, []object{}
	for _, bin := range c.Latency {
		latency = append(latency, object{"from_seconds": bin.From.Seconds(), "to_seconds": bin.To.Seconds(), "count": bin.Count})
	}
	for _, p := range c.Series {
		series = append(series, object{
			"start": wording.MachineTime(p.Start), "spans": p.Spans, "model_calls": p.Calls,
			"input_tokens": p.Input, "output_tokens": p.Output, "cost": p.Cost, "errors": p.Errors,
		})
	}
	for _, size := range c.Sizes {
		sizes = append(sizes, object{"first_call": size.First, "last_call": size.Last, "calls": size.Calls, "mean": size.Mean(), "max": size.Max})
	}
	return object{
		"latency": latency, "latency_of_calls": c.OfCalls, "series": series, "step_seconds": c.Step.Seconds(),
		"input_per_call": sizes, "input_by_place_in_trace": c.ByPlace,
	}
}

// writeCSV has the keys of the JSON as its columns. It has no total, so that a column
// can be summed. Rows go out one by one, as there may be one for each span.
func (s Stats) writeCSV(out Output) error {
	type row struct {
		groupJSON
		assumptionsJSON
	}
	stream, record := newCSVStream(out), s.By.Keys()
	var columns [][]int
	total := reflect.ValueOf(row{s.numbers(&s.Total), s.assumptions()})
	for _, field := range reflect.VisibleFields(total.Type()) {
		name, omit := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		if !field.Anonymous && (!omit || !total.FieldByIndex(field.Index).IsZero()) {
			record, columns = append(record, name), append(columns, field.Index)
		}
	}
	if err := stream.row(record...); err != nil {
		return err
	}
	for _, g := range s.Groups {
		record = append(record[:0], out.Privacy.GroupValues(s.By, g)...)
		values := reflect.ValueOf(row{s.numbers(g), s.assumptions()})
		for _, index := range columns {
			record = append(record, csvValue(reflect.Indirect(values.FieldByIndex(index))))
		}
		if err := stream.row(record...); err != nil {
			return err
		}
	}
	return stream.end()
}

func csvValue(value reflect.Value) string {
	switch {
	case value.CanInt():
		return wording.Unrounded(value.Int())
	case value.CanFloat():
		return wording.Unrounded(value.Float())
	}
	return value.String()
}

// toMicros drops the noise of seconds that were kept in 32 bits.
func toMicros(seconds float64) float64 { return math.Round(seconds*1e6) / 1e6 }
