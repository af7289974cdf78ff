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
type assumptionFlags struct {
	priceAs string
	energy  string
	grid    string
}

func (f *assumptionFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.priceAs, "price-as", "", "add what local calls would cost at a hosted `MODEL`")
	flags.StringVar(&f.energy, "wh-per-1k", "", "add energy, at `IN/OUT` watt-hours per thousand tokens")
	flags.StringVar(&f.grid, "grid", "", "add carbon, at `G` grams of CO2e per kWh; needs --wh-per-1k")
}

// energyRates are watt-hours per thousand tokens.
type energyRates struct{ input, output float64 }

func (e *energyRates) UnmarshalText(text []byte) error {
	inputText, outputText, _ := strings.Cut(string(text), "/")
	input, inputOK := parseFactor(inputText)
	output, outputOK := parseFactor(outputText)
	if !inputOK || !outputOK {
		return fmt.Errorf("%q is not IN/OUT, watt-hours per thousand input and output tokens, such as 0.05/0.5", text)
	}
	*e = energyRates{input: input, output: output}
	return nil
}

func parseFactor(text string) (float64, bool) {
	factor, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return factor, err == nil && isFactor(factor)
}

// maxFactor is small enough that no sum of tokens times a factor overflows.
const maxFactor = 1e9

// isFactor reports whether a number is usable as a rate. NaN is not.
func isFactor(factor float64) bool { return factor >= 0 && factor <= maxFactor }

// assumptions returns what the flags say. The config fills in for a flag that is not given.
func (o *options) assumptions() (stats.Assumptions, error) {
	settings, err := o.loadConfig()
	if err != nil {
		return stats.Assumptions{}, err
	}
	assumptions, err := o.assumed.energyAndCarbon(settings)
	if err != nil {
		return stats.Assumptions{}, err
	}
	assumptions.HostedName = cmp.Or(o.assumed.priceAs, settings.PriceAs)
	if assumptions.HostedName == "" {
		return assumptions, nil
	}
	pricer, err := o.pricer()
	if err != nil {
		return stats.Assumptions{}, err
	}
	assumptions.Hosted, err = pricer.Hosted(assumptions.HostedName)
	if err != nil {
		return stats.Assumptions{}, fmt.Errorf("--price-as: %w", err)
	}
	return assumptions, nil
}

// energyAndCarbon returns the assumptions of --wh-per-1k and --grid, or of their config keys.
func (f *assumptionFlags) energyAndCarbon(settings *config) (stats.Assumptions, error) {
	var assumptions stats.Assumptions
	rates := settings.Energy
	if f.energy != "" {
		rates = new(energyRates)
		if err := rates.UnmarshalText([]byte(f.energy)); err != nil {
			return assumptions, fmt.Errorf("--wh-per-1k: %w", err)
		}
	}
	grid := settings.Grid
	if f.grid != "" {
		factor, ok := parseFactor(f.grid)
		if !ok {
			return assumptions, fmt.Errorf("--grid: %q is not grams of CO2e per kWh, such as 400", f.grid)
		}
		if rates == nil {
			return assumptions, errors.New("--grid needs --wh-per-1k IN/OUT: carbon comes from energy, and no figure for that is assumed")
		}
		grid = &factor
	}
	if grid != nil && !isFactor(*grid) {
		return assumptions, fmt.Errorf("config: grid = %v is not grams of CO2e per kWh, such as 400", *grid)
	}
	if rates == nil {
		return assumptions, nil
	}
	assumptions.HasEnergy = true
	assumptions.InputWh = rates.input
	assumptions.OutputWh = rates.output
	if grid != nil {
		assumptions.HasGrid = true
		assumptions.Grid = *grid
	}
	return assumptions, nil
}
