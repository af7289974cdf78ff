package price

import (
	"maps"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price/list"
)

// Sheet is all that is known of what a model charges.
type Sheet struct {
	Source model.PriceSource
	// Basis names the model in the list, or says why it has no list price.
	Basis         string
	ContextWindow uint32
	Rows          []SheetRow
	// Regions has the factor by which each region multiplies the rate of every token.
	Regions map[string]float64
	Sources []string
}

// StandardTier names the rates of a call that has no service tier.
const StandardTier = "standard"

// SheetRow is the rates of a service tier under some conditions.
type SheetRow struct {
	ServiceTier string
	Conditions  string // such as "above 200k input tokens"
	// InForce marks the row that a small call would take today.
	InForce bool
	// PerMillion has the rate of each kind of token, and Each that of anything else.
	PerMillion, Each []Rate
}

// Rate is the dollars for one thing, or for a million tokens of one kind.
type Rate struct {
	Label   string
	Dollars float64
}

// Sheet returns the prices that a call to the named model would get, or false if there are
// none. The name may be PROVIDER/MODEL.
func (p *Pricer) Sheet(name string) (Sheet, bool) {
	t := p.tariff(model.Route{Model: name})
	if t.source == model.Unpriced {
		return Sheet{}, false
	}
	listing := &t.listing
	sheet := Sheet{
		Source: t.source, Basis: t.basis,
		ContextWindow: listing.ContextWindow, Regions: listing.Regions, Sources: listing.Sources,
	}
	sheet.addRows(StandardTier, listing.Standard, p.today)
	for _, tier := range slices.Sorted(maps.Keys(listing.ServiceTiers)) {
		sheet.addRows(tier, listing.ServiceTiers[tier], p.today)
	}
	return sheet, true
}

func (s *Sheet) addRows(tier string, schedule list.Schedule, today int64) {
	inForce := schedule.InForce(today, 0)
	for i := range schedule {
		rates := &schedule[i]
		row := SheetRow{ServiceTier: tier, Conditions: strings.Join(conditionsOf(rates), ", "), InForce: rates == inForce}
		for part, dollars := range rates.PerMillion {
			row.PerMillion = append(row.PerMillion, Rate{partLabels[part], dollars})
		}
		for kind, dollars := range rates.MediaPerMillion {
			if dollars != 0 {
				row.PerMillion = append(row.PerMillion, Rate{mediaKinds[kind].label, dollars})
			}
		}
		oneOfEach := bill{rates: rates, requests: 1, webSearches: 1, fileSearches: 1}
		for _, fee := range oneOfEach.fees() {
			row.Each = append(row.Each, Rate{fee.Label, fee.Each})
		}
		s.Rows = append(s.Rows, row)
	}
}
