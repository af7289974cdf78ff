package model

import (
	"cmp"
	"sync"
)

// tariffs remembers the Pricer's answer for each route.
type tariffs struct {
	mu      sync.Mutex
	byRoute map[Route]Tariff
}

func (c *tariffs) of(pricer Pricer, route Route) Tariff {
	if pricer == nil {
		return noTariff{}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	tariff, ok := c.byRoute[route]
	if !ok {
		if c.byRoute == nil {
			c.byRoute = map[Route]Tariff{}
		}
		tariff = pricer.Tariff(route)
		c.byRoute[route] = tariff
	}
	return tariff
}

type noTariff struct{}

func (noTariff) Cost(Charge) (float64, PriceSource) { return 0, Unpriced }
func (noTariff) Explain(Charge) Working             { return Working{} }

func (v *view) route(e *entry, labels *Labels) Route {
	text := v.symbols.Text
	return Route{
		Model: text(labels.Model), RequestModel: text(labels.RequestModel),
		Provider: text(labels.Provider), Address: text(labels.Address),
		LocalTimings: e.isTimed(),
	}
}

func (e *entry) isTimed() bool { return e.prompt > 0 || e.generate > 0 }

func (v *view) charge(t *tree, position int32, e *entry, labels *Labels) Charge {
	return Charge{Usage: e.usage, At: cmp.Or(e.times(labels.Flags)), Reported: v.rareOf(t, position, e).cost}
}

func (l *linker) price(v *view, t *tree, position int32, e *entry, labels *Labels) {
	slot := int(e.labels) * 2
	if e.isTimed() {
		slot++
	}
	for slot >= len(l.tariffs) {
		l.tariffs = append(l.tariffs, nil)
	}
	if l.tariffs[slot] == nil {
		l.tariffs[slot] = l.store.tariffs.of(l.store.options.Pricer, v.route(e, labels))
	}
	n := &t.nodes[position]
	n.cost, n.price = l.tariffs[slot].Cost(v.charge(t, position, e, labels))
	// No tokens cost nothing at any price, so such a call leaves a sum exact.
	if n.price == Unpriced && e.usage.Tokens() > 0 {
		n.role |= roleUnpriced
	}
}
