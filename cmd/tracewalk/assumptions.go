package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tracewalk/tracewalk/model/stats"
)

// assumptionFlags put a price, energy and carbon on calls that have none.
type assumptionFlags struct{ priceAs, energy, grid string }

func (f *assumptionFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.priceAs, "price-as", "", "add what local calls would cost at a hosted `MODEL`")
	flags.StringVar(&f.energy, "wh-per-1k", "", "add energy, at `IN/OUT` watt-hours per thousand tokens")
	flags.StringVar(&f.grid, "grid", "", "add carbon, at `G` grams of CO2e per kWh; needs --wh-per-1k")
}

// energy is watt-hours per thousand tokens.
type energy struct{ input, output float64 }

func (e *energy) UnmarshalText(text []byte) error {
	first, second, _ := strings.Cut(string(text), "/")
	var inputOK, outputOK bool
	e.input, inputOK = parseFactor(first)
	if e.output, outputOK = parseFactor(second); !inputOK || !outputOK {
		return fmt.Errorf("%q is not IN/OUT, watt-hours per thousand input and output tokens, such as 0.05/0.5", text)
	}
	return nil
}

func parseFactor(text string) (float64, bool) {
	factor, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return factor, err == nil && isFactor(factor)
}

// isFactor leaves out NaN, and whatever could overflow a sum.
func isFactor(factor float64) bool { return factor >= 0 && factor <= 1e9 }

// assumptions returns what the flags say, and where they are silent, the config.
func (o *options) assumptions() (a stats.Assumptions, err error) {
	f := o.assumed
	settings, err := o.settings()
	if err != nil {
		return a, err
	}
	rates, grid := settings.Energy, settings.Grid
	if f.energy != "" {
		rates = new(energy)
		if err := rates.UnmarshalText([]byte(f.energy)); err != nil {
			return a, fmt.Errorf("--wh-per-1k: %w", err)
		}
	}
	if f.grid != "" {
		factor, ok := parseFactor(f.grid)
		if !ok {
			return a, fmt.Errorf("--grid: %q is not grams of CO2e per kWh, such as 400", f.grid)
		}
		if grid = &factor; rates == nil {
			return a, errors.New("--grid needs --wh-per-1k IN/OUT: carbon comes from energy, and no figure for that is assumed")
		}
	}
	if rates != nil {
		a.InputWh, a.OutputWh, a.HasEnergy = rates.input, rates.output, true
	}
	if grid != nil && !isFactor(*grid) {
		return a, fmt.Errorf("config: grid = %v is not grams of CO2e per kWh, such as 400", *grid)
	}
	if grid != nil && rates != nil {
		a.Grid, a.HasGrid = *grid, true
	}
	if a.HostedName = cmp.Or(f.priceAs, settings.PriceAs); a.HostedName == "" {
		return a, nil
	}
	pricer, err := o.pricer()
	if err != nil {
		return a, err
	}
	if a.Hosted, err = pricer.Hosted(a.HostedName); err != nil {
		return a, fmt.Errorf("--price-as: %w", err)
	}
	return a, nil
}
