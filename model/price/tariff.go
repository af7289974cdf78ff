package price

import (
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price/list"
	"github.com/tracewalk/tracewalk/model/record"
)

// tariff prices the calls of one route. It implements [model.Tariff].
type tariff struct {
	source model.PriceSource
	basis  string       // where the rates come from, in words
	rates  []list.Rates // none for local and unpriced calls
	today  int64        // the time at which a call without one is priced
	// reportedFirst makes a cost in the record win over the rates.
	reportedFirst bool
}

func (t *tariff) Cost(charge model.Charge) (float64, model.PriceSource) {
	dollars, source, _ := t.compute(&charge)
	return dollars, source
}

func (t *tariff) Explain(charge model.Charge) model.Working {
	dollars, source, rates := t.compute(&charge)
	working := model.Working{Source: source, Dollars: dollars, Basis: t.basis}
	switch {
	case source == model.PriceReported:
		working.Basis = "the cost in the record"
	case rates != nil:
		working.Terms = terms(charge.Usage, rates)
		working.Fee = rates.Fee
		working.Basis += conditions(rates)
	}
	return working
}

// compute returns a call's cost, where that comes from, and the rates that it applied, if any.
func (t *tariff) compute(charge *model.Charge) (float64, model.PriceSource, *list.Rates) {
	hasReported := charge.Reported > 0 && !math.IsInf(charge.Reported, 1)
	if t.reportedFirst && hasReported {
		return charge.Reported, model.PriceReported, nil
	}
	if len(t.rates) == 0 {
		return 0, t.source, nil
	}
	rates := list.InForce(t.rates, cmp.Or(charge.At, t.today), charge.Usage.Input)
	var tokens [list.Parts]uint32
	splitTokens(&charge.Usage, &tokens)
	var microdollars float64
	for part := range tokens {
		microdollars += float64(tokens[part]) * rates.PerMillion[part]
	}
	return microdollars/1e6 + rates.Fee, t.source, rates
}

// splitTokens divides a usage into parts that do not overlap. A part that is larger
// than its whole is cut to fit, so that no token is billed twice.
func splitTokens(u *record.Usage, tokens *[list.Parts]uint32) {
	read := min(u.CacheRead, u.Input)
	write := min(u.CacheWrite, u.Input-read)
	hour := min(u.CacheWriteHour, write)
	reasoning := min(u.Reasoning, u.Output)
	tokens[list.Input] = u.Input - read - write
	tokens[list.CacheRead] = read
	tokens[list.CacheWrite] = write - hour
	tokens[list.CacheWriteHour] = hour
	tokens[list.Output] = u.Output - reasoning
	tokens[list.Reasoning] = reasoning
}

var partLabels = [list.Parts]string{"in", "cached", "cache write", "cache write 1h", "out", "reasoning"}

// terms lists the products of tokens and rates that make up a call's cost.
func terms(usage record.Usage, rates *list.Rates) []model.Term {
	// These parts are worth a term of their own only at a rate of their own.
	if rates.PerMillion[list.Reasoning] == rates.PerMillion[list.Output] {
		usage.Reasoning = 0
	}
	if rates.PerMillion[list.CacheWriteHour] == rates.PerMillion[list.CacheWrite] {
		usage.CacheWriteHour = 0
	}
	var tokens [list.Parts]uint32
	splitTokens(&usage, &tokens)
	var terms []model.Term
	for part, count := range tokens {
		if count > 0 {
			terms = append(terms, model.Term{
				Label:      partLabels[part],
				Tokens:     int64(count),
				PerMillion: rates.PerMillion[part],
				Output:     part == list.Output || part == list.Reasoning,
			})
		}
	}
	return terms
}

// conditions says what made these rates apply, as a suffix to a basis.
func conditions(rates *list.Rates) string {
	var text string
	if rates.Since != 0 {
		text += ", since " + utc(rates.Since, time.DateOnly)
	}
	if window := rates.Daily; window != nil {
		text += ", " + utc(window.From, "15:04") + " to " + utc(window.Until, "15:04") + " UTC"
	}
	if rates.Above > 0 {
		text += ", above " + strconv.FormatFloat(float64(rates.Above)/1000, 'f', -1, 64) + "k input tokens"
	}
	return text
}

func utc(seconds int64, layout string) string { return time.Unix(seconds, 0).UTC().Format(layout) }
