package contexts

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/record"
)

// million is the tokens that a model.Rates is for.
const million = 1e6

// pricing is what a call paid for each stretch of its input.
type pricing struct {
	model.Rates
	// stretches are in the order of a prompt: what was read from the cache, what was written to
	// it for an hour and for less, and the rest.
	stretches [4]stretch
}

// stretch is the tokens from one place in a prompt up to another, at one rate.
type stretch struct {
	from, to int64
	rate     float64 // dollars a token
}

// pricingOf divides a call's cost. A cost in the record is divided as the rates would divide it,
// and so cannot be divided for a model that has none.
func pricingOf(call model.Span, usage record.Usage) pricing {
	p := pricing{Rates: call.Rates()}
	read := int64(min(usage.CacheRead, usage.Input))
	written := min(read+int64(usage.CacheWrite), int64(usage.Input))
	forAnHour := min(read+int64(usage.CacheWriteHour), written)
	p.stretches = [...]stretch{
		{0, read, p.CacheRead / million},
		{read, forAnHour, p.CacheWriteHour / million},
		{forAnHour, written, p.CacheWrite / million},
		{written, int64(usage.Input), p.Input / million},
	}
	listed := p.between(0, int64(usage.Input))
	if listed == 0 {
		return p
	}
	paid := listed
	switch {
	case call.PriceSource() == model.PriceReported:
		paid = call.Cost() * listed / (listed + float64(usage.Output)*p.Output/million)
	case call.Charge().Billing != nil: // such as audio, which has rates of its own
		paid = 0
		for _, term := range call.Working().Terms {
			if !term.Output {
				paid += float64(term.Tokens) * term.PerMillion / million
			}
		}
	}
	for i := range p.stretches {
		p.stretches[i].rate *= paid / listed
	}
	return p
}

// between is what was paid for the tokens from one place in the prompt up to another.
func (p *pricing) between(from, to int64) (dollars float64) {
	for _, s := range p.stretches {
		dollars += float64(max(min(to, s.to)-max(from, s.from), 0)) * s.rate
	}
	return dollars
}

// aboveCached is how much more those tokens cost than if they had been read from the cache.
func (p *pricing) aboveCached(from, to int64) float64 {
	return max(p.between(from, to)-float64(to-from)*p.stretches[0].rate, 0)
}

// longest returns the stretch with the most tokens.
func (p *pricing) longest() (longest stretch) {
	for _, s := range p.stretches {
		if s.to-s.from > longest.to-longest.from {
			longest = s
		}
	}
	return longest
}
