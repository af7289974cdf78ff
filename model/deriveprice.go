package model

import (
	"sync"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// price sets the cost of the call at a position, whose entry and labels these are.
func (l *linker) price(t *tree, position int32, e *entry, labels *record.Labels) {
	key := l.view.routeKeyAt(t, position, e, labels)
	tariff, cached := l.tariffs.Slot(key, key.hash())
	if !cached {
		*tariff = l.store.tariffs.get(key.route(l.view.symbols))
	}
	n := &t.nodes[position]
	n.cost, n.price = (*tariff).Cost(l.view.chargeAt(t, position, e, labels))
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

func (v *view) chargeAt(t *tree, position int32, e *entry, labels *record.Labels) Charge {
	charge := Charge{Usage: e.usage, At: e.interval(labels.Flags).Time(), Reported: v.rareAt(t, position, e).cost}
	// An agent or a turn that has the only record of its usage has that of all its requests.
	charge.Summed = labels.Kind == record.KindAgent || labels.Kind == record.KindTurn || labels.Flags.Has(record.Summed)
	if v.measureBitsAt(t, position, e)&field.BillingBits != 0 {
		charge.Billing = newBilling(v.measuresAt(t, position, e), v.symbols)
		if requests := charge.Billing.Measures[field.Requests].Count(); requests != 0 {
			charge.Summed = requests > 1
		}
	}
	return charge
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

// routeKey is a Route with symbols in place of its texts, which is quicker to look up.
type routeKey struct {
	model, requestModel, provider, address record.Symbol
	localTimings                           int32 // 1 or 0: after a bool, padding would slow the hash
}

func (v *view) routeKeyAt(t *tree, position int32, e *entry, labels *record.Labels) routeKey {
	const localTimings = 1<<field.PromptTime | 1<<field.GenerateTime
	return routeKey{
		model: labels.Model, requestModel: labels.RequestModel, provider: labels.Provider, address: labels.Address,
		localTimings: oneIf(v.measureBitsAt(t, position, e)&localTimings != 0),
	}
}

func (k routeKey) hash() uint64 {
	return uint64(k.model)<<32 + uint64(k.requestModel)<<24 + uint64(k.provider)<<16 + uint64(k.address)<<1 + uint64(k.localTimings)
}

func (k routeKey) route(symbols *record.Symbols) Route {
	return Route{
		Model: symbols.Text(k.model), RequestModel: symbols.Text(k.requestModel),
		Provider: symbols.Text(k.provider), Address: symbols.Text(k.address),
		LocalTimings: k.localTimings != 0,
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

func (noTariff) Cost(Charge) (float64, PriceSource) { return 0, Unpriced }
func (noTariff) Explain(Charge) Working             { return Working{} }
func (noTariff) Rates(Charge) Rates                 { return Rates{} }
