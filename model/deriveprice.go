package model

import (
	"sync"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// price sets the cost of the call at a position, whose entry and labels these are.
func (l *linker) price(t *tree, position int32, e *entry, labels *record.Labels) {
	measures := l.view.knownMeasuresAt(t, position, e)
	// The labels decide the route, but for the timings.
	key := uint64(e.labels)<<1 | uint64(oneIf(measures&localTimings != 0))
	tariff, cached := l.tariffs.Slot(key, key)
	if !cached {
		*tariff = l.store.tariffs.get(routeOf(labels, measures, l.view.symbols))
	}
	n := &t.nodes[position]
	l.view.readCharge(&l.charge, t, position, e, labels, measures)
	n.cost, n.price = (*tariff).Cost(&l.charge)
	switch n.price {
	case Unpriced:
		// No tokens cost nothing at any price, so such a call leaves a sum exact.
		if e.usage.Tokens() > 0 {
			n.marks |= markUnpriced
		}
	case UnpricedUnit:
		if !labels.Flags.Has(record.Failed) {
			n.marks |= markUnpriced
		}
	case PriceListInDoubt:
		l.mayHaveDoubts = true
	default:
	}
}

// readCharge sets every field of charge. Returning a Charge would double the cost of pricing.
func (v *view) readCharge(charge *Charge, t *tree, position int32, e *entry, labels *record.Labels, measures record.MeasureSet) {
	charge.Usage = e.usage
	charge.At = e.interval(labels.Flags).Time()
	charge.Reported = v.rareAt(t, position, e).cost
	charge.Billing = nil
	// An agent or a turn that has the only record of its usage has that of all its requests.
	charge.Summed = labels.Kind == record.KindAgent || labels.Kind == record.KindTurn || labels.Flags.Has(record.Summed)
	if measures&field.BillingBits != 0 {
		charge.Billing = newBilling(v.measuresAt(t, position, e), v.symbols)
		if requests := charge.Billing.Measures[field.Requests].Count(); requests != 0 {
			charge.Summed = requests > 1
		}
	}
}

func newBilling(measures record.Measures, symbols *record.Symbols) *Billing {
	return &Billing{
		Measures:      measures,
		ServiceTier:   symbols.Text(measures[field.ServiceTier].Word()),
		Region:        symbols.Text(measures[field.Region].Word()),
		ResponseCache: symbols.Text(measures[field.ResponseCache].Word()),
		OwnKey:        measures[field.OwnKey] != 0,
	}
}

// localTimings are the measures that only a local server reports.
const localTimings = 1<<field.PromptTime | 1<<field.GenerateTime

func routeOf(labels *record.Labels, measures record.MeasureSet, symbols *record.Symbols) Route {
	return Route{
		Model: symbols.Text(labels.Model), RequestModel: symbols.Text(labels.RequestModel),
		Provider: symbols.Text(labels.Provider), Address: symbols.Text(labels.Address),
		LocalTimings: measures&localTimings != 0,
	}
}

// tariffCache remembers a Pricer's answer for each route. It is safe for concurrent use.
type tariffCache struct {
	pricer  Pricer // may be nil
	mu      sync.Mutex
	byRoute map[Route]Tariff
}

func (c *tariffCache) get(route Route) Tariff {
	if c.pricer == nil {
		return noTariff{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	tariff, known := c.byRoute[route]
	if !known {
		tariff = c.pricer.Tariff(route)
		c.byRoute[route] = tariff
	}
	return tariff
}

type noTariff struct{}

func (noTariff) Cost(*Charge) (float64, PriceSource) { return 0, Unpriced }
func (noTariff) Explain(Charge) Working              { return Working{} }
func (noTariff) Rates(Charge) Rates                  { return Rates{} }
