package price

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/price/list"
)

// Override is a price set by the user, in dollars per million tokens. Reasoning
// costs the same as other output, and all cache writes cost the same.
type Override struct {
	Model              string // empty for every model
	Local              bool   // the model runs locally, so the rates are unused
	Input, Output      float64
	Cached, CacheWrite float64
	// Fallback marks a price from the config file. Any price from a flag that fits the model beats it.
	Fallback bool
}

// ParseOverride reads "[MODEL=]IN/OUT[/CACHED[/WRITE]]" or "MODEL=local". Without
// CACHED or WRITE, cache reads or writes cost the same as other input.
func ParseOverride(text string) (Override, error) {
	override, err := parseOverride(text)
	if err != nil {
		return Override{}, fmt.Errorf("price %q: %w; write [MODEL=]IN/OUT[/CACHED[/WRITE]] in dollars per million tokens, "+
			"such as gpt-4o=2.50/10/1.25, or MODEL=local", text, err)
	}
	return override, nil
}

func parseOverride(text string) (Override, error) {
	var override Override
	// The last "=" divides, because some model names hold one.
	if i := strings.LastIndexByte(text, '='); i >= 0 {
		override.Model = strings.TrimSpace(text[:i])
		text = text[i+1:]
		if override.Model == "" {
			return override, errors.New(`no model before "="`)
		}
	}
	if normalise(text) == "local" {
		if override.Model == "" {
			return override, errors.New("it does not say which model is local")
		}
		override.Local = true
		return override, nil
	}
	fields := strings.Split(text, "/")
	names := []string{"input", "output", "cached", "cache-write"}
	rates := []*float64{&override.Input, &override.Output, &override.Cached, &override.CacheWrite}
	if len(fields) < 2 || len(fields) > len(rates) {
		return override, errors.New(`it needs two to four rates with "/" between them`)
	}
	for len(fields) < len(rates) {
		fields = append(fields, fields[0])
	}
	for i, field := range fields {
		rate, err := parseRate(field)
		if err != nil {
			return override, fmt.Errorf("the %s rate %w", names[i], err)
		}
		*rates[i] = rate
	}
	return override, nil
}

// parseRate reads one rate. Its errors complete the sentence "the input rate ...".
func parseRate(text string) (float64, error) {
	text = strings.Trim(text, "$ \t")
	rate, err := strconv.ParseFloat(text, 64)
	switch {
	case text == "":
		return 0, errors.New("is missing (a shell takes $3 for a variable, so leave the $ out)")
	case err != nil || math.IsNaN(rate):
		return 0, fmt.Errorf("%q is not a number", text)
	case math.Signbit(rate):
		return 0, fmt.Errorf("%s is negative", text)
	case rate > list.MaxRate:
		return 0, fmt.Errorf("%s is more than a dollar a token", text)
	}
	return rate, nil
}

func (o Override) tariff() *tariff {
	if o.Local {
		return &tariff{source: model.PriceLocal, basis: "you marked " + o.Model + " as local"}
	}
	basis := "your price for every model"
	if o.Model != "" {
		basis = "your price for " + o.Model
	}
	rates := tokenRates{input: o.Input, cacheRead: o.Cached, cacheWrite: o.CacheWrite, cacheWriteHour: o.CacheWrite, output: o.Output}
	t := &tariff{source: model.PriceUser, basis: basis}
	t.listing.Standard = list.Schedule{{PerMillion: rates.perMillion()}}
	return t
}

// fit is how closely an override names a route's model. Higher is closer.
type fit int

const (
	fitsNot fit = iota
	fitsEveryModel
	fitsOtherRelease
	fitsRequestModel
	fitsModel
)

// bestOverride returns the override that fits the route most closely, and the last of equals.
func bestOverride(overrides []Override, route model.Route) (best Override, found bool) {
	var bestRank fit
	for _, override := range overrides {
		rank := override.fit(route)
		if rank == fitsNot {
			continue
		}
		if !override.Fallback {
			rank += fitsModel // above every fallback
		}
		if rank >= bestRank {
			best = override
			bestRank = rank
		}
	}
	return best, bestRank != fitsNot
}

func (o Override) fit(route model.Route) fit {
	switch name := normalise(o.Model); {
	case name == "":
		return fitsEveryModel
	case name == route.Model:
		return fitsModel
	case name == route.RequestModel:
		return fitsRequestModel
	case isReleaseOf(name, route.Model), isReleaseOf(name, route.RequestModel):
		return fitsOtherRelease
	}
	return fitsNot
}

// isReleaseOf reports whether recorded is the model called name, give or take a
// router's prefix and a snapshot's date: openai/gpt-4o-2024-08-06 is gpt-4o,
// but gpt-4o-mini is not.
func isReleaseOf(name, recorded string) bool {
	for _, candidate := range []string{recorded, baseName(recorded)} {
		if candidate == name || model.WithoutRelease(candidate) == name {
			return true
		}
	}
	return false
}
