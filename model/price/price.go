// Package price turns a model call's tokens into dollars. A call's cost comes
// from the first of: the user's price, a cost in the record, zero for a local
// model, and the embedded list prices. Otherwise the call is unpriced.
//
// A [Pricer] looks at a route (a model, provider and address) once, and returns a
// tariff that then prices each call on that route:
//
//   - override.go parses the user's prices and picks the one that names the model best.
//   - local.go decides whether the route ends at a local server.
//   - lookup.go finds the route in package list, the embedded prices.
//   - tariff.go multiplies tokens by rates, and explains the result.
//   - address.go replaces an address with one that is safe to share and costs the same.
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
	route = normaliseRoute(route)
	if override, ok := bestOverride(p.overrides, route); ok {
		return override.tariff()
	}
	if reason := whyLocal(route); reason != "" {
		return &tariff{source: model.PriceLocal, basis: reason, reportedFirst: true}
	}
	listed := p.listTariff(route)
	listed.reportedFirst = true
	return listed
}

// Hosted returns what the named model charges, for pricing other calls as if
// they had gone to it. The name may be PROVIDER/MODEL, or a model that the user
// has priced by name. The tariff ignores costs written in records.
func (p *Pricer) Hosted(name string) (model.Tariff, error) {
	route := normaliseRoute(model.Route{Model: name})
	override, found := bestOverride(p.overrides, route)
	if found && override.Model != "" && !override.Local {
		return override.tariff(), nil
	}
	listed := p.listTariff(route)
	if listed.source == model.Unpriced {
		return nil, fmt.Errorf("no list price for %q: name a hosted model such as gpt-4o-mini or "+
			"groq/llama-3.3-70b-versatile, or give it a price with --price MODEL=IN/OUT", name)
	}
	return listed, nil
}

// listTariff returns the route's list prices, or an unpriced tariff if it has none.
func (p *Pricer) listTariff(route model.Route) *tariff {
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

// normaliseRoute puts a route's names in the form in which this package compares them.
func normaliseRoute(route model.Route) model.Route {
	route.Model = normalise(route.Model)
	route.RequestModel = normalise(route.RequestModel)
	route.Provider = normalise(route.Provider)
	route.Address = normalise(route.Address)
	return route
}

func normalise(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// baseName drops whatever a router or hub puts before a model's own name.
func baseName(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }
