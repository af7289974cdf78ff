package stats

import (
	"github.com/tracewalk/tracewalk/model"
)

// Assumptions put a price on what has none. They all come from the user.
type Assumptions struct {
	// Hosted is the tariff of the model HostedName, for pricing local calls. It may be nil.
	Hosted     model.Tariff
	HostedName string
	// InputWh and OutputWh are watt-hours per thousand tokens, if HasEnergy.
	InputWh, OutputWh float64
	HasEnergy         bool
	// Grid is grams of CO2e per kilowatt-hour, if HasGrid.
	Grid    float64
	HasGrid bool
}

// WattHours is the energy that some tokens took.
func (a Assumptions) WattHours(t model.Totals) float64 {
	return (float64(t.Input)*a.InputWh + float64(t.Output)*a.OutputWh) / 1000
}

// Grams is the CO2e of the energy that some tokens took.
func (a Assumptions) Grams(t model.Totals) float64 { return a.WattHours(t) / 1000 * a.Grid }
