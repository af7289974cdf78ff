package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price"
	"github.com/tracewalk/tracewalk/report/document"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/report/wording"
)

// Prices writes what a model charges, in any form.
func Prices(out Output, sheet price.Sheet) error { return out.write(pricesReport(sheet)) }

type pricesReport price.Sheet

func (r pricesReport) Compose(p *document.Page) {
	summary := termtext.Line(r.Basis)
	if r.Source == model.PriceLocal {
		summary = "no charge: " + summary
	}
	if r.ContextWindow > 0 {
		summary += " · context window of " + wording.Count(r.ContextWindow) + " tokens"
	}
	p.Add(document.Summary{summary})
	if len(r.Rows) == 0 {
		return
	}
	p.Add(document.Gap{})
	p.Add(r.table())
	p.Add(document.Gap{})
	p.Add(document.Notes{Texts: r.notes()})
}

// table has a row for each tier and its conditions, and a column for each rate that matters.
func (r pricesReport) table() document.Table {
	labels := r.tokenLabels()
	table := document.Table{Columns: []document.Column{{Title: "tier"}}}
	for _, label := range labels {
		table.Columns = append(table.Columns, document.Column{Title: label, Right: true})
	}
	table.Columns = append(table.Columns, document.Column{Title: "when", Shrinks: true})
	for _, row := range r.Rows {
		cells := []string{termtext.Line(row.ServiceTier)}
		for _, label := range labels {
			dollars, ok := rateOf(row.PerMillion, label)
			cells = append(cells, wording.If(ok, wording.Rate(dollars)))
		}
		tone := termtext.Muted
		if row.InForce {
			tone = termtext.Plain
		}
		table.Add(tone, append(cells, row.Conditions)...)
	}
	return table
}

// widerKinds has, for a kind of token, the kind whose rate it takes if it has none of its own.
var widerKinds = map[string]string{"cached": "in", "cache write": "in", "cache write 1h": "cache write", "reasoning": "out"}

// tokenLabels lists the kinds of token that have a rate of their own in some row.
func (r pricesReport) tokenLabels() []string {
	var labels []string
	for _, row := range r.Rows {
		for _, rate := range row.PerMillion {
			wider, hasWider := rateOf(row.PerMillion, widerKinds[rate.Label])
			isOwn := !hasWider || wider != rate.Dollars
			if isOwn && !slices.Contains(labels, rate.Label) {
				labels = append(labels, rate.Label)
			}
		}
	}
	return labels
}

func rateOf(rates []price.Rate, label string) (dollars float64, ok bool) {
	for _, rate := range rates {
		if rate.Label == label {
			return rate.Dollars, true
		}
	}
	return 0, false
}

func (r pricesReport) notes() []string {
	notes := []string{"Dollars per million tokens. Of a tier's rows, the last that fits a call applies."}
	for _, row := range r.Rows {
		if row.InForce && row.ServiceTier == price.StandardTier {
			for _, fee := range row.Each {
				notes = append(notes, "Each "+fee.Label+" adds "+wording.Rate(fee.Dollars)+".")
			}
		}
	}
	for _, region := range slices.Sorted(maps.Keys(r.Regions)) {
		notes = append(notes, "In region "+region+", tokens cost "+wording.Unrounded(r.Regions[region])+" times as much.")
	}
	for _, source := range r.Sources {
		notes = append(notes, "Source: "+source)
	}
	return notes
}

func (r pricesReport) Records() document.Records {
	return document.Records{
		Titles: []string{"service_tier", "when", "in_force", "item", "per", "dollars"},
		Rows: func(p *document.Page, write document.RowWriter) {
			for _, row := range r.Rows {
				add := func(rates []price.Rate, per string) {
					for _, rate := range rates {
						inForce := strconv.FormatBool(row.InForce)
						write(p, []string{row.ServiceTier, row.Conditions, inForce, itemKey(rate), per, strconv.FormatFloat(rate.Dollars, 'f', -1, 64)})
					}
				}
				add(row.PerMillion, "million tokens")
				add(row.Each, "each")
			}
		},
	}
}

func itemKey(rate price.Rate) string { return strings.ReplaceAll(rate.Label, " ", "_") }

type priceRowJSON struct {
	ServiceTier string             `json:"service_tier"`
	When        string             `json:"when,omitempty"`
	InForce     bool               `json:"in_force"`
	PerMillion  map[string]float64 `json:"per_million"`
	Each        map[string]float64 `json:"each,omitempty"`
}

type pricesJSON struct {
	Basis         string             `json:"basis"`
	PriceSource   string             `json:"price_source"`
	ContextWindow uint32             `json:"context_window,omitempty"`
	Rates         []priceRowJSON     `json:"rates"`
	Regions       map[string]float64 `json:"regions,omitempty"`
	Sources       []string           `json:"sources,omitempty"`
}

func (r pricesReport) WriteJSON(p *document.Page) {
	byKey := func(rates []price.Rate) map[string]float64 {
		dollars := map[string]float64{}
		for _, rate := range rates {
			dollars[itemKey(rate)] = rate.Dollars
		}
		return dollars
	}
	sheet := pricesJSON{
		Basis: r.Basis, PriceSource: r.Source.String(), ContextWindow: r.ContextWindow,
		Rates: []priceRowJSON{}, Regions: r.Regions, Sources: r.Sources,
	}
	for _, row := range r.Rows {
		sheet.Rates = append(sheet.Rates, priceRowJSON{row.ServiceTier, row.Conditions, row.InForce, byKey(row.PerMillion), byKey(row.Each)})
	}
	var b jsonwrite.Buffer
	p.Fail(b.Encode(sheet))
	printIndented(p, b)
}
