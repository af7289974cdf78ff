package model

import (
	"sync"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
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

func (v *view) route(labels *record.Labels, timed bool) Route {
	text := v.symbols.Text
	return Route{
		Model: text(labels.Model), RequestModel: text(labels.RequestModel),
		Provider: text(labels.Provider), Address: text(labels.Address),
		LocalTimings: timed,
	}
}

func hasLocalTimings(measures record.Measures) bool {
	return measures[field.PromptTime] != 0 || measures[field.GenerateTime] != 0
}

func (v *view) charge(t *tree, position int32, e *entry, labels *record.Labels) Charge {
	return Charge{Usage: e.usage, At: either(e.times(labels.Flags)), Reported: v.rareOf(t, position, e).cost}
}

// recentTariff spares a linker the lock and the map for a route that it has just seen.
type recentTariff struct {
	key    routeKey
	tariff Tariff
}

type routeKey struct {
	model, requestModel, provider, address record.Symbol
	timed                                  bool
}

func (l *linker) price(v *view, t *tree, position int32, e *entry, labels *record.Labels) {
	key := routeKey{labels.Model, labels.RequestModel, labels.Provider, labels.Address, hasLocalTimings(v.measuresOf(t, position))}
	recent := &l.tariffs[(uint(key.model)*2+uint(key.provider)*31+uint(count(key.timed)))%uint(len(l.tariffs))]
	if recent.key != key || recent.tariff == nil {
		*recent = recentTariff{key, l.store.tariffs.of(l.store.options.Pricer, v.route(labels, key.timed))}
	}
	n := &t.nodes[position]
	n.cost, n.price = recent.tariff.Cost(v.charge(t, position, e, labels))
	// No tokens cost nothing at any price, so such a call leaves a sum exact.
	if n.price == Unpriced && e.usage.Tokens() > 0 {
		n.role |= roleUnpriced
	}
}
