package report

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/report/wording"
)

type changeJSON struct {
	CostChange       float64 `json:"cost_change"`
	TokenChange      float64 `json:"token_change"`
	CallChange       float64 `json:"call_change"`
	DurationChangeMS float64 `json:"duration_change_ms"`
}

type diffJSON struct {
	Before measureJSON `json:"before"`
	After  measureJSON `json:"after"`
	changeJSON
}

type stepJSON struct {
	Path     []string `json:"path"`
	Position int      `json:"position,omitempty"`
	Status   string   `json:"status"`
	diffJSON
	Causes []causeJSON `json:"causes"`
}

type measureJSON struct {
	totalsJSON
	DurationMS float64  `json:"duration_ms"`
	Models     []string `json:"models"`
}

type causeJSON struct {
	Cause  string  `json:"cause"`
	Change float64 `json:"change"`
	Unit   string  `json:"unit"`
}

func newDiffJSON(s *analysis.Step) diffJSON {
	side := func(m analysis.Measure) measureJSON {
		return measureJSON{newTotalsJSON(m.Totals), wording.Milliseconds(m.Time), append([]string{}, m.Models...)}
	}
	return diffJSON{side(s.Before), side(s.After), changeJSON{s.CostChange(), s.TokenChange(), s.CallChange(), wording.Milliseconds(s.TimeChange())}}
}

func statusOf(s *analysis.Step) string {
	switch {
	case s.Added():
		return "added"
	case s.Gone():
		return "gone"
	case s.Changed():
		return "changed"
	}
	return "same"
}

func writeDiffJSON(out Output, d *analysis.Diff) error {
	p := newPage(out)
	p.openList(newDiffJSON(&d.Whole), "steps")
	steps := slices.Collect(d.All())
	p.eachItem(len(steps), func(p *page, i int) {
		step := steps[i]
		shape := stepJSON{step.Path(), step.Position, statusOf(step), newDiffJSON(step), []causeJSON{}}
		unit := "dollars"
		if step.ByTokens() {
			unit = "tokens"
		}
		for _, cause := range step.Causes() {
			shape.Causes = append(shape.Causes, causeJSON{cause.Driver.String(), cause.Change, unit})
		}
		p.item(i == 0, shape)
	})
	return p.endJSON()
}

func writeDiffCSV(out Output, d *analysis.Diff) error {
	s := newCSVStream(out)
	heading := strings.Fields("path position status cost_change token_change call_change duration_change_ms because")
	for _, side := range []string{"before_", "after_"} {
		for column := range strings.FieldsSeq("calls input_tokens output_tokens cost unpriced_calls duration_ms") {
			heading = append(heading, side+column)
		}
	}
	if err := s.row(heading...); err != nil {
		return err
	}
	for step := range d.All() {
		cells := []string{
			strings.Join(step.Path(), " / "), strings.TrimPrefix(wording.Unrounded(step.Position), "0"), statusOf(step),
			wording.Unrounded(step.CostChange()), wording.Unrounded(step.TokenChange()), wording.Unrounded(step.CallChange()),
			wording.Unrounded(wording.Milliseconds(step.TimeChange())), because(step),
		}
		for _, m := range []analysis.Measure{step.Before, step.After} {
			t := m.Totals
			for _, sum := range []float64{float64(t.Calls), float64(t.Input), float64(t.Output), t.Cost, float64(t.Unpriced), wording.Milliseconds(m.Time)} {
				cells = append(cells, wording.Unrounded(m.PerTrace(sum)))
			}
		}
		if err := s.row(cells...); err != nil {
			return err
		}
	}
	return s.end()
}
