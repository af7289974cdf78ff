// Package list holds the list prices of hosted models. They come from
// pydantic's genai-prices, under the MIT licence in this folder.
//
// The table is text that is searched in place, so that a look-up parses one
// line and compiles only the patterns it reaches. Blank lines divide it into a
// heading and one block per provider. Order matters throughout: the first
// match wins. A block's lines, with fields divided by tabs, are:
//
//	provider  ID  FALLBACK-ID...
//	urls      RULE
//	names     RULE
//	models    RULE
//	MODEL-ID  RATES-AS-JSON  RULE    (one line per model)
//
// Every name passed to this package must be in lower case.
package list

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

//go:generate go run ../refresh -dir .

//go:embed prices.txt
var table string

// Provider is one seller's part of the list.
type Provider struct {
	id        string
	fallbacks []string // the providers whose models it resells
	urls      rule     // accepts the addresses of its API
	names     rule     // accepts the names by which it is known
	models    rule     // accepts the names of models that imply it
	lines     string   // one for each model
}

// ID is the provider's name in the list.
func (p *Provider) ID() string { return p.id }

// Entry is one model's prices.
type Entry struct {
	Provider, Model string
	Rates           []Rates // see [InForce]
}

// providers returns the table's providers, in order.
var providers = sync.OnceValue(func() []Provider {
	blocks := strings.Split(table, "\n\n")[1:] // the first is the heading
	all := make([]Provider, len(blocks))
	for i, block := range blocks {
		all[i] = parseProvider(block)
	}
	return all
})

// parseProvider reads the first lines of a block, and leaves those of its models as text.
func parseProvider(block string) Provider {
	ids, block := cutLabelledLine(block)
	urls, block := cutLabelledLine(block)
	names, block := cutLabelledLine(block)
	models, block := cutLabelledLine(block)
	idList := strings.Split(ids, "\t")
	return Provider{
		id:        idList[0],
		fallbacks: idList[1:],
		urls:      rule(urls),
		names:     rule(names),
		models:    rule(models),
		lines:     block,
	}
}

// cutLabelledLine returns the first line of text without its label, and the lines after it.
func cutLabelledLine(text string) (fields, rest string) {
	line, rest, _ := strings.Cut(text, "\n")
	_, fields, _ = strings.Cut(line, "\t")
	return fields, rest
}

func firstProvider(accepts func(*Provider) bool) *Provider {
	all := providers()
	for i := range all {
		if accepts(&all[i]) {
			return &all[i]
		}
	}
	return nil
}

// ProviderNamed returns the provider with this id or known by this name, or nil.
func ProviderNamed(name string) *Provider {
	if exact := firstProvider(func(p *Provider) bool { return p.id == name }); exact != nil {
		return exact
	}
	return firstProvider(func(p *Provider) bool { return p.names.accepts(name) })
}

// ProviderAt returns the provider whose API is at this URL, or nil.
func ProviderAt(url string) *Provider {
	return firstProvider(func(p *Provider) bool { return p.urls.accepts(url) })
}

// ProviderOf returns the provider that a model's name implies, or nil.
func ProviderOf(model string) *Provider {
	return firstProvider(func(p *Provider) bool { return p.models.accepts(model) })
}

// compactDate matches a date such as -20250414 anywhere in a name. The list may
// have that release only as -2025-04-14.
var compactDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-(20\d\d)(0[1-9]|1[0-2])([0-3]\d)\b`)
})

// Find returns the provider's prices for a model, or those of a provider that
// it resells. A nil provider has none.
func (p *Provider) Find(model string) (Entry, bool) {
	if p == nil {
		return Entry{}, false
	}
	entry, ok := p.findOrResold(model)
	if !ok && strings.Contains(model, "-20") {
		return p.findOrResold(compactDate().ReplaceAllString(model, "-$1-$2-$3"))
	}
	return entry, ok
}

func (p *Provider) findOrResold(model string) (Entry, bool) {
	if entry, ok := p.findOwn(model); ok {
		return entry, true
	}
	for _, id := range p.fallbacks {
		if entry, ok := ProviderNamed(id).findOwn(model); ok {
			return entry, true
		}
	}
	return Entry{}, false
}

func (p *Provider) findOwn(model string) (Entry, bool) {
	for line := range strings.Lines(p.lines) {
		if id, rates, match := splitLine(line); match.accepts(model) {
			return Entry{Provider: p.id, Model: id, Rates: parseRates(rates)}, true
		}
	}
	return Entry{}, false
}

// splitLine returns the fields of a model's line.
func splitLine(line string) (id, rates string, match rule) {
	id, line, _ = strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
	rates, line, _ = strings.Cut(line, "\t")
	return id, rates, rule(line)
}

func parseRates(text string) []Rates {
	var rates []Rates
	if err := json.Unmarshal([]byte(text), &rates); err != nil {
		panic(fmt.Errorf("embedded price list: %w", err)) // a test parses every line
	}
	return rates
}
