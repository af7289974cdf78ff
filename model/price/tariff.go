package price

import (
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/price/list"
)

// tariff prices the calls of one route. It implements [model.Tariff].
type tariff struct {
	source model.PriceSource
	basis  string // where the rates come from, in words
	// listing has no rates for local and unpriced calls, and only standard ones for a user's price.
	listing Listing
	today   int64 // the time at which a call without one is priced
	// reportedFirst makes a cost in the record win over the rates.
	reportedFirst bool
}

func (t *tariff) Cost(charge *model.Charge) (float64, model.PriceSource) {
	var b bill
	return t.compute(charge, &b)
}

func (t *tariff) Explain(charge model.Charge) model.Working {
	var b bill
	working := model.Working{Basis: t.basis}
	working.Dollars, working.Source = t.compute(&charge, &b)
	switch {
	case working.Source == model.PriceReported:
		working.Basis = "the cost in the record"
	case working.Source == model.PriceResponseCache:
		working.Basis = "a gateway answered from its cache"
	case b.rates != nil:
		working.Terms = b.terms()
		working.Fees = b.fees()
		working.Basis += t.conditions(&charge, &b)
		working.Doubts = t.doubts(&charge, &b)
		if fee := t.gatewayFee(&charge); fee > 0 {
			working.Fees = append(working.Fees, model.Fee{Label: "gateway fee", Count: 1, Each: fee})
		}
	}
	return working
}

func (t *tariff) Rates(charge model.Charge) model.Rates {
	rates := model.Rates{ContextWindow: t.listing.ContextWindow, Known: t.source == model.PriceLocal}
	if t.listing.Standard == nil {
		return rates
	}
	inForce := t.ratesInForce(&charge)
	factor := t.regionFactor(charge.Billing)
	rates.Known = true
	rates.Input = inForce.PerMillion[list.Input] * factor
	rates.CacheRead = inForce.PerMillion[list.CacheRead] * factor
	rates.CacheWrite = inForce.PerMillion[list.CacheWrite] * factor
	rates.CacheWriteHour = inForce.PerMillion[list.CacheWriteHour] * factor
	rates.Output = inForce.PerMillion[list.Output] * factor
	rates.Reasoning = inForce.PerMillion[list.Reasoning] * factor
	return rates
}

// compute returns a call's cost and where that comes from. If it applies rates, it fills in b.
func (t *tariff) compute(charge *model.Charge, b *bill) (float64, model.PriceSource) {
	billing := charge.Billing
	reported := t.reported(charge)
	switch {
	case reported > 0 && t.gatewayFee(charge) == 0:
		return reported, model.PriceReported
	case billing != nil && billing.ResponseCache == field.CacheHit && t.source != model.PriceLocal:
		return 0, model.PriceResponseCache
	case t.listing.Standard == nil:
		return 0, t.source
	}
	b.rates = t.ratesInForce(charge)
	b.factor = t.regionFactor(billing)
	b.requests = 1
	b.splitTokens(&charge.Usage)
	if billing == nil {
		return b.basicDollars(), t.source
	}
	b.addMeasures(&billing.Measures)
	dollars := b.basicDollars() + b.extraDollars() + t.gatewayFee(charge)
	if t.doubts(charge, b) != nil {
		return dollars, model.PriceListInDoubt
	}
	return dollars, t.source
}

// reported returns the cost in the record, or 0 if there is none or it is to be ignored.
func (t *tariff) reported(charge *model.Charge) float64 {
	if t.reportedFirst && charge.Reported > 0 && !math.IsInf(charge.Reported, 1) {
		return charge.Reported
	}
	return 0
}

// gatewayFee returns the cost in the record if that is only what a gateway took, while the
// provider billed the user's own key.
func (t *tariff) gatewayFee(charge *model.Charge) float64 {
	if charge.Billing == nil || !charge.Billing.OwnKey || t.source == model.PriceLocal {
		return 0
	}
	return t.reported(charge)
}

// ratesInForce returns the rates of the call's service tier, or the standard ones if it has none.
func (t *tariff) ratesInForce(charge *model.Charge) *list.Rates {
	if rates := t.serviceTierRates(charge); rates != nil {
		return rates
	}
	return t.inForce(t.listing.Standard, charge)
}

// serviceTierRates returns nil unless the call names a service tier that had rates at its time.
func (t *tariff) serviceTierRates(charge *model.Charge) *list.Rates {
	if charge.Billing == nil || charge.Billing.ServiceTier == "" {
		return nil
	}
	return t.inForce(t.listing.ServiceTiers[charge.Billing.ServiceTier], charge)
}

func (t *tariff) inForce(schedule list.Schedule, charge *model.Charge) *list.Rates {
	input := charge.Usage.Input
	if charge.Summed {
		input = 0 // the size of a sum says nothing of the size of any one request
	}
	return schedule.InForce(cmp.Or(charge.At, t.today), input)
}

func (t *tariff) regionFactor(billing *model.Billing) float64 {
	if billing == nil || billing.Region == "" {
		return 1
	}
	return cmp.Or(t.listing.Regions[billing.Region], 1)
}

// conditions says what made a bill's rates apply, as a suffix to a basis.
func (t *tariff) conditions(charge *model.Charge, b *bill) string {
	var text string
	if t.serviceTierRates(charge) != nil {
		text += ", " + charge.Billing.ServiceTier + " tier"
	}
	if b.factor != 1 {
		text += ", region " + charge.Billing.Region + " at " + strconv.FormatFloat(b.factor, 'f', -1, 64) + " times"
	}
	for _, condition := range conditionsOf(b.rates) {
		text += ", " + condition
	}
	if charge.Summed && t.listing.Standard.InForce(cmp.Or(charge.At, t.today), charge.Usage.Input).Above > 0 {
		text += ", no long-context rate for a sum of requests"
	}
	return text
}

// conditionsOf puts into words each condition under which some rates apply.
func conditionsOf(rates *list.Rates) []string {
	var conditions []string
	if rates.Since != 0 {
		conditions = append(conditions, "since "+utc(rates.Since, time.DateOnly))
	}
	if window := rates.Daily; window != nil {
		conditions = append(conditions, utc(window.From, "15:04")+" to "+utc(window.Until, "15:04")+" UTC")
	}
	if rates.Above > 0 {
		conditions = append(conditions, "above "+strconv.FormatFloat(float64(rates.Above)/1000, 'f', -1, 64)+"k input tokens")
	}
	return conditions
}

func utc(seconds int64, layout string) string { return time.Unix(seconds, 0).UTC().Format(layout) }
