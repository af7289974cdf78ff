// Package list holds the list prices of hosted models. They come from
// pydantic's genai-prices, under the MIT licence in this folder.
//
// A list is text that is searched in place, so that a look-up parses one
// line and compiles only the patterns it reaches. Blank lines divide it into a
// heading (see heading.go) and one block per provider. Order matters throughout: the
// first match wins. A block's lines, with fields divided by tabs, are:
//
//	provider  ID  FALLBACK-ID...
//	urls      RULE
//	names     RULE
//	models    RULE
//	MODEL-ID  PRICES-AS-JSON  RULE    (one line per model)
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
	"time"
)

//go:generate go run ../refresh -dir .

//go:embed prices.txt
var builtInText string

// BuiltIn returns the list that is part of the program.
var BuiltIn = sync.OnceValue(func() *List {
	l, err := Open(builtInText)
	if err != nil {
		panic(fmt.Errorf("built-in price list: %w", err))
	}
	return l
})

// List is one edition of the prices. It is safe for concurrent use.
type List struct {
	Name      string    // such as "genai-prices 0.1.13"
	Date      time.Time // when it was published or fetched
	providers []Provider
}

func (l *List) String() string { return l.Name + " (" + l.Date.Format(time.DateOnly) + ")" }

// Open reads a text that [Build] made. It refuses one that has been changed since.
func Open(text string) (*List, error) {
	l, blocks, err := readHeading(text)
	if err != nil {
		return nil, err
	}
	l.readProviders(blocks)
	return l, nil
}

func (l *List) readProviders(blocks string) {
	for block := range strings.SplitSeq(blocks, "\n\n") {
		provider := parseProvider(block)
		provider.list = l
		l.providers = append(l.providers, provider)
	}
}

// Provider is one seller's part of the list.
type Provider struct {
	list      *List
	id        string
	fallbacks []string // the providers whose models it resells
	urls      rule     // accepts the addresses of its API
	names     rule     // accepts the names by which it is known
	models    rule     // accepts the names of models that imply it
	lines     string   // one for each model
}

// ID is the provider's name in the list.
func (p *Provider) ID() string { return p.id }

// Entry is one model in a list.
type Entry struct {
	Provider, Model string
	Prices
}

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

func (l *List) firstProvider(accepts func(*Provider) bool) *Provider {
	for i := range l.providers {
		if accepts(&l.providers[i]) {
			return &l.providers[i]
		}
	}
	return nil
}

// ProviderNamed returns the provider with this id or known by this name, or nil.
func (l *List) ProviderNamed(name string) *Provider {
	if exact := l.firstProvider(func(p *Provider) bool { return p.id == name }); exact != nil {
		return exact
	}
	return l.firstProvider(func(p *Provider) bool { return p.names.accepts(name) })
}

// ProviderAt returns the provider whose API is at this URL, or nil.
func (l *List) ProviderAt(url string) *Provider {
	return l.firstProvider(func(p *Provider) bool { return p.urls.accepts(url) })
}

// ProviderOf returns the provider that a model's name implies, or nil.
func (l *List) ProviderOf(model string) *Provider {
	return l.firstProvider(func(p *Provider) bool { return p.models.accepts(model) })
}

// Models returns the set of all models, each as "provider model".
func (l *List) Models() map[string]bool {
	models := map[string]bool{}
	for _, p := range l.providers {
		for line := range strings.Lines(p.lines) {
			id, _, _ := splitLine(line)
			models[p.id+" "+id] = true
		}
	}
	return models
}

// compactDate matches a date such as -20250414 anywhere in a name. The list may
// have that release only as -2025-04-14.
var compactDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-(20\d\d)(0[1-9]|1[0-2])([0-3]\d)\b`)
})

// Find returns the provider's prices for a model, or those of a provider that
// it resells, without that provider's service tiers. A nil provider has none.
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
		if entry, ok := p.list.ProviderNamed(id).findOwn(model); ok {
			entry.ServiceTiers = nil
			return entry, true
		}
	}
	return Entry{}, false
}

func (p *Provider) findOwn(model string) (Entry, bool) {
	if p == nil {
		return Entry{}, false
	}
	for line := range strings.Lines(p.lines) {
		if id, prices, match := splitLine(line); match.accepts(model) {
			entry := Entry{Provider: p.id, Model: id}
			err := json.Unmarshal([]byte(prices), &entry.Prices)
			return entry, err == nil
		}
	}
	return Entry{}, false
}

// splitLine returns the fields of a model's line.
func splitLine(line string) (id, prices string, match rule) {
	id, line, _ = strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
	prices, line, _ = strings.Cut(line, "\t")
	return id, prices, rule(line)
}
