// Package price turns a model call's tokens into dollars. A call's cost comes
// from the first of: the user's price, a cost in the record, zero for a local
// model, and the list prices. Otherwise the call is unpriced.
//
// A [Pricer] looks at a route (a model, provider and address) once, and returns a
// tariff that then prices each call on that route:
//
//   - override.go parses the user's prices and picks the one that names the model best.
//   - local.go decides whether the route ends at a local server, and vendors.go knows the
//     models that cannot.
//   - lookup.go finds the route in the lists, or in supplement.go, which has what they lack.
//   - updated.go checks and opens a list that the user has fetched.
//   - tariff.go picks the rates of a call, bill.go multiplies them out, and doubts.go names
//     the billing facts that have no rate.
//   - sheet.go lists all the rates of a model.
//   - address.go replaces an address with one that is safe to share and costs the same.
package price

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price/list"
)

// Pricer implements [model.Pricer]. It is safe for concurrent use.
type Pricer struct {
	overrides []Override
	today     int64               // fixed, so that a call without a time keeps one cost
	lists     func() []*list.List // in order of preference
}

// New returns a Pricer that puts the user's prices before all others. An
// override for a named model beats one for every model, and among equals the
// later one wins.
func New(overrides ...Override) *Pricer {
	builtInOnly := func() []*list.List { return []*list.List{list.BuiltIn()} }
	return &Pricer{overrides: slices.Clone(overrides), today: time.Now().UnixNano(), lists: builtInOnly}
}

// PreferUpdate puts the list saved at path before the built-in one, if [OpenUpdate] accepts
// it. The file is not read until a price is needed. Call it before the Pricer is in use.
func (p *Pricer) PreferUpdate(path string) {
	p.lists = sync.OnceValue(func() []*list.List {
		if updated, _ := OpenUpdate(path); updated != nil {
			return []*list.List{updated, list.BuiltIn()}
		}
		return []*list.List{list.BuiltIn()}
	})
}

// Tariff returns the tariff of a route. It is never nil.
func (p *Pricer) Tariff(route model.Route) model.Tariff { return p.tariff(route) }

func (p *Pricer) tariff(route model.Route) *tariff {
	route = normaliseRoute(route)
	if override, ok := bestOverride(p.overrides, route); ok {
		own := override.tariff()
		if !override.Local {
			own.listing.ContextWindow = p.listTariff(route).listing.ContextWindow
		}
		return own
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
	if listed.source != model.PriceList {
		return nil, fmt.Errorf("no list price for %q: name a hosted model such as gpt-4o-mini or "+
			"groq/llama-3.3-70b-versatile, or give it a price with --price MODEL=IN/OUT", name)
	}
	return listed, nil
}

// listTariff returns the route's list prices, or an unpriced tariff if it has none.
func (p *Pricer) listTariff(route model.Route) *tariff {
	listing, ok := lookUp(p.lists(), route)
	if !ok {
		return &tariff{source: model.Unpriced}
	}
	basis := listing.Provider + " " + listing.Model
	if listing.OtherUnit != "" {
		return &tariff{source: model.UnpricedUnit, basis: basis + " is billed in " + listing.OtherUnit}
	}
	return &tariff{source: model.PriceList, basis: basis, listing: listing, today: p.today}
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
