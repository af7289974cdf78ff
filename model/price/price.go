// Package price turns a model call's tokens into dollars. A call's cost comes
// from the first of: the user's price, a cost in the record, zero for a local
// model, and the embedded list prices. Otherwise the call is unpriced.
package price

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/model"
)

// Pricer implements [model.Pricer]. It is safe for concurrent use.
type Pricer struct {
	overrides []Override
	today     int64 // fixed, so that a call without a time keeps one cost
}

// New returns a Pricer that puts the user's prices before all others. An
// override for a named model beats one for every model, and among equals the
// later one wins.
func New(overrides ...Override) *Pricer {
	return &Pricer{overrides: slices.Clone(overrides), today: time.Now().UnixNano()}
}

// Tariff returns the tariff of a route. It is never nil.
func (p *Pricer) Tariff(route model.Route) model.Tariff {
	route = normalised(route)
	if override, ok := bestOverride(p.overrides, route); ok {
		return override.tariff()
	}
	if reason := whyLocal(route); reason != "" {
		return &tariff{source: model.PriceLocal, basis: reason, yields: true}
	}
	t := p.listed(route)
	t.yields = true
	return t
}

// Hosted returns what the named model charges, for pricing other calls as if
// they had gone to it. The name may be PROVIDER/MODEL, or a model that the user
// has priced by name. The tariff ignores costs written in records.
func (p *Pricer) Hosted(name string) (model.Tariff, error) {
	route := normalised(model.Route{Model: name})
	if override, ok := bestOverride(p.overrides, route); ok && override.Model != "" && !override.Local {
		return override.tariff(), nil
	}
	t := p.listed(route)
	if t.source == model.Unpriced {
		return nil, fmt.Errorf("no list price for %q: name a hosted model such as gpt-4o-mini or "+
			"groq/llama-3.3-70b-versatile, or give it a price with --price MODEL=IN/OUT", name)
	}
	return t, nil
}

func (p *Pricer) listed(route model.Route) *tariff {
	entry, ok := lookUp(route)
	if !ok {
		return &tariff{source: model.Unpriced}
	}
	return &tariff{
		source: model.PriceList,
		basis:  entry.Provider + " " + entry.Model,
		rates:  entry.Rates,
		today:  p.today,
	}
}

func normalised(route model.Route) model.Route {
	for _, name := range []*string{&route.Model, &route.RequestModel, &route.Provider, &route.Address} {
		*name = fold(*name)
	}
	return route
}

func fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// baseName drops whatever a router or hub puts before a model's own name.
func baseName(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }
