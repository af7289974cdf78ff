// Package genai converts the JSON of pydantic's genai-prices to the text that package
// list reads. clause.go converts the rules that match names, schedule.go a model's rates,
// and variants.go those of its service tiers.
package genai

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tracewalk/tracewalk/model/price/list"
)

// Newest is the address at which genai-prices publishes its current list.
const Newest = "https://raw.githubusercontent.com/pydantic/genai-prices/main/prices/new_data/v2/data.json"

// provider is what a list keeps of an upstream provider.
type provider struct {
	ID            string        `json:"id"`
	APIPattern    string        `json:"api_pattern"`
	ProviderMatch clause        `json:"provider_match"`
	ModelMatch    clause        `json:"model_match"`
	Fallbacks     []string      `json:"fallback_model_providers"`
	Models        []listedModel `json:"models"`
}

// listedModel is one model of an upstream provider.
type listedModel struct {
	ID            string    `json:"id"`
	Match         clause    `json:"match"`
	ContextWindow uint32    `json:"context_window"`
	Prices        schedule  `json:"prices"`
	Variants      []variant `json:"price_variants"`
}

// Convert returns the text of a list with this name and date, which has been checked.
func Convert(data []byte, name string, date time.Time) (string, error) {
	var providers []provider
	if err := json.Unmarshal(data, &providers); err != nil {
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return "", fmt.Errorf("unexpected %s at byte %d", mismatch.Value, mismatch.Offset)
		}
		return "", err
	}
	var blocks strings.Builder
	for i, p := range providers {
		if i > 0 {
			blocks.WriteString("\n")
		}
		if err := p.write(&blocks); err != nil {
			return "", fmt.Errorf("provider %s: %w", p.ID, err)
		}
	}
	return list.Build(name, date, blocks.String())
}

// write adds the provider's block to the table.
func (p provider) write(table *strings.Builder) error {
	var urls clause
	if p.APIPattern != "" {
		urls.Regex = "^(?:" + p.APIPattern + ")"
	}
	err := errors.Join(
		writeLine(table, clause{}, append([]string{"provider", p.ID}, p.Fallbacks...)...),
		writeLine(table, urls, "urls"),
		writeLine(table, p.ProviderMatch, "names"),
		writeLine(table, p.ModelMatch, "models"),
	)
	if err != nil {
		return err
	}
	for _, model := range p.Models {
		if err := model.write(table); err != nil {
			return fmt.Errorf("model %s: %w", model.ID, err)
		}
	}
	return nil
}

// write adds the model's line to the table.
func (m listedModel) write(table *strings.Builder) error {
	rates, err := m.Prices.flatten()
	if err != nil {
		return err
	}
	tiers, err := m.serviceTiers()
	if err != nil {
		return err
	}
	prices := list.Prices{ContextWindow: m.ContextWindow, OtherUnit: m.Prices.otherUnit(), Standard: rates, ServiceTiers: tiers}
	text, err := json.Marshal(prices)
	if err != nil {
		return err
	}
	return writeLine(table, m.Match, m.ID, string(text))
}

// writeLine adds a line of the fields, followed by the rule that match stands for.
func writeLine(table *strings.Builder, match clause, fields ...string) error {
	alternatives, err := match.alternatives()
	if err != nil {
		return err
	}
	fields = slices.Concat(fields, alternatives)
	for _, field := range fields {
		if field == "" || strings.ContainsFunc(field, unicode.IsControl) {
			return fmt.Errorf("%q cannot be a name or a rule", field)
		}
	}
	table.WriteString(strings.Join(fields, "\t") + "\n")
	return nil
}
