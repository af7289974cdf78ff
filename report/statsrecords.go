package report

import (
	"slices"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/wording"
)

func (s statsReport) WriteJSON(p *document.Page) {
	var b jsonwrite.Buffer
	b.BeginObject()
	b.Key("totals").BeginObject()
	writeMembers(&b, s.groupMembers(&s.Total)...)
	s.writeNumbers(&b, &s.Total)
	b.EndObject()
	writeObject(b.Key("trace_latency"), latencyMembers("", s.TraceLatency))
	b.Key("by").Value(s.By.Keys())
	writeUnlessZero(&b, "time_zone", textValue(wording.Zone(s.Latest)))
	b.Key("share_of").Text(s.Basis().String())
	b.Key("groups").BeginArray()
	for _, g := range s.Groups {
		b.BeginObject()
		b.Key("key").Text(s.policy.GroupKey(s.By, g))
		b.Key("values").Value(s.policy.GroupValues(s.By, g))
		writeMembers(&b, s.sessionMembers(g)...)
		writeMembers(&b, s.groupMembers(g)...)
		s.writeNumbers(&b, g)
		b.EndObject()
	}
	b.EndArray()
	if len(s.UnpricedModels) > 0 {
		b.Key("unpriced_models").Value(s.UnpricedModels)
	}
	if assumptions := assumptionMembers(s.Assumptions); len(assumptions) > 0 {
		writeObject(b.Key("assumptions"), assumptions)
	}
	if s.charts != nil {
		p.Fail(b.Key("charts").Encode(chartsJSON(s.charts)))
	}
	writeDoubts(&b, s.Doubts)
	b.Key("skipped_records").Int(int64(s.skipped))
	b.EndObject()
	printIndented(p, b)
}

// Records has the keys of the JSON as its columns. It has no total, so that a column can be summed.
func (s statsReport) Records() document.Records {
	assumptions := assumptionMembers(s.Assumptions)
	titles := slices.Concat(s.By.Keys(), keysOf(s.groupMembers(&s.Total)), keysOf(assumptions), keysOf(s.sessionMembers(&s.Total)))
	titles = append(titles, keysOf(s.numberMembers(&s.Total))...)
	return document.Records{Titles: titles, Rows: func(p *document.Page, write document.RowWriter) {
		var cells []string
		for _, g := range s.Groups {
			cells = append(cells[:0], s.policy.GroupValues(s.By, g)...)
			cells = appendCells(cells, s.groupMembers(g))
			cells = appendCells(cells, assumptions)
			cells = appendCells(cells, s.sessionMembers(g))
			cells = appendCells(cells, s.numberMembers(g))
			write(p, cells)
		}
	}}
}

// sessionMembers say which session a group is, if session is one of the keys.
func (s statsReport) sessionMembers(g *stats.Group) []member {
	if s.Sessions == nil {
		return nil
	}
	session := s.SessionOf(g)
	return []member{
		{"session_title", textValue(session.Title)},
		{"session_project", textValue(session.Project)},
		{"session_start", textValue(wording.MachineTime(session.Start))},
	}
}

// groupMembers are a group's numbers. Every group has the same keys, and no value is null.
func (s statsReport) groupMembers(g *stats.Group) []member {
	shares := []member{
		{"share", numberValue(s.Share(g))},
		{"input_share", numberValue(s.InputShare(g))},
		{"output_share", numberValue(s.OutputShare(g))},
		{"cache_hit_rate", numberValue(g.CacheHitRate())},
	}
	times := []member{
		{"seconds", numberValue(g.Latency.Sum)},
		{"prompt_seconds", numberValue(toMicroseconds(g.PromptSeconds))},
		{"generate_seconds", numberValue(toMicroseconds(g.GenerateSeconds))},
		{"tokens_per_second", numberValue(g.TokensPerSecond())},
	}
	rates := []member{
		{"error_rate", numberValue(g.ErrorRate())},
		{"span_error_rate", numberValue(g.SpanErrorRate())},
		{"length_rate", numberValue(g.LengthRate())},
		{"filtered_rate", numberValue(g.FilteredRate())},
	}
	return slices.Concat(totalsMembers(g.Totals), shares, times, latencyMembers("", g.Latency), rates,
		s.additionMembers(g), s.assumedMembers(g), s.measureMembers(g))
}

func latencyMembers(prefix string, l stats.Latency) []member {
	return []member{
		{prefix + "timed", wholeValue(l.Count)},
		{prefix + "p50_seconds", numberValue(l.P50)},
		{prefix + "p95_seconds", numberValue(l.P95)},
		{prefix + "p99_seconds", numberValue(l.P99)},
		{prefix + "max_seconds", numberValue(l.Max)},
	}
}

func (s statsReport) additionMembers(g *stats.Group) []member {
	if !s.HasAdditions {
		return nil
	}
	return []member{{"added_tokens", wholeValue(g.Added)}, {"carried_cost", numberValue(g.CarriedCost)}}
}

// assumedMembers are the figures that rest on what the user gave.
func (s statsReport) assumedMembers(g *stats.Group) []member {
	a := s.Assumptions
	var members []member
	if a.Hosted != nil {
		members = append(members, member{"hosted_cost", numberValue(g.HostedCost)})
	}
	if a.HasEnergy {
		members = append(members, member{"energy_wh", numberValue(a.WattHours(g.Totals))})
	}
	if a.HasGrid {
		members = append(members, member{"carbon_g", numberValue(a.Grams(g.Totals))})
	}
	return members
}

// measureMembers sum up each measure that some span of the selection has: a count by
// its sum, and a length of time by its percentiles.
func (s statsReport) measureMembers(g *stats.Group) []member {
	var members []member
	for _, total := range s.Total.Measures {
		row := total.Measure.Row()
		summary, _ := g.Summary(total.Measure)
		if row.Quantity != field.Seconds {
			members = append(members, member{row.Name, numberValue(summary.Sum)})
			continue
		}
		for _, m := range latencyMembers(row.Name+"_", summary.Latency) {
			if m.kind == numberKind {
				m.value = numberValue(toMicroseconds(m.number()))
			}
			members = append(members, m)
		}
	}
	return members
}

// assumptionMembers repeat what the user gave.
func assumptionMembers(a stats.Assumptions) []member {
	var members []member
	if a.HostedName != "" {
		members = append(members, member{"price_as", textValue(a.HostedName)})
	}
	if a.HasEnergy {
		members = append(members, member{"wh_per_1k_input", numberValue(a.InputWh)}, member{"wh_per_1k_output", numberValue(a.OutputWh)})
	}
	if a.HasGrid {
		members = append(members, member{"grid_g_per_kwh", numberValue(a.Grid)})
	}
	return members
}

func chartsJSON(c *stats.Charts) any {
	type object = map[string]any
	latency := []object{}
	for _, bin := range c.Latency {
		latency = append(latency, object{"from_seconds": bin.From.Seconds(), "to_seconds": bin.To.Seconds(), "count": bin.Count})
	}
	series := []object{}
	for _, p := range c.Series {
		series = append(series, object{
			"start": wording.MachineTime(p.Start), "spans": p.Spans, "model_calls": p.Calls,
			"input_tokens": p.Input, "output_tokens": p.Output, "cost": p.Cost, "errors": p.Errors,
		})
	}
	sizes := []object{}
	for _, size := range c.Sizes {
		sizes = append(sizes, object{"first_call": size.First, "last_call": size.Last, "calls": size.Calls, "mean": size.Mean(), "max": size.Max})
	}
	return object{
		"latency": latency, "latency_of_calls": c.OfCalls,
		"series": series, "step_seconds": c.Step.Seconds(),
		"input_per_call": sizes, "input_by_place_in_trace": c.ByPlace,
	}
}
